"""The judge that needs no key. It estimates from shared wording, and gives no verdict."""

import os
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from c7score.code.syntax.blocks import SYNTAX_REVISION
from c7score.judges.cache import Cache
from c7score.judges.embedded.matching import (
    REVIEW_REVISION,
    REVISION,
    Match,
    answer_verdict,
    match,
    review,
)
from c7score.judges.protocol import AnswerVerdict, Judged, JudgeIdentity, Retrieval, SnippetVerdict
from c7score.model import Model, digest
from c7score.options import Options
from c7score.results import Usage
from c7score.runtime.progress import Progress, silent
from c7score.settings import Settings
from c7score.snippets.model import Snippet

if TYPE_CHECKING:
    from c7score.judges.embedded.encoder import Encode

M = TypeVar("M", bound=Model)

MODEL = "all-MiniLM-L6-v2"


def identify(settings: Settings, options: Options) -> JudgeIdentity:
    return EmbeddedJudge.identity


def create(settings: Settings, options: Options, cache: Cache) -> "EmbeddedJudge":
    return EmbeddedJudge(settings.model_dir, cache)


class EmbeddedJudge:
    identity = JudgeIdentity(
        name="embedded", model=MODEL, prompts=digest(REVISION, REVIEW_REVISION, SYNTAX_REVISION)
    )

    def __init__(self, model_dir: Path | None, cache: Cache) -> None:
        self._model_dir = model_dir
        self._cache = cache

    def grade_answers(
        self, retrievals: Sequence[Retrieval], progress: Progress = silent
    ) -> Judged[AnswerVerdict]:
        tasks, keys = {}, []
        for each in retrievals:
            question, names = each.question, each.names
            hashes = [snippet.content_hash for snippet in each.snippets]
            keys.append([digest(MODEL, REVISION, question, names, content) for content in hashes])
            for key, snippet in zip(keys[-1], each.snippets, strict=True):
                tasks[key] = partial(match, question=question, snippet=snippet, names=names)
        matches, uncached = self._run(tasks, Match, "Judging answers", progress)
        verdicts = [
            answer_verdict(retrieval, [matches[each] for each in its_keys])
            for retrieval, its_keys in zip(retrievals, keys, strict=True)
        ]
        return Judged(verdicts, Usage(cached_verdicts=sum(map(uncached.isdisjoint, keys))))

    def review_snippets(
        self, snippets: Sequence[Snippet], progress: Progress = silent
    ) -> Judged[SnippetVerdict]:
        keys = [
            digest(self.identity.prompts, MODEL, each.content_hash, each.format, each.headings)
            for each in snippets
        ]
        tasks = {key: partial(review, snippet=s) for key, s in zip(keys, snippets, strict=True)}
        verdicts, uncached = self._run(tasks, SnippetVerdict, "Reading snippets", progress)
        usage = Usage(cached_verdicts=len(tasks) - len(uncached))
        return Judged([verdicts[key] for key in keys], usage)

    def _run(
        self,
        tasks: Mapping[str, Callable[["Encode"], M]],
        kind: type[M],
        label: str,
        progress: Progress,
    ) -> tuple[dict[str, M], set[str]]:
        """Return every task's outcome, and the keys of those that the cache did not have."""
        outcomes: dict[str, M] = {}
        for key, value in self._cache.get_many(list(tasks)).items():
            with suppress(ValueError):  # A damaged entry is judged again, and replaced.
                outcomes[key] = kind.model_validate_json(value, strict=True)
        missing = [key for key in tasks if key not in outcomes]
        if missing:
            # Lambdas without numpy import this module to name the judge.
            from c7score.judges.embedded.encoder import open_encoder

            encode = open_encoder(self._model_dir, progress)
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                done = pool.map(lambda key: tasks[key](encode), missing)
                for key, outcome in zip(missing, done, strict=True):
                    outcomes[key] = outcome
                    progress(label, len(outcomes), len(tasks))
            self._cache.put_many({key: outcomes[key].model_dump_json() for key in missing})
        return outcomes, set(missing)
