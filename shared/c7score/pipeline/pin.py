"""Write an answer key, or bring one up to date."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from c7score.answers.changes import KeyChange, PinResult, merge
from c7score.answers.key import Answer, AnswerKey
from c7score.answers.key_file import KeyFile
from c7score.errors import InputError
from c7score.judge_table import provider
from c7score.judges.protocol import PromptedJudge
from c7score.judges.providers import identify, unless_named
from c7score.masking import mask
from c7score.metrics.key_packages import absent_packages, package_names
from c7score.options import Options, Prompts, default_weights
from c7score.pipeline.opening import PackageChoice, Source, open_source
from c7score.pipeline.pin_search import Choice, OpenQuestion, PinSearch
from c7score.questions.saved_sets import check_writable
from c7score.results import FAILED
from c7score.rules import check_rule_names
from c7score.runtime.progress import Progress, silent
from c7score.settings import Settings
from c7score.sources.context7 import Context7

DEFAULT_KEY = Path("answers.toml")

_NO_JUDGE = (
    "pinning needs a language model, or a person at a terminal. Add `--judge agent` to have your "
    "coding agent answer, with no API key, or choose the gemini or openai judge."
)
_NOT_PINNED = (
    '"%s" is not pinned: the quote that was chosen for it does not match sound text or code in '
    "%s. Give its entry in the key another `quote`, and pin again. The quote was: %s"
)

Picker = Callable[[Sequence[OpenQuestion]], Iterator[Choice]]
"""Asks a person. It yields nothing for a question that they skip."""


def pin(
    source: Source,
    questions: Sequence[str] | None,
    settings: Settings,
    options: Options,
    *,
    package: PackageChoice = None,
    incomplete: bool = False,
    accept: bool = False,
    progress: Progress = silent,
    picker: Picker | None = None,
) -> PinResult:
    """`picker` stands in where the judge is no language model.

    `accept` takes the docs as they are: an edited answer with its new text, a lost or broken one
    as missing unless a judge finds another, and the package by its present name.
    """
    check_rule_names(options.disabled_rules)
    file = KeyFile.open(settings.answers or DEFAULT_KEY)
    options = _plain(unless_named(settings, options) if accept else options)
    package = settings.package if package is None else package
    with ExitStack() as stack:
        context7 = stack.enter_context(closing(Context7(settings)))
        run = PinSearch(open_source(source), settings, options, context7, progress)
        check_writable(file.path)
        entries = run.entries(file.key, questions)
        if run.library.on_context7:
            run.retrieve(entries)
        run.check_examples(source, package, file.key, stack)
        packages = file.key.packages if package is False else _packages(run, file.key, accept)
        before = list(map(run.status, entries))
        updated = [_refreshed(run, each, accept) for each in entries]
        unsettled = {"new", "missing", *FAILED, *["incomplete"] * incomplete}
        wanted = [each for each in updated if run.status(each) in unsettled]
        choices = _choose(run, wanted, None if accept else picker)
    picked = {each.answer.question: each for each in choices or ()}
    updated = [_updated(run, each, picked.get(each.question), accept) for each in updated]
    after, known = list(map(run.status, updated)), file.key.by_question
    lacks_judge = choices is None and not accept and {"new", "incomplete"} & unsettled & {*after}
    edited = [
        (new, KeyChange.between(old, new, was, now, run.todays_text(old) if accept else ""))
        for old, new, was, now in zip(entries, updated, before, after, strict=True)
        if new != known.get(new.question) and (new.is_pinned or not lacks_judge)
    ]
    if edited or (known and packages != file.key.packages):
        file.save([new for new, _ in edited], packages)
    if lacks_judge:
        raise InputError(_NO_JUDGE)
    return PinResult(
        path=file.path,
        statuses=after,
        answers=updated,
        changes=[change for _, change in edited],
        packages=packages,
        old_packages=file.key.packages,
        usage=run.usage,
    )


def has_language_model(settings: Settings, options: Options) -> bool:
    return provider(identify(settings, _plain(options)).name).follows_prompts


def _plain(options: Options) -> Options:
    """A custom prompt gives no quote, and questions are pinned whatever they weigh."""
    plain = {"prompts": Prompts(), "topic_count": None, "weights": default_weights()}
    return options.model_copy(update=plain)


def _packages(run: PinSearch, key: AnswerKey, accept: bool) -> list[str]:
    """Those to record. Without the examples' check, a broken answer could be pinned."""
    used = run.check.packages if run.check and run.check.examples.checked else []
    absent = [] if accept and used else absent_packages(key.packages, used)
    if obstacles := (run.check and run.check.obstacles) or absent:
        raise InputError(" ".join(obstacles))
    return package_names(used)


def _refreshed(run: PinSearch, entry: Answer, accept: bool) -> Answer:
    """What needs no judge: its present page and passage, and with `accept`, its edit."""
    status = run.status(entry)
    if status == "changed" and accept:
        return run.lookup.accepted(entry) or entry
    return (run.snapshot(entry) if entry.quote and status == entry.status else None) or entry


def _choose(run: PinSearch, wanted: Sequence[Answer], picker: Picker | None) -> list[Choice] | None:
    """None if there is nobody to ask."""
    if not wanted:
        return []
    if isinstance(run.judge, PromptedJudge):
        return run.ask_judge(wanted)
    return list(picker(run.open_questions(wanted))) if picker else None


def _updated(run: PinSearch, old: Answer, choice: Choice | None, accept: bool) -> Answer:
    """The entry with its new verdict. Only `accept` gives up an answer that the docs had."""
    status, new = run.status(old), choice and choice.answer
    if choice and choice.answer.quote:
        new = run.snapshot(choice.answer, choice.section)
        if new is None:
            logging.getLogger("c7score").warning(
                _NOT_PINNED, old.question, choice.answer.page or "the docs", choice.answer.quote
            )
    elif choice is None and accept and status in FAILED:
        new = Answer(question=old.question, page=old.page, missing=True)
    if new is None or (new.missing and old.quote and not accept):
        return old
    queries = new.queries or old.queries or run.queries.get(old.question, [])
    update = {
        "queries": queries if queries == old.queries else list(map(mask, queries)),
        "note": mask(new.note),
    }
    return merge(old, new.model_copy(update=update), status)
