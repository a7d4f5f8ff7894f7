"""What in a result is only an estimate, and the command that gets a real verdict."""

import shlex
from collections.abc import Sequence

from c7score.judge_table import NO_JUDGE
from c7score.results import Estimate, QuestionResult, Result
from c7score.text.commands import command

ESTIMATING_JUDGE = "embedded"


def pin_command(
    source: str, judge: object = ESTIMATING_JUDGE, model: object = None, /, **flags: object
) -> str:
    """`flags` are those of the run that `pin` needs too, such as `questions` and `answers`."""
    if judge in (ESTIMATING_JUDGE, NO_JUDGE):
        judge, model = "agent", None
    return command("pin", source, **flags, judge=judge, model=model)


def qa_estimate(question: str = "QUESTION", file: str = "FILE") -> Estimate:
    line = shlex.join(["c7score", "qa", question, file, "--judge", "agent"])
    return Estimate(questions=1, command=line)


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
