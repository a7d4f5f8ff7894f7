"""Choose a run's questions and search queries, and retrieve each library's snippets for them."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath

from c7score.judges.protocol import Judge, Product, PromptedJudge, Retrieval
from c7score.metrics.names import find_names
from c7score.options import Options
from c7score.pipeline.retrieval import search_context7, search_library
from c7score.pipeline.store import P, PinnedQuestions, PinnedRetrievals, PinnedTopics, Store
from c7score.results import Usage
from c7score.runtime.progress import Progress, silent
from c7score.runtime.threads import thread_pool
from c7score.snippets.model import Library, distinct
from c7score.sources.context7 import Context7


@dataclass
class Inputs:
    store: Store
    libraries: Sequence[Library]
    judge: Judge
    options: Options
    context7: Context7
    progress: Progress = silent
    usage: list[Usage] = field(default_factory=lambda: [Usage(), Usage()])
    """By library. The first bears the cost of what both share."""

    def retrieve(self) -> list[tuple[Library, list[Retrieval]]]:
        if self.options.weights.question or any(each.on_context7 for each in self.libraries):
            _ = self.queries  # Chosen once, before the threads start.
        with thread_pool() as pool:
            return list(pool.map(self._retrieve, range(len(self.libraries))))

    def _retrieve(self, index: int) -> tuple[Library, list[Retrieval]]:
        """The library with its snippets, and what search finds for each question to be scored."""
        library, scored = self.libraries[index], self.options.weights.question > 0
        if not library.on_context7:
            found = search_library(library, self.questions, self.queries) if scored else []
            return library, found

        def fetch() -> PinnedRetrievals:
            sample, found = search_context7(
                self.context7, library.name, self.questions, self.queries, self.progress
            )
            usage = Usage(context7_calls=self.context7.take_calls(library.name))
            run_id = self.store.run_id
            return PinnedRetrievals(paid_by=run_id, usage=usage, library=sample, retrievals=found)

        # Pinned even with a weight of 0, since a replay under other weights needs them.
        pin = self._once("cases", PinnedRetrievals, fetch, index)
        return pin.library, pin.retrievals if scored else []

    @cached_property
    def questions(self) -> list[str]:
        """Those given, else a saved set, else a new one if the judge can write."""
        if (given := self.store.given_questions()) is not None:
            return given
        pin = self.store.pinned("questions", PinnedQuestions)
        if pin is None and (chosen := self._saved_or_new_questions()):
            pin = self.store.pin("questions", chosen)
        return self._charge(pin).questions if pin else []

    @cached_property
    def queries(self) -> list[list[str]]:
        """For each question. Unless topics are asked for, the question is its own query."""
        judge, count = self.judge, self.options.topics_wanted
        if not (self.questions and count and isinstance(judge, PromptedJudge)):
            return [[question] for question in self.questions]

        def write() -> PinnedTopics:
            made = judge.write_topics(self._product, self.questions, count)
            return PinnedTopics(paid_by=self.store.run_id, usage=made.usage, topics=made.verdicts)

        return self._once("topics", PinnedTopics, write).topics

    def write_questions(self, judge: PromptedJudge) -> PinnedQuestions:
        self.progress("Writing questions", 0, 0)
        made = judge.write_questions(self._product)
        self.progress("Writing questions", 1, 1)
        return PinnedQuestions(paid_by=self.store.run_id, **dict(made))

    def _saved_or_new_questions(self) -> PinnedQuestions | None:
        judge, names = self.judge, [library.name for library in self._by_name]
        saved = next(filter(None, map(self.store.saved_questions, names)), None)
        if saved or not (self.options.weights.question and isinstance(judge, PromptedJudge)):
            return saved
        return self.store.save_questions(names[0], lambda: self.write_questions(judge))

    @property
    def _by_name(self) -> list[Library]:
        """So that a comparison comes out the same whichever library is named first."""
        return sorted(self.libraries, key=lambda library: library.name)

    @cached_property
    def _product(self) -> Product:
        # Each is described, so that a mistyped id fails before a model is paid.
        first, *_ = [describe(library, self.context7) for library in self._by_name]
        return first

    def _once(self, name: str, kind: type[P], make: Callable[[], P], index: int = 0) -> P:
        pin = self.store.pinned(name, kind, index) or self.store.pin(name, make(), index)
        return self._charge(pin, index)

    def _charge(self, pin: P, index: int = 0) -> P:
        if pin.paid_by == self.store.run_id:
            self.usage[index] += pin.usage
        return pin


def describe(library: Library, context7: Context7) -> Product:
    if library.on_context7:
        title, summary = context7.summary(library.name)
        return Product(name=title, description=f"{summary} (Context7 id {library.name})".strip())
    entries = distinct(library.entries)
    languages = (block.language.lower() for entry in entries for block in entry.blocks)
    sites = ("/".join(entry.source.split("/")[:5]) for entry in entries if "://" in entry.source)
    facts = []
    if commonest := _commonest(languages, 3):
        facts.append(f"Its examples are in {', '.join(commonest)}.")
    if commonest := _commonest(sites, 1):
        facts.append(f"It is documented at {commonest[0]}")
    name = " ".join(find_names(entries)) or PurePosixPath(library.name).stem
    return Product(name=name, description=" ".join(facts))


def _commonest(values: Iterable[str], count: int) -> list[str]:
    return [value[:200] for value, _ in Counter(filter(None, values)).most_common(count)]
