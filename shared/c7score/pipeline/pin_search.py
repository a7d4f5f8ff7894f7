"""What `pin` finds out about a library: its answers' statuses, and a judge's new verdicts."""

import logging
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import NamedTuple

from c7score.answers.key import Answer, AnswerKey, has_words
from c7score.answers.lookup import Lookup
from c7score.answers.quotes import page_of
from c7score.errors import InputError
from c7score.judges.protocol import AnswerVerdict, Retrieval
from c7score.judges.providers import local_cache, open_judge
from c7score.masking import mask
from c7score.metrics.examples import check_examples, without_broken_blocks
from c7score.metrics.left_out import broken_best_match, left_out_note
from c7score.metrics.question import needs_judge
from c7score.options import Options
from c7score.pipeline.inputs import Inputs
from c7score.pipeline.local_store import LocalStore
from c7score.pipeline.opening import PackageChoice, Source, find_packages, packages_to_score
from c7score.pipeline.retrieval import FEW_SECTIONS, search_library
from c7score.results import ExampleCheck, Usage
from c7score.rules import RuleContext
from c7score.runtime.progress import Progress
from c7score.settings import Settings
from c7score.snippets.model import Library, Snippet
from c7score.sources.context7 import Context7


class Choice(NamedTuple):
    """A new verdict, and the section that its quote was taken from."""

    answer: Answer
    section: Snippet | None = None


@dataclass(frozen=True, slots=True)
class OpenQuestion:
    """One that is to be looked at, with its entry so far."""

    entry: Answer
    status: str
    sections: tuple[Snippet, ...]
    search: Callable[[str], tuple[Snippet, ...]]


class PinSearch:
    def __init__(
        self,
        library: Library,
        settings: Settings,
        options: Options,
        context7: Context7,
        progress: Progress,
    ) -> None:
        self.library, self.usage = library, Usage()
        self.judge = open_judge(settings, options, local_cache(settings))
        self.lookup = Lookup(library)
        self.check: ExampleCheck | None = None
        self.queries: dict[str, list[str]] = {}
        self._settings, self._options = settings, options
        self._context7, self._progress = context7, progress
        self._found: dict[str, Retrieval] = {}
        for warning in library.warnings:
            logging.getLogger("c7score").warning("%s", warning)

    def entries(self, key: AnswerKey, given: Sequence[str] | None) -> list[Answer]:
        """The key's, and an empty one for each other question."""
        inputs, known = self._inputs(key, given), key.by_question
        if not inputs.questions:
            raise InputError(
                "there are no questions to pin. Give --questions FILE, or add `--judge agent` to "
                "have your coding agent write and answer them."
            )
        self.usage += inputs.usage[0]
        return [known.get(each) or Answer(question=each) for each in inputs.questions]

    def retrieve(self, entries: Sequence[Answer]) -> None:
        bare = [
            Answer(question=each.question, queries=each.queries)
            for each in entries
            if each.question not in self._found
        ]
        if not bare:
            return
        inputs = self._inputs(AnswerKey(answers=bare), [])
        [(library, found)] = inputs.retrieve()
        if library is not self.library:
            self.library, self.lookup = library, Lookup(library)
        self._found |= {each.question: each for each in found}
        self.queries |= inputs.queries
        self.usage += inputs.usage[0]

    def check_examples(
        self, source: Source, choice: PackageChoice, key: AnswerKey, stack: ExitStack
    ) -> None:
        found = find_packages(choice, source, stack)
        if packages := packages_to_score(found, choice, self.library, key.packages):
            context = RuleContext(self.library, packages)
            self.check = check_examples(context, self._options.disabled_rules).check

    def status(self, entry: Answer) -> str:
        if not entry.is_pinned:
            return "new"
        pinned = self._usable(self.lookup.look_up(entry)).pinned
        assert pinned
        return pinned.status

    def todays_text(self, entry: Answer) -> str:
        """What stands in the place of a changed answer."""
        pinned = self._usable(self.lookup.look_up(entry)).pinned
        return pinned.current.text if pinned and pinned.current else ""

    def snapshot(self, answer: Answer, section: Snippet | None = None) -> Answer | None:
        """With its page and its passage, if its quote stands in sound text or code."""
        pinned = self.lookup.snapshots(answer, section)
        return next((each for each in pinned if self.status(each) == each.status), None)

    def ask_judge(self, entries: Sequence[Answer]) -> list[Choice]:
        self.retrieve(entries)
        found = [self._usable(self._found[each.question]) for each in entries]
        judged = self.judge.grade_answers(list(filter(needs_judge, found)), self._progress)
        self.usage += judged.usage
        verdicts = iter(judged.verdicts)
        choices = [
            _from_verdict(each, next(verdicts))
            if needs_judge(each)
            else Choice(Answer(question=each.question, missing=True))
            for each in found
        ]
        return [each._replace(answer=self._with_left_out(each.answer)) for each in choices]

    def open_questions(self, entries: Sequence[Answer]) -> list[OpenQuestion]:
        def search(query: str) -> tuple[Snippet, ...]:
            [found] = search_library(self.library, [query], [[query]], FEW_SECTIONS)
            return self._usable(found).snippets

        self.retrieve(entries)
        found = (self._usable(self._found[each.question]).snippets for each in entries)
        return [
            OpenQuestion(each, self.status(each), sections[:FEW_SECTIONS], search)
            for each, sections in zip(entries, found, strict=True)
        ]

    def _with_left_out(self, answer: Answer) -> Answer:
        """An answer may be missing only because the judge was not shown its broken example."""
        best = broken_best_match(self._found[answer.question], self.check)
        if not (best and answer.missing):
            return answer
        note = f"{left_out_note(best)} Correct it, and pin again."
        return answer.model_copy(update={"page": page_of(best), "note": note})

    def _usable(self, retrieval: Retrieval) -> Retrieval:
        return without_broken_blocks(retrieval, self.check)

    def _inputs(self, key: AnswerKey, given: Sequence[str] | None) -> Inputs:
        libraries, model = [self.library], self.judge.identity.model
        store = LocalStore(self._settings, libraries, given, model, key=key)
        return Inputs(store, libraries, self.judge, self._options, self._context7, self._progress)


def _from_verdict(retrieval: Retrieval, verdict: AnswerVerdict) -> Choice:
    question, score = retrieval.question, round(verdict.score, 2)
    if verdict.status == "missing" or verdict.snippet is None or not has_words(mask(verdict.quote)):
        page, note = verdict.page, verdict.reason
        return Choice(
            Answer(question=question, page=page, missing=True, score=score or None, note=note)
        )
    is_whole, section = verdict.status == "answered", retrieval.snippets[verdict.snippet]
    answer = Answer(
        question=question,
        page=page_of(section),
        quote=verdict.quote.strip(),
        score=score,
        status="answered" if is_whole else "incomplete",
        note="" if is_whole else verdict.reason,
    )
    return Choice(answer, section)
