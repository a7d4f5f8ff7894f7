"""Write an answer key, or bring one up to date."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from c7score.errors import InputError
from c7score.judges.protocol import AnswerVerdict, PromptedJudge, Retrieval
from c7score.judges.providers import identify, local_cache, open_judge
from c7score.judges.registry import provider
from c7score.metrics.examples import check_examples, without_broken_blocks
from c7score.metrics.left_out import broken_best_match, left_out_note
from c7score.metrics.question import needs_judge
from c7score.options import Options, Prompts, default_weights
from c7score.pipeline.answers import Lookup, is_on
from c7score.pipeline.inputs import Inputs
from c7score.pipeline.local_store import LocalStore
from c7score.pipeline.opening import (
    PackageChoice,
    Source,
    announce,
    find_packages,
    is_mentioned,
    open_source,
)
from c7score.pipeline.retrieval import FEW_SECTIONS, search_library
from c7score.questions.answer_key import Answer, AnswerKey, has_words
from c7score.questions.key_changes import KeyChange, PinResult, merge
from c7score.questions.key_file import KeyFile
from c7score.questions.saved_sets import check_writable
from c7score.results import ExampleCheck, Usage
from c7score.rules import RuleContext, check_rule_names
from c7score.runtime.progress import Progress, silent
from c7score.settings import Settings
from c7score.snippets.model import Library, Snippet
from c7score.snippets.quote_index import page_of
from c7score.sources.context7 import Context7
from c7score.text.masking import mask

DEFAULT_KEY = Path("answers.toml")

_UNSETTLED = ("new", "changed", "lost", "broken", "missing")
_NO_JUDGE = (
    "pinning needs a language model, or a person at a terminal. Add `--judge agent` to have your "
    "coding agent answer, with no API key, or choose the gemini or openai judge."
)
_NOT_PINNED = (
    '"%s" is not pinned: the quote that was chosen for it does not match sound text or code in '
    "%s. Give its entry in the key another `quote`, and pin again. The quote was: %s"
)
_log = logging.getLogger("c7score")


@dataclass(frozen=True, slots=True)
class OpenQuestion:
    """One that is to be looked at, with its entry so far."""

    entry: Answer
    status: str
    sections: tuple[Snippet, ...]
    search: Callable[[str], tuple[Snippet, ...]]


Picker = Callable[[Sequence[OpenQuestion]], Iterator[Answer]]
"""Asks a person. It yields nothing for a question that they skip."""


def pin(
    source: Source,
    questions: Sequence[str] | None,
    settings: Settings,
    options: Options,
    *,
    package: PackageChoice = None,
    incomplete: bool = False,
    progress: Progress = silent,
    picker: Picker | None = None,
) -> PinResult:
    """`picker` stands in where the judge is no language model."""
    check_rule_names(options.disabled_rules)
    file = KeyFile.open(settings.answers or DEFAULT_KEY)
    options = _plain(options)
    with ExitStack() as stack:
        context7 = stack.enter_context(closing(Context7(settings)))
        run = _Pinning(open_source(source), settings, options, context7, progress)
        check_writable(file.path)
        entries = run.entries(file.key, questions)
        if run.library.on_context7:
            run.retrieve(entries)
        run.check_examples(source, settings.package if package is None else package, stack)
        before = {each.question: run.status(each) for each in entries}
        unsettled = (*_UNSETTLED, "incomplete") if incomplete else _UNSETTLED
        wanted = [each for each in entries if before[each.question] in unsettled]
        if isinstance(run.judge, PromptedJudge) or not wanted:
            chosen = run.ask_judge(wanted)
        elif picker:
            chosen = list(picker(run.open_questions(wanted, before)))
        else:
            raise InputError(_NO_JUDGE)
    picked = {each.question: each for each in chosen}
    updated = [run.update(each, picked.get(each.question)) for each in entries]
    known = file.key.by_question
    if edited := [each for each in updated if each != known.get(each.question)]:
        file.save(edited)
    after = {each.question: run.status(each) for each in updated}
    changes = [
        KeyChange.between(old, new, before[old.question], after[old.question])
        for old, new in zip(entries, updated, strict=True)
        if new != known.get(new.question)
    ]
    return PinResult(
        path=file.path,
        statuses=[after[each.question] for each in updated],
        answers=updated,
        changes=changes,
        usage=run.usage,
    )


def has_language_model(settings: Settings, options: Options) -> bool:
    return provider(identify(settings, _plain(options)).name).follows_prompts


def _plain(options: Options) -> Options:
    """A custom prompt gives no quote, and questions are pinned whatever they weigh."""
    plain = {"prompts": Prompts(), "topic_count": None, "weights": default_weights()}
    return options.model_copy(update=plain)


class _Pinning:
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
        self._settings, self._options = settings, options
        self._context7, self._progress = context7, progress
        self._lookup = Lookup(library)
        self._check: ExampleCheck | None = None
        self._found: dict[str, Retrieval] = {}
        self._queries: dict[str, list[str]] = {}
        for warning in library.warnings:
            _log.warning("%s", warning)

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
            self.library, self._lookup = library, Lookup(library)
        self._found |= {each.question: each for each in found}
        self._queries |= inputs.queries
        self.usage += inputs.usage[0]

    def check_examples(self, source: Source, choice: PackageChoice, stack: ExitStack) -> None:
        packages = find_packages(choice, source, stack)
        if packages and (choice or any(is_mentioned(each, self.library) for each in packages)):
            announce(packages)
            context = RuleContext(self.library, packages)
            self._check = check_examples(context, self._options.disabled_rules).check

    def status(self, entry: Answer) -> str:
        if not entry.is_pinned:
            return "new"
        pinned = self._usable(self._lookup.look_up(entry)).pinned
        assert pinned
        return pinned.status

    def ask_judge(self, entries: Sequence[Answer]) -> list[Answer]:
        if not entries:
            return []
        self.retrieve(entries)
        found = [self._usable(self._found[each.question]) for each in entries]
        judged = self.judge.grade_answers(list(filter(needs_judge, found)), self._progress)
        self.usage += judged.usage
        verdicts = iter(judged.verdicts)
        answers = [
            _from_verdict(each, next(verdicts))
            if needs_judge(each)
            else Answer(question=each.question, missing=True)
            for each in found
        ]
        return list(map(self._with_left_out, answers))

    def _with_left_out(self, answer: Answer) -> Answer:
        """An answer may be missing only because the judge was not shown its broken example."""
        best = broken_best_match(self._found[answer.question], self._check)
        if not (best and answer.missing):
            return answer
        note = f"{left_out_note(best)} Correct it, and pin again."
        return answer.model_copy(update={"page": page_of(best), "note": note})

    def open_questions(
        self, entries: Sequence[Answer], status: dict[str, str]
    ) -> list[OpenQuestion]:
        def search(query: str) -> tuple[Snippet, ...]:
            [found] = search_library(self.library, [query], [[query]], FEW_SECTIONS)
            return self._usable(found).snippets

        self.retrieve(entries)
        found = (self._usable(self._found[each.question]).snippets for each in entries)
        return [
            OpenQuestion(each, status[each.question], sections[:FEW_SECTIONS], search)
            for each, sections in zip(entries, found, strict=True)
        ]

    def update(self, old: Answer, chosen: Answer | None) -> Answer:
        """The entry with its new verdict, if it has one, and with the page that it is on."""
        if chosen and chosen.quote:
            quote = mask(self._lookup.findable(chosen.quote))
            chosen = chosen.model_copy(update={"quote": quote})
            if self.status(chosen) != chosen.status:
                _log.warning(_NOT_PINNED, old.question, chosen.page or "the docs", quote)
                chosen = None
        if chosen is None:
            return self._located(old)
        queries = chosen.queries or old.queries or self._queries.get(old.question, [])
        update = {
            "queries": queries if queries == old.queries else list(map(mask, queries)),
            "note": mask(chosen.note),
            "lookalikes": self._lookalikes(chosen.quote, chosen.page),
        }
        return merge(old, chosen.model_copy(update=update), self.status(old))

    def _located(self, entry: Answer) -> Answer:
        """Its page and the look-alikes there, which tell a later edit from a loss."""
        if entry.quote is None or self.status(entry) != entry.status:
            return entry
        [section] = self._lookup.look_up(entry).snippets
        page = entry.page if is_on(section, entry.page) else page_of(section)
        update = {"page": page, "lookalikes": self._lookalikes(entry.quote, page)}
        return entry.model_copy(update=update)

    def _lookalikes(self, quote: str | None, page: str) -> list[str]:
        return self._lookup.lookalikes(quote, page) if quote else []

    def _usable(self, retrieval: Retrieval) -> Retrieval:
        return without_broken_blocks(retrieval, self._check)

    def _inputs(self, key: AnswerKey, given: Sequence[str] | None) -> Inputs:
        libraries, model = [self.library], self.judge.identity.model
        store = LocalStore(self._settings, libraries, given, model, key=key)
        return Inputs(store, libraries, self.judge, self._options, self._context7, self._progress)


def _from_verdict(retrieval: Retrieval, verdict: AnswerVerdict) -> Answer:
    question, score = retrieval.question, round(verdict.score, 2)
    if verdict.status == "missing" or verdict.snippet is None or not has_words(mask(verdict.quote)):
        return Answer(
            question=question,
            page=verdict.page,
            missing=True,
            score=score or None,
            note=verdict.reason,
        )
    is_whole = verdict.status == "answered"
    return Answer(
        question=question,
        page=page_of(retrieval.snippets[verdict.snippet]),
        quote=verdict.quote.strip(),
        score=score,
        status="answered" if is_whole else "incomplete",
        note="" if is_whole else verdict.reason,
    )
