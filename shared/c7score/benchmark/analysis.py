"""The benchmark's report: every figure, for each set and for all of them together."""

import math
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import TYPE_CHECKING

from pydantic import Field

from c7score.benchmark.estimates import (
    Difference,
    Reduction,
    difference,
    reduction,
    reduction_per_unit,
)
from c7score.benchmark.pairing import Pair, Run, pair_up
from c7score.benchmark.records import MEASURES, Arm
from c7score.model import Model
from c7score.results import Usage

if TYPE_CHECKING:
    from c7score.benchmark.grading import Grades

GOOD = 70
_GRADING_NOTE = (
    "The grades are a model's, not a person's. It was not told which arm gave an answer, ran no "
    "code, and may not know the newest APIs."
)


def _is_none(value: object) -> bool:
    return value is None


class Counts(Model):
    context7: int
    search: int


class Costs(Model):
    context7: float
    search: float


class Figures(Model):
    question_count: int
    paired_runs: Counts
    unpaired_runs: Counts
    failed_runs: Counts
    failed_cost: Costs
    total_cost: Reduction
    input_tokens: Reduction
    output_tokens: Reduction
    cache_creation_input_tokens: Reduction
    cache_read_input_tokens: Reduction
    total_tokens: Reduction
    tool_call_count: Reduction
    quality: Difference | None = Field(default=None, exclude_if=_is_none)
    good_percent: Difference | None = Field(default=None, exclude_if=_is_none)
    cost_per_good_answer: Reduction | None = Field(default=None, exclude_if=_is_none)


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


class Report(Model):
    overall: Figures
    sets: dict[str, Figures]
    grading: Grading | None = Field(default=None, exclude_if=_is_none)


def analyse(runs: Sequence[Run], grades: "Grades | None" = None) -> Report:
    return Report(
        overall=_figures(runs, grades),
        sets={
            name: _figures([run for run in runs if run.set_name == name], grades)
            for name in sorted({run.set_name for run in runs})
        },
        grading=_grading(pair_up(runs), grades) if grades else None,
    )


def _figures(runs: Sequence[Run], grades: "Grades | None") -> Figures:
    pairs = pair_up(runs)
    paired = {arm: sum(len(pair[arm]) for pair in pairs) for arm in Arm}
    answered = {arm: sum(run.arm is arm and not run.failed for run in runs) for arm in Arm}
    failed_costs = {
        arm: [run.record.total_cost for run in runs if run.arm is arm and run.failed] for arm in Arm
    }
    values = {
        "question_count": len(pairs),
        "paired_runs": paired,
        "unpaired_runs": {arm: answered[arm] - paired[arm] for arm in Arm},
        "failed_runs": {arm: len(failed_costs[arm]) for arm in Arm},
        "failed_cost": {arm: math.fsum(failed_costs[arm]) for arm in Arm},
        **{measure: reduction(*_measured(pairs, measure)) for measure in MEASURES},
    }
    if grades and pairs:
        cost = _measured(pairs, "total_cost")
        good = _by_question(pairs, lambda run: grades.of(run).score >= GOOD)
        values |= {
            "quality": difference(*_by_question(pairs, lambda run: grades.of(run).score)),
            "good_percent": difference(*([100 * share for share in arm] for arm in good)),
            "cost_per_good_answer": reduction_per_unit(cost[0], good[0], cost[1], good[1]),
        }
    return Figures.model_validate(values)


def _measured(pairs: Sequence[Pair], measure: str) -> list[list[float]]:
    return _by_question(pairs, lambda run: run.record.of(measure))


def _by_question(pairs: Sequence[Pair], value: Callable[[Run], float]) -> list[list[float]]:
    """A list for each arm. Repeats are averaged, as they are not independent of one another."""
    return [[fmean(map(value, pair[arm])) for pair in pairs] for arm in Arm]


def _grading(pairs: Sequence[Pair], grades: "Grades") -> Grading:
    answers = [
        GradedAnswer(set=run.set_name, question=run.question, arm=arm, **dict(grades.of(run)))
        for pair in pairs
        for arm in Arm
        for run in pair[arm]
    ]
    return Grading(
        judge=grades.judge.name, model=grades.judge.model, usage=grades.usage, answers=answers
    )
