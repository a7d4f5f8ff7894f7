"""Get a valid verdict for every item: from the cache, or in batches from the model."""

import json
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from pydantic import ValidationError

from c7score.errors import TransientError
from c7score.judges.cache import Cache
from c7score.judges.hosted import prompts
from c7score.judges.hosted.client import Client, Completion, Prompt, Schema
from c7score.judges.hosted.schemas import exactly, record
from c7score.judges.protocol import Judged
from c7score.judges.templates import fill
from c7score.model import Model, describe, digest
from c7score.results import Usage
from c7score.runtime.progress import Progress, silent
from c7score.runtime.retries import Caller
from c7score.settings import Settings

M = TypeVar("M", bound=Model)
T = TypeVar("T")

Item = dict[str, str]
"""One thing to judge: its fenced text for each placeholder, which is also its cache key."""


@dataclass(frozen=True)
class Task(Generic[M]):
    label: str
    template: str
    values: Callable[[Sequence[Item]], dict[str, str]]
    verdict: type[M]
    schema: Schema
    per_call: int
    closing: str = ""
    check: Callable[[M, Item], None] = lambda verdict, item: None
    """Raises ValueError at a verdict that does not fit its item."""


class _Entry(Model):
    """A verdict as the cache holds it."""

    verdict: dict[str, Any]
    versions: list[str]


class Batcher:
    """Sends prompts with retries, and caches the verdicts."""

    def __init__(self, client: Client, settings: Settings, cache: Cache, scope: str) -> None:
        self._client = client
        self._settings = settings
        self._cache = cache
        self._scope = scope
        self._caller = Caller(settings, settings.model_concurrency)
        # Two libraries may share a snippet. Judged twice at once, it could get two verdicts, and
        # a repeat from the cache would then give another score.
        self._in_flight: dict[str, Future[str]] = {}
        self._lock = threading.Lock()

    def judge(
        self, task: Task[M], *groups: Sequence[Item], progress: Progress = silent
    ) -> Judged[M]:
        """The verdicts of all the groups, in order. Items of two groups never share a call."""
        scope = digest(self._scope, prompts.JUDGING, task.template, task.closing, task.schema)
        keyed = [[(digest(scope, item), item) for item in group] for group in groups]
        items = {key: item for group in keyed for key, item in group}
        with self._lock:
            claimed = {key: Future[str]() for key in items if key not in self._in_flight}
            self._in_flight |= claimed
            entries = {key: self._in_flight[key] for key in items}

        def report() -> None:
            progress(task.label, sum(each.done() for each in entries.values()), len(entries))

        def run(batch: Sequence[str]) -> Usage:
            stored, usage = self._judge_batch(task, [items[key] for key in batch])
            self._cache.put_many(dict(zip(batch, stored, strict=True)))
            for key, value in zip(batch, stored, strict=True):
                claimed[key].set_result(value)
            report()
            return usage

        try:
            missing = self._resolve_from_cache(task, claimed, items)
            if batches := _batches([[key for key, _ in each] for each in keyed], missing, task):
                report()
            usage = sum(self._caller.map(run, batches), Usage())
        except BaseException as error:
            for entry in claimed.values():
                if not entry.done():
                    entry.set_exception(error)
            raise
        finally:
            with self._lock:
                for key in claimed:
                    del self._in_flight[key]
        found = {key: _restore(task, entry.result(), items[key]) for key, entry in entries.items()}
        versions = [version for _, its_versions in found.values() for version in its_versions]
        reused = Usage(cached_verdicts=len(items) - len(missing), model_versions=versions)
        return Judged([found[key][0] for group in keyed for key, _ in group], usage + reused)

    def ask(self, prompt: Prompt, read: Callable[[Completion], T]) -> tuple[T, Usage]:
        """`read` raises ValueError at a reply that it cannot use, which is then asked for again."""
        usage, sent = Usage(), prompt

        def attempt() -> T:
            nonlocal usage, sent
            completion = self._client.send(sent)
            usage += completion.usage
            if completion.failure:
                raise completion.failure
            try:
                return read(replace(completion, text=self._settings.without_keys(completion.text)))
            except (ValueError, RecursionError) as error:
                problem = _problem(error)
            # With a fixed seed, the same prompt would get the same reply.
            again = fill(prompts.AGAIN, {"problem": problem})
            sent = replace(prompt, text=f"{prompt.text}\n\n{again}")
            raise TransientError(
                f"{self._client.label} gave an unusable reply ({problem}). "
                "Try again, or choose a stronger model."
            )

        return self._caller.call(attempt), usage

    def _resolve_from_cache(
        self, task: Task[M], claimed: dict[str, Future[str]], items: dict[str, Item]
    ) -> set[str]:
        for key, value in (self._cache.get_many(list(claimed)) if claimed else {}).items():
            with suppress(ValueError):  # A damaged entry is judged again, and replaced.
                _restore(task, value, items[key])
                claimed[key].set_result(value)
        return {key for key, entry in claimed.items() if not entry.done()}

    def _judge_batch(self, task: Task[M], batch: Sequence[Item]) -> tuple[list[str], Usage]:
        def read(completion: Completion) -> list[str]:
            reply = json.loads(completion.text)
            verdicts = reply.get("verdicts") if isinstance(reply, dict) else None
            if not isinstance(verdicts, list):
                raise ValueError("it holds no list of verdicts")
            if len(verdicts) != len(batch):
                raise ValueError(f"it holds {len(verdicts)} verdicts, not {len(batch)}")
            versions = completion.usage.model_versions
            return [
                json.dumps(
                    {"verdict": _validate(task, each, item).model_dump(), "versions": versions}
                )
                for each, item in zip(verdicts, batch, strict=True)
            ]

        count = fill(prompts.COUNT, {"count": str(len(batch))})
        parts = (fill(task.template, task.values(batch)), task.closing, count)
        schema = record(verdicts=exactly(len(batch), task.schema))
        return self.ask(Prompt(prompts.SYSTEM, "\n\n".join(filter(None, parts)), schema), read)


def _batches(groups: Sequence[Sequence[str]], missing: set[str], task: Task[M]) -> list[list[str]]:
    batches: list[list[str]] = []
    remaining = set(missing)
    for group in groups:
        keys = [key for key in dict.fromkeys(group) if key in remaining]
        remaining.difference_update(keys)
        batches += (keys[at : at + task.per_call] for at in range(0, len(keys), task.per_call))
    return batches


def _validate(task: Task[M], data: Any, item: Item) -> M:
    """Strictly, or `true` would pass as a score of 1."""
    verdict = task.verdict.model_validate_json(json.dumps(data), strict=True)
    task.check(verdict, item)
    return verdict


def _restore(task: Task[M], stored: str, item: Item) -> tuple[M, list[str]]:
    entry = _Entry.model_validate_json(stored)
    return _validate(task, entry.verdict, item), entry.versions


def _problem(error: Exception) -> str:
    if isinstance(error, ValidationError):
        return describe(error)[:300]
    return "it is not JSON" if isinstance(error, json.JSONDecodeError) else str(error)
