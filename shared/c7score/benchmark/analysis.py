"""The benchmark's report: every figure, for each set and for all of them together."""

import math
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Annotated

from pydantic import Field

from c7score.benchmark.estimates import Difference, Reduction, difference, reduction
from c7score.benchmark.records import MEASURES, Arm, Pair, Run, pair_up
from c7score.benchmark.verdicts import Evidence, Totals, Verdict, decide
from c7score.model import Model
from c7score.results import Usage

GOOD = 70
_GRADING_NOTE = (
    "The grades are a model's, not a person's. It was not told which arm gave an answer, ran no "
    "code, and may not know the newest APIs."
)
_IF_GRADED = Field(exclude_if=lambda value: value is None)


class Figures(Model):
    verdict: Verdict
    totals: dict[Arm, Totals]
    asked_count: int
    question_count: int
    paired_runs: dict[Arm, int]
    unpaired_runs: dict[Arm, int]
    failed_runs: dict[Arm, int]
    failed_cost: dict[Arm, float]
    total_cost: Reduction
    input_tokens: Reduction
    output_tokens: Reduction
    cache_creation_input_tokens: Reduction
    cache_read_input_tokens: Reduction
    total_tokens: Reduction
    tool_call_count: Reduction
    quality: Annotated[Difference | None, _IF_GRADED] = None
    good_percent: Annotated[Difference | None, _IF_GRADED] = None
    cost_per_good_answer: Annotated[Reduction | None, _IF_GRADED] = None


class GradedAnswer(Model):
    set: str
    question: str
    arm: Arm
    score: float
    explanation: str


class Grading(Model):
    note: str = _GRADING_NOTE
    judge: str
    model: str
    good_from: int = GOOD
    usage: Usage
    answers: list[GradedAnswer]
    scores: dict[tuple[str, str], float] = Field(exclude=True)
    """By `Run.answer_id`."""


class Report(Model):
    overall: Figures
    sets: dict[str, Figures]
    grading: Annotated[Grading | None, _IF_GRADED] = None


def analyse(runs: Sequence[Run], grading: Grading | None = None) -> Report:
    sets = {
        name: _figures([run for run in runs if run.set_name == name], grading)
        for name in sorted({run.set_name for run in runs})
    }
    return Report(overall=_figures(runs, grading), sets=sets, grading=grading)


def _figures(runs: Sequence[Run], grading: Grading | None) -> Figures:
    pairs = pair_up(runs)
    paired = {arm: sum(len(pair[arm]) for pair in pairs) for arm in Arm}
    totals = {arm: _totals([run for run in runs if run.arm is arm]) for arm in Arm}
    asked = len({run.question for run in runs})
    measures = {measure: reduction(_measured(pairs, measure)) for measure in MEASURES}
    quality = good_percent = cost_per_good_answer = None
    if grading and pairs:
        scores = grading.scores
        quality = difference(*_by_question(pairs, lambda run: scores[run.answer_id]))
        good = _by_question(pairs, lambda run: scores[run.answer_id] >= GOOD)
        good_percent = difference(*([100 * share for share in arm] for arm in good))
        cost_per_good_answer = reduction(_measured(pairs, "total_cost"), good)
    return Figures(
        verdict=decide(Evidence(totals, asked, len(pairs), measures["total_cost"], quality)),
        totals=totals,
        asked_count=asked,
        question_count=len(pairs),
        paired_runs=paired,
        unpaired_runs={arm: totals[arm].runs - totals[arm].failed - paired[arm] for arm in Arm},
        failed_runs={arm: totals[arm].failed for arm in Arm},
        failed_cost={
            arm: math.fsum(run.record.total_cost for run in runs if run.arm is arm and run.failed)
            for arm in Arm
        },
        quality=quality,
        good_percent=good_percent,
        cost_per_good_answer=cost_per_good_answer,
        **measures,
    )


def _totals(runs: Sequence[Run]) -> Totals:
    return Totals(
        runs=len(runs),
        failed=sum(run.failed for run in runs),
        spend=math.fsum(run.record.total_cost for run in runs),
        unpriced=sum(bool(getattr(run.record, "costUnknown", False)) for run in runs),
    )


def _measured(pairs: Sequence[Pair], measure: str) -> list[list[float]]:
    return _by_question(pairs, lambda run: getattr(run.record, measure))


def _by_question(pairs: Sequence[Pair], value: Callable[[Run], float]) -> list[list[float]]:
    """A list for each arm. Repeats are averaged, as they are not independent of one another."""
    return [[fmean(map(value, pair[arm])) for pair in pairs] for arm in Arm]
