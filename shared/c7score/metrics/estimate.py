"""What in a result is only an estimate, and the command that gets a real verdict."""

import shlex
from collections.abc import Sequence

from c7score.results import Estimate, QuestionResult, Result

ESTIMATING_JUDGE = "embedded"
_STANDARD_INPUT = "standard input"


def pin_command(source: str, **flags: object) -> str:
    """`flags` are those of the run that `pin` needs too, such as `questions` and `answers`."""
    if source.startswith("-"):
        source = f"./{source}"
    words = ["c7score", "pin", "-" if source == _STANDARD_INPUT else source]
    for name, value in flags.items():
        flag = f"--{name.replace('_', '-')}"
        words += [flag] if value is True else [flag, str(value)] if value else []
    return shlex.join([*words, "--judge", "agent"])


def qa_estimate(question: str = "QUESTION", file: str = "FILE") -> Estimate:
    command = shlex.join(["c7score", "qa", question, file, "--judge", "agent"])
    return Estimate(questions=1, command=command)


def estimate(source: str, questions: Sequence[QuestionResult]) -> Estimate | None:
    count = sum(question.status == "estimated" for question in questions)
    return Estimate(questions=count, command=pin_command(source)) if count else None


def estimate_of(result: Result) -> Estimate | None:
    return result.estimate or estimate(result.library, questions_of(result))


def questions_of(result: Result) -> list[QuestionResult]:
    """An older result has no statuses, but its judge tells whether they are estimates."""
    if result.method.judge != ESTIMATING_JUDGE:
        return result.questions
    return [
        each if each.status else each.model_copy(update={"status": "estimated"})
        for each in result.questions
    ]


def with_pin_flags(result: Result, **flags: object) -> Result:
    """The result, with a command that pins the same questions as this run's."""
    if not result.estimate:
        return result
    command = pin_command(result.library, **flags)
    changed = result.estimate.model_copy(update={"command": command})
    return result.model_copy(update={"estimate": changed})
