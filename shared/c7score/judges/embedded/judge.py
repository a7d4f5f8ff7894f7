"""The judge that needs no key. It measures relevance, not correctness."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from c7score.judges.cache import Cache
from c7score.judges.embedded.matching import REVISION, Match, answer_verdict, match, review
from c7score.judges.protocol import AnswerVerdict, Judged, JudgeIdentity, Retrieval, SnippetVerdict
from c7score.model import Model, digest
from c7score.results import Usage
from c7score.runtime.progress import Progress, silent
from c7score.snippets.model import Snippet

if TYPE_CHECKING:
    from c7score.judges.embedded.encoder import Encode

M = TypeVar("M", bound=Model)

MODEL = "all-MiniLM-L6-v2"


class EmbeddedJudge:
    def __init__(self, model_dir: Path | None, cache: Cache) -> None:
        self._model_dir = model_dir
        self._cache = cache

    @property
    def identity(self) -> JudgeIdentity:
        return JudgeIdentity(name="embedded", model=MODEL, prompts=digest(REVISION))

    def grade_answers(
        self, cases: Sequence[Retrieval], progress: Progress = silent
    ) -> Judged[AnswerVerdict]:
        def key(case: Retrieval, snippet: Snippet) -> str:
            return digest(MODEL, REVISION, case.question, case.names, snippet.content_hash)

        def task(case: Retrieval, snippet: Snippet) -> Callable[["Encode"], Match]:
            return lambda encode: match(encode, case.question, snippet, case.names)

        tasks = {key(c, each): task(c, each) for c in cases for each in c.snippets}
        matches, fresh = self._run(tasks, Match, "Judging answers", progress)
        keys = [[key(case, snippet) for snippet in case.snippets] for case in cases]
        verdicts = [
            answer_verdict(case, [matches[each] for each in own])
            for case, own in zip(cases, keys, strict=True)
        ]
        return Judged(verdicts, Usage(cached_verdicts=sum(map(fresh.isdisjoint, keys))))

    def review_snippets(
        self, snippets: Sequence[Snippet], progress: Progress = silent
    ) -> Judged[SnippetVerdict]:
        def task(snippet: Snippet) -> Callable[["Encode"], SnippetVerdict]:
            return lambda encode: review(encode, snippet)

        keys = [digest(MODEL, REVISION, snippet.content_hash) for snippet in snippets]
        tasks = dict(zip(keys, map(task, snippets), strict=True))
        verdicts, fresh = self._run(tasks, SnippetVerdict, "Reading snippets", progress)
        return Judged(
            [verdicts[key] for key in keys], Usage(cached_verdicts=len(tasks) - len(fresh))
        )

    def _run(
        self,
        tasks: dict[str, Callable[["Encode"], M]],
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
            from c7score.judges.embedded.encoder import open_encoder

            encode = open_encoder(self._model_dir, progress).remembering()
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                done = pool.map(lambda key: tasks[key](encode), missing)
                for key, outcome in zip(missing, done, strict=True):
                    outcomes[key] = outcome
                    progress(label, len(outcomes), len(tasks))
            self._cache.put_many({key: outcomes[key].model_dump_json() for key in missing})
        return outcomes, set(missing)
