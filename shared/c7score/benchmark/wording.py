"""The report's sentences and cells, which text, Markdown and HTML share."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from c7score.benchmark.analysis import GOOD, Figures, Report
from c7score.benchmark.estimates import (
    Difference,
    Reduction,
    could_be_noise,
    dollars,
    number,
    percent,
    points,
)
from c7score.benchmark.records import Arm
from c7score.benchmark.verdicts import TITLES, Verdict
from c7score.reports.summary import counted

TITLE = "Context7 against web search"
ARMS = tuple(TITLES.values())
_NONE = "n/a"

Formatter = Callable[[float], str]


@dataclass(frozen=True)
class Row:
    label: str
    values: tuple[float | None, float | None]
    shown: tuple[str, str]
    scale: float
    comparison: tuple[str, ...] = ()
    """The change and its interval, which only a paired figure has."""

    @property
    def cells(self) -> list[str]:
        return [self.label, *self.shown, *self.comparison]


@dataclass(frozen=True)
class Table:
    head: list[str]
    rows: list[Row]


@dataclass(frozen=True)
class Section:
    title: str
    verdict: Verdict | None
    basis: str
    tables: list[Table]


def sections(report: Report) -> list[Section]:
    """The overall verdict is at the top of the report, so no section repeats it."""
    several = len(report.sets) != 1
    overall = Section("Overall", None, _basis(report.overall), _tables(report.overall))
    sets = [
        Section(name, figures.verdict if several else None, _basis(figures), _tables(figures))
        for name, figures in report.sets.items()
    ]
    return [overall, *sets] if several else sets


def notes(report: Report) -> list[str]:
    sentences = [
        '"All runs" counts failed and unpaired runs too. The other figures are means over the '
        "questions that both arms answered, with repeats averaged first. A reduction is "
        "1 - Context7 / web search, so a negative one favours web search. Intervals are paired by "
        "question, and a gap whose interval spans 0 could be noise."
    ]
    if not (grading := report.grading):
        return [*sentences, "The answers' quality was not graded. Add --grade for that."]
    usage = grading.usage
    cost = f", about {dollars(usage.cost_usd)}" if usage.cost_usd else ""
    return [
        *sentences,
        f"{grading.note} A good answer scores {grading.good_from} or more. Only paired "
        "answers are graded, and the cost per good answer leaves out what other runs spent.",
        f"Graded by {grading.model} ({grading.judge}): {counted(usage.judge_calls, 'call')}{cost}, "
        f"{counted(usage.cached_verdicts, 'grade')} from the cache.",
    ]


def _basis(figures: Figures) -> str:
    def by_arm(counts: dict[Arm, int]) -> str:
        return f"{counts[Arm.CONTEXT7]:,} Context7, {counts[Arm.SEARCH]:,} web search"

    asked = counted(figures.asked_count, "question")
    text = f"The pairs are the {figures.question_count:,} of {asked} answered by both arms."
    if max(figures.paired_runs.values()) > figures.question_count:
        text += f" Runs counted: {by_arm(figures.paired_runs)}."
    if any(figures.failed_runs.values()):
        spent = " and ".join(map(dollars, figures.failed_cost.values()))
        text += f" Failed runs, left out: {by_arm(figures.failed_runs)} ({spent} spent)."
    if any(figures.unpaired_runs.values()):
        text += f" Unpaired runs, left out: {by_arm(figures.unpaired_runs)}."
    return text


def _tables(figures: Figures) -> list[Table]:
    return [_all_runs(figures), *(_paired(figures) if figures.question_count else ())]


def _all_runs(figures: Figures) -> Table:
    first, second = (figures.totals[arm] for arm in Arm)
    failures = Row(
        "Failed runs",
        (float(first.failure_rate), float(second.failure_rate)),
        (f"{first.failed:,} of {first.runs:,}", f"{second.failed:,} of {second.runs:,}"),
        1,
    )

    def spending(label: str, one: float | None, two: float | None, formatter: Formatter) -> Row:
        def shown(value: float | None, unpriced: int) -> str:
            return ("at least " if unpriced and value is not None else "") + _figure(
                value, formatter
            )

        cells = shown(one, first.unpriced), shown(two, second.unpriced)
        return Row(label, (one, two), cells, max(one or 0, two or 0) or 1)

    rows = [
        failures,
        spending("Total spend", first.spend, second.spend, partial(dollars, decimals=2)),
        spending("Spend per answer", first.spend_per_answer, second.spend_per_answer, dollars),
    ]
    return Table(["All runs", *ARMS], rows)


def _paired(figures: Figures) -> list[Table]:
    whole = partial(number, decimals=0)
    spending = (
        ("Cost", figures.total_cost, dollars),
        ("Cost per good answer", figures.cost_per_good_answer, dollars),
        ("Total tokens", figures.total_tokens, whole),
        ("Input tokens", figures.input_tokens, whole),
        ("Output tokens", figures.output_tokens, whole),
        ("Cache write tokens", figures.cache_creation_input_tokens, whole),
        ("Cache read tokens", figures.cache_read_input_tokens, whole),
        ("Tool calls", figures.tool_call_count, number),
    )
    grades = (
        ("Quality, out of 100", figures.quality, partial(number, thresholds=(0, GOOD, 100))),
        ("Good answers", figures.good_percent, percent),
    )
    parts = (
        ("Paired answers only", "Reduction", spending),
        ("Pairs, model-graded", "Difference", grades),
    )
    return [
        Table([title, *ARMS, change, "95% interval"], rows)
        for title, change, lines in parts
        if (rows := [_row(label, each, formatter) for label, each, formatter in lines if each])
    ]


def _row(label: str, estimate: Reduction | Difference, formatter: Formatter) -> Row:
    first, second = estimate.context7, estimate.search
    if isinstance(estimate, Reduction):
        change, unit, scale = estimate.reduction_percent, percent, max(first or 0, second or 0)
    else:
        change, unit, scale = estimate.difference, points, 100
    interval = " to ".join(map(unit, estimate.interval or ())) or _NONE
    if change and could_be_noise(estimate):
        interval += " (spans 0)"
    shown = _figure(first, formatter), _figure(second, formatter)
    return Row(label, (first, second), shown, scale or 1, (_figure(change, unit), interval))


def _figure(value: float | None, formatter: Formatter) -> str:
    return _NONE if value is None else formatter(value)
