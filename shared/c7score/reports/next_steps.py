"""What to run after a score, as commands that can be pasted."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from c7score.metrics.estimate import estimate_of, pin_command
from c7score.results import Finding, NextStep, Result
from c7score.text.commands import STANDARD_INPUT, command

_ACCEPT_FLAGS = ("answers", "package", "no_package")
_PIN_FLAGS = ("questions", *_ACCEPT_FLAGS, "exchange")
_JUDGE_FLAGS = ("judge", "model", "exchange")
_NEEDS_PINNING = ("missing", "incomplete", "lost")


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
    steps = _use(sources, flags, unused or {}) if result.partial else []
    steps += fix_step(result.findings, sources, flags)
    steps += _pin(result, flags) if result.questions else []
    steps += _ask(sources, flags, draft) if result.partial and not result.questions else []
    if result.library != STANDARD_INPUT and "-" not in sources:
        return [NextStep(text=text, command=line) for text, line in steps]
    return [
        NextStep(text=f"{text.removesuffix(':')}, with the same text piped in:", command=line)
        for text, line in steps
    ]


def fix_step(
    findings: Sequence[Finding], sources: Sequence[str], flags: Mapping[str, object]
) -> list[tuple[str, str]]:
    if not (flags.get("baseline_ref") and any(each.rename for each in findings)):
        return []
    given = _some(flags, ("package", "no_package", "baseline_ref"))
    return [
        ("To put the new names in the docs, run:", command("check", *sources, **given, fix=True))
    ]


def _use(
    sources: Sequence[str], flags: Mapping[str, object], unused: Mapping[str, Path]
) -> list[tuple[str, str]]:
    return [
        (
            f"{file} was not used. If it is for these docs, run:",
            _again(sources, {**flags, flag: file}),
        )
        for flag, file in unused.items()
    ]


def _ask(
    sources: Sequence[str], flags: Mapping[str, object], draft: Path | None
) -> list[tuple[str, str]]:
    again = _again(sources, flags)
    if draft:
        return [(f"Put your users' questions in {draft}, delete its first line, and run:", again)]
    start = command("questions", sources[0], **_some(flags, _JUDGE_FLAGS))
    return [
        ("Pass your users' questions with --questions, or start a file of them:", start),
        ("Edit that file as it says, and run:", again),
    ]


def _pin(result: Result, flags: Mapping[str, object]) -> list[tuple[str, str]]:
    if estimate := estimate_of(result):
        return [(estimate_lead(estimate.questions, len(result.questions)), estimate.command)]
    statuses = {each.status for each in result.questions if each.pinned}
    given, steps = _some(flags, _PIN_FLAGS), []
    # Without the flags, the key's file is unknown, and the command would write another.
    if flags and "changed" in statuses:
        accept = command("pin", result.library, **_some(flags, _ACCEPT_FLAGS), accept=True)
        steps.append(("If the edited answers still hold, accept them:", accept))
    if result.unjudged:
        lead = "For verdicts from your coding agent, with no API key, run:"
        steps.append((lead, pin_command(result.library, **given)))
    elif flags and not statuses.isdisjoint(_NEEDS_PINNING):
        given["incomplete"] = "incomplete" in statuses
        pin = pin_command(result.library, result.method.judge, flags.get("model"), **given)
        steps.append(("After you add or edit an answer, update the answer key:", pin))
    return steps


def _again(sources: Sequence[str], flags: Mapping[str, object]) -> str:
    return command("compare" if sources[1:] else "score", *sources, **flags)


def _some(flags: Mapping[str, object], names: Sequence[str]) -> dict[str, object]:
    return {name: flags.get(name) for name in names}
