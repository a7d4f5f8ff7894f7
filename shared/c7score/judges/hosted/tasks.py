"""What a model is asked about each item, and which verdicts are valid."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from c7score.judges.hosted.client import Schema
from c7score.model import Model

M = TypeVar("M", bound=Model)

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

    def store(self, data: Any, item: Item, versions: list[str]) -> str:
        return json.dumps(
            {"verdict": self._validate(data, item).model_dump(), "versions": versions}
        )

    def restore(self, stored: str, item: Item) -> tuple[M, list[str]]:
        entry = _Entry.model_validate_json(stored)
        return self._validate(entry.verdict, item), entry.versions

    def _validate(self, data: Any, item: Item) -> M:
        """Strictly, or `true` would pass as a score of 1."""
        verdict = self.verdict.model_validate_json(json.dumps(data), strict=True)
        self.check(verdict, item)
        return verdict


class _Entry(Model):
    """A verdict as the cache holds it."""

    verdict: dict[str, Any]
    versions: list[str]
