"""Decide which arm won. The pairs exclude failed runs, so a win must also hold over all runs."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from c7score.benchmark.estimates import (
    Difference,
    Reduction,
    could_be_noise,
    dollars,
    number,
    percent,
)
from c7score.benchmark.records import Arm
from c7score.model import Model
from c7score.reports.summary import counted

NAMES = {Arm.CONTEXT7: "Context7", Arm.SEARCH: "web search"}
TITLES = {Arm.CONTEXT7: "Context7", Arm.SEARCH: "Web search"}
_OTHER = {Arm.CONTEXT7: Arm.SEARCH, Arm.SEARCH: Arm.CONTEXT7}
_FEWEST_PAIRS = 5
_TOLERATED_FAILURES = Fraction(1, 20)

Outcome = Literal["context7", "search", "mixed", "too-close", "too-few", "no-cost"]


class Totals(Model):
    """All of one arm's runs, failed and unpaired ones too."""

    runs: int
    failed: int
    spend: float
    unpriced: int

    @property
    def failure_rate(self) -> Fraction:
        return Fraction(self.failed, self.runs or 1)

    @property
    def spend_per_run(self) -> float:
        return self.spend / (self.runs or 1)

    @property
    def spend_per_answer(self) -> float | None:
        return self.spend / (self.runs - self.failed) if self.runs > self.failed else None


class Verdict(Model):
    outcome: Outcome
    headline: str
    details: list[str]


@dataclass(frozen=True)
class Evidence:
    totals: Mapping[Arm, Totals]
    asked: int
    pairs: int
    cost: Reduction
    quality: Difference | None

    @property
    def too_few(self) -> bool:
        return self.pairs < _FEWEST_PAIRS or 2 * self.pairs < self.asked

    @property
    def unreliable(self) -> Arm | None:
        """The arm that failed clearly more often."""
        gap = self.totals[Arm.CONTEXT7].failure_rate - self.totals[Arm.SEARCH].failure_rate
        return _ahead(float(gap)) if abs(gap) > _TOLERATED_FAILURES else None


def decide(evidence: Evidence) -> Verdict:
    outcome, headline = _outcome(evidence)
    details = [_arm_totals(arm, evidence.totals[arm]) for arm in Arm]
    if len({each.runs for each in evidence.totals.values()}) > 1:
        details.append("The arms have different numbers of runs, so their totals do not compare.")
    if evidence.cost.reduction_percent is not None:
        details.append(_paired_cost(evidence, evidence.cost.reduction_percent, outcome))
    if evidence.quality:
        details.append(_paired_quality(evidence, evidence.quality))
    return Verdict(outcome=outcome, headline=headline, details=details)


def _ahead(gap: float) -> Arm:
    return Arm.CONTEXT7 if gap > 0 else Arm.SEARCH


def _outcome(evidence: Evidence) -> tuple[Outcome, str]:
    cost, unreliable = evidence.cost, evidence.unreliable
    if not evidence.pairs:
        return "too-few", "No verdict. No question was answered by both arms."
    saved = cost.reduction_percent
    cheaper = _ahead(saved) if saved else None
    clear = cost.interval is not None and not could_be_noise(cost) and not evidence.too_few
    # An arm that fails more often is reported even if neither arm is clearly cheaper.
    suspect = cheaper if clear else unreliable
    if suspect and (objections := _objections(evidence, suspect)):
        return "mixed", f"No winner: {NAMES[suspect]} {' and '.join(objections)}."
    if cheaper and clear:
        fails_more = (
            evidence.totals[cheaper].failure_rate > evidence.totals[_OTHER[cheaper]].failure_rate
        )
        caveat = ", though it failed slightly more often" if fails_more else ""
        return cheaper.value, f"{TITLES[cheaper]} is cheaper{caveat}."
    if evidence.too_few:
        need = f"at least {_FEWEST_PAIRS}" if evidence.pairs < _FEWEST_PAIRS else "at least half"
        return "too-few", (
            f"Too few pairs to call: both arms answered {evidence.pairs:,} of "
            f"{counted(evidence.asked, 'question')}, and a verdict needs {need}."
        )
    if cost.interval is None:
        return "no-cost", "No verdict: an arm recorded no cost for its paired answers."
    low, high = map(percent, cost.interval)
    return "too-close", (
        f"Too close to call on cost: the 95% interval for Context7's saving, {low} to {high}, "
        "includes zero."
    )


def _objections(evidence: Evidence, arm: Arm) -> list[str]:
    """Reasons not to call this arm the winner."""
    own, other = evidence.totals[arm], evidence.totals[_OTHER[arm]]
    found = []
    if evidence.unreliable is arm:
        found.append(
            f"failed more often ({own.failed:,} of {counted(own.runs, 'run')}, against "
            f"{other.failed:,} of {other.runs:,})"
        )
    if own.spend_per_run > other.spend_per_run > 0:
        times = number(own.spend_per_run / other.spend_per_run, thresholds=(1,))
        found.append(
            f"spent {times} times as much {'in all' if own.runs == other.runs else 'per run'}"
        )
    elif (own.spend_per_answer or 0) > (other.spend_per_answer or 0) > 0:
        found.append("spent more for each answer once all runs are counted")
    if own.unpriced > other.unpriced:
        found.append(f"has {counted(own.unpriced, 'run')} of unknown cost")
    quality = evidence.quality
    grades_differ = quality and quality.interval and not could_be_noise(quality)
    if quality and grades_differ and not evidence.too_few and _ahead(quality.difference) is not arm:
        found.append("gave answers that a model graded lower")
    return found


def _arm_totals(arm: Arm, totals: Totals) -> str:
    if not totals.runs:
        return f"{TITLES[arm]} has no runs."
    spent = f"{dollars(totals.spend, 2)} in all"
    if totals.unpriced:
        spent = f"at least {spent} ({counted(totals.unpriced, 'run')} reported no cost)"
    return (
        f"{TITLES[arm]} failed {totals.failed:,} of {counted(totals.runs, 'run')} "
        f"and spent {spent}."
    )


def _over_questions(evidence: Evidence) -> str:
    questions = counted(evidence.asked, "question")
    if evidence.pairs == evidence.asked:
        return f"Over {questions}"
    return f"Over only the {evidence.pairs:,} of {questions} that both arms answered"


def _paired_cost(evidence: Evidence, saved: float, outcome: Outcome) -> str:
    if not saved:
        return f"{_over_questions(evidence)}, the arms cost the same."
    gap = f"{percent(abs(saved))} {'less' if saved > 0 else 'more'}"
    ending = _confidence(evidence, evidence.cost)
    contradicted = outcome == "mixed" and _objections(evidence, _ahead(saved))
    if contradicted and not could_be_noise(evidence.cost):
        ending = "which is no win, for the reason above"
    return f"{_over_questions(evidence)}, Context7 cost {gap} than web search, {ending}."


def _paired_quality(evidence: Evidence, quality: Difference) -> str:
    lead = quality.difference
    if number(lead) == number(0):
        return f"{_over_questions(evidence)}, a model graded the arms' answers the same on average."
    gap = f"{number(abs(lead))} points {'higher' if lead > 0 else 'lower'}"
    ending = _confidence(evidence, quality)
    if evidence.unreliable is _ahead(lead):
        ending = f"but {NAMES[_ahead(lead)]} failed more often, and failures get no grade"
    return f"{_over_questions(evidence)}, a model graded Context7's answers {gap}, {ending}."


def _confidence(evidence: Evidence, estimate: Reduction | Difference) -> str:
    if estimate.interval is None:
        return "with too little data for an interval"
    if could_be_noise(estimate):
        return "which could be noise"
    return (
        "from too few pairs to trust" if evidence.too_few else "a gap beyond noise at the 95% level"
    )
