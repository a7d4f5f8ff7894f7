"""What to run after a score, as commands that can be pasted."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from c7score.metrics.estimate import STANDARD_INPUT, command, estimate_of, pin_command
from c7score.results import NextStep, Result

_PIN_FLAGS = ("questions", "answers", "package", "no_package", "exchange")
_JUDGE_FLAGS = ("judge", "model", "exchange")
_NEEDS_PINNING = ("missing", "incomplete", "changed", "lost")


def with_next_steps(
    result: Result,
    sources: Sequence[str],
    flags: Mapping[str, object],
    draft: Path | None = None,
    unused: Mapping[str, Path] | None = None,
) -> Result:
    """`sources` and `flags` are the run's own. With two sources, it was a comparison.

    `unused` holds, by flag, a file of questions that the project has and the run was not given.
    """
    if result.estimate:
        pin = pin_command(result.library, **_some(flags, _PIN_FLAGS))
        estimate = result.estimate.model_copy(update={"command": pin})
        result = result.model_copy(update={"estimate": estimate})
    return result.model_copy(update={"next_steps": plan(result, sources, flags, draft, unused)})


def next_steps_of(result: Result, *others: Result) -> list[NextStep]:
    """A result from the Python API or the service has none stored, and no flags to repeat."""
    return result.next_steps or plan(result, [each.library for each in (result, *others)], {})


def estimate_lead(estimated: int, questions: int) -> str:
    cause = "only wording was compared"
    if estimated < questions:
        cause = (
            f"{estimated} of {questions} questions {'has' if estimated == 1 else 'have'} no verdict"
        )
    return f"This is an estimate: {cause}. For a real verdict, run:"


def plan(
    result: Result,
    sources: Sequence[str],
    flags: Mapping[str, object],
    draft: Path | None = None,
    unused: Mapping[str, Path] | None = None,
) -> list[NextStep]:
    steps = _ask(sources, flags, draft, unused or {}) if result.partial else _pin(result, flags)
    if result.library != STANDARD_INPUT and "-" not in sources:
        return [NextStep(text=text, command=line) for text, line in steps]
    return [
        NextStep(text=f"{text.removesuffix(':')}, with the same text piped in:", command=line)
        for text, line in steps
    ]


def _ask(
    sources: Sequence[str],
    flags: Mapping[str, object],
    draft: Path | None,
    unused: Mapping[str, Path],
) -> list[tuple[str, str]]:
    name = "compare" if sources[1:] else "score"
    again = command(name, *sources, **flags)
    ready = [
        (
            f"{file} was not used. If it is for these docs, run:",
            command(name, *sources, **{**flags, flag: file}),
        )
        for flag, file in unused.items()
    ]
    if draft:
        edit = f"Put your users' questions in {draft}, delete its first line, and run:"
        return [*ready, (edit, again)]
    start = command("questions", sources[0], **_some(flags, _JUDGE_FLAGS))
    return [
        *ready,
        ("Pass your users' questions with --questions, or start a file of them:", start),
        ("Edit that file as it says, and run:", again),
    ]


def _pin(result: Result, flags: Mapping[str, object]) -> list[tuple[str, str]]:
    if estimate := estimate_of(result):
        return [(estimate_lead(estimate.questions, len(result.questions)), estimate.command)]
    statuses = {each.status for each in result.questions if each.pinned}
    # Without the flags, the key's file is unknown, and the command would write another.
    if not flags or statuses.isdisjoint(_NEEDS_PINNING):
        return []
    given = _some(flags, _PIN_FLAGS) | {"incomplete": "incomplete" in statuses}
    pin = pin_command(result.library, result.method.judge, flags.get("model"), **given)
    return [("After you add or edit an answer, update the answer key:", pin)]


def _some(flags: Mapping[str, object], names: Sequence[str]) -> dict[str, object]:
    return {name: flags.get(name) for name in names}
