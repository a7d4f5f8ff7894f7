"""The report's sentences and cells, which text, Markdown and HTML share."""

from dataclasses import dataclass

from c7score.benchmark.analysis import Figures, Report
from c7score.benchmark.estimates import Difference, Reduction
from c7score.benchmark.records import Arm
from c7score.reports.summary import counted

TITLE = "Context7 against web search"
ARMS = ("Context7", "Web search")
_NONE = "n/a"
_DOLLARS, _WHOLE, _TENTHS = "${:,.4f}", "{:,.0f}", "{:,.1f}"


@dataclass(frozen=True)
class Row:
    label: str
    values: tuple[float | None, float | None]
    shown: tuple[str, str]
    change: str
    interval: str
    scale: float

    @property
    def cells(self) -> list[str]:
        return [self.label, *self.shown, self.change, self.interval]


@dataclass(frozen=True)
class Table:
    head: list[str]
    rows: list[Row]


@dataclass(frozen=True)
class Section:
    title: str
    basis: str
    tables: list[Table]


def sections(report: Report) -> list[Section]:
    """A single set needs no overall section."""
    overall = [] if len(report.sets) == 1 else [("Overall", report.overall)]
    return [
        Section(title, _basis(figures), _tables(figures))
        for title, figures in (*overall, *report.sets.items())
    ]


def verdicts(report: Report) -> list[str]:
    overall = report.overall
    if not overall.question_count:
        return ["No question was answered by both arms, so there is nothing to compare yet."]
    sentences, cost, quality = [], overall.total_cost, overall.quality
    if (saved := cost.reduction_percent) is not None:
        gap = f"{abs(saved):.1f}% {'less' if saved >= 0 else 'more'}"
        sentences.append(f"Context7 cost {gap} than web search{_significance(cost)}.")
    if quality:
        lead = quality.difference
        gap = f"{abs(lead):.1f} points {'higher' if lead >= 0 else 'lower'}"
        sentences.append(f"A model graded Context7's answers {gap}{_significance(quality)}.")
    return sentences


def notes(report: Report) -> list[str]:
    sentences = [
        "Figures are means over the questions that both arms answered, with repeats averaged "
        "first. A reduction is 1 - Context7 / web search, so a negative one favours web search. "
        "Intervals are paired by question."
    ]
    if not (grading := report.grading):
        return [*sentences, "The answers' quality was not graded. Add --grade for that."]
    usage = grading.usage
    cost = f", about ${usage.cost_usd:.4f}" if usage.cost_usd else ""
    return [
        *sentences,
        f"{grading.note} A good answer scores {grading.good_from} or more.",
        f"Graded by {grading.model} ({grading.judge}): {counted(usage.judge_calls, 'call')}{cost}, "
        f"{counted(usage.cached_verdicts, 'grade')} from the cache.",
    ]


def _significance(estimate: Reduction | Difference) -> str:
    if estimate.interval is None:
        return ", with too little data for an interval"
    low, high = estimate.interval
    return ", which could be noise" if low <= 0 <= high else ", a gap beyond noise at the 95% level"


def _basis(figures: Figures) -> str:
    def by_arm(counts: dict[Arm, int]) -> str:
        return f"{counts[Arm.CONTEXT7]:,} Context7, {counts[Arm.SEARCH]:,} web search"

    text = f"{counted(figures.question_count, 'question')} answered by both arms."
    if max(figures.paired_runs.values()) > figures.question_count:
        text += f" Runs counted: {by_arm(figures.paired_runs)}."
    if any(figures.failed_runs.values()):
        spent = " and ".join(map(_DOLLARS.format, figures.failed_cost.values()))
        text += f" Failed runs, left out: {by_arm(figures.failed_runs)} ({spent} spent)."
    if any(figures.unpaired_runs.values()):
        text += f" Unpaired runs, left out: {by_arm(figures.unpaired_runs)}."
    return text


def _tables(figures: Figures) -> list[Table]:
    if not figures.question_count:
        return []
    spending = (
        ("Cost", figures.total_cost, _DOLLARS),
        ("Cost per good answer", figures.cost_per_good_answer, _DOLLARS),
        ("Total tokens", figures.total_tokens, _WHOLE),
        ("Input tokens", figures.input_tokens, _WHOLE),
        ("Output tokens", figures.output_tokens, _WHOLE),
        ("Cache write tokens", figures.cache_creation_input_tokens, _WHOLE),
        ("Cache read tokens", figures.cache_read_input_tokens, _WHOLE),
        ("Tool calls", figures.tool_call_count, _TENTHS),
    )
    grades = (
        ("Quality, out of 100", figures.quality, _TENTHS),
        ("Good answers", figures.good_percent, _TENTHS + "%"),
    )
    parts = (("Measure", "Reduction", spending), ("Graded by a model", "Difference", grades))
    return [
        Table([title, *ARMS, change, "95% interval"], rows)
        for title, change, lines in parts
        if (rows := [_row(label, each, form) for label, each, form in lines if each])
    ]


def _row(label: str, estimate: Reduction | Difference, form: str) -> Row:
    first, second = estimate.context7, estimate.search
    if isinstance(estimate, Reduction):
        change, unit, scale = estimate.reduction_percent, "{:z,.1f}%", max(first or 0, second or 0)
    else:
        change, unit, scale = estimate.difference, "{:+z.1f}", 100
    return Row(
        label,
        (first, second),
        (_figure(first, form), _figure(second, form)),
        _figure(change, unit),
        " to ".join(map(unit.format, estimate.interval or ())) or _NONE,
        scale or 1,
    )


def _figure(value: float | None, form: str) -> str:
    return _NONE if value is None else form.format(value)
