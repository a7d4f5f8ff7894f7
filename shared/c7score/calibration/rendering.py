"""A calibration as text."""

from collections.abc import Sequence
from pathlib import PurePath

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from c7score.calibration.analysis import Band, Calibration, Rater
from c7score.calibration.answers import DocsCalibration, Figures
from c7score.calibration.statistics import Estimate
from c7score.reports.console import heading, paragraph
from c7score.reports.summary import counted
from c7score.results import ANSWERED
from c7score.text.escaping import one_line

_HEADS = ("", "pairs", "Spearman (95%)", "AUC (95%)")
_DOCS_HEADS = ("", "AUC", "accuracy", "search found it")
_LISTED = 10


def show(report: Calibration | DocsCalibration, console: Console) -> None:
    if isinstance(report, DocsCalibration):
        _show_docs(report, console)
    else:
        _show_pairs(report, console)


def _show_docs(report: DocsCalibration, console: Console) -> None:
    part = "" if report.part == "all" else f" of the {report.part} part"
    queries = "with" if report.saved_queries else "without"
    title = (
        f"{counted(report.total.questions, 'question')}{part}, by the {report.judge} judge "
        f"({report.model}), {queries} saved queries"
    )
    paragraph(console, title, 0, "bold")

    heading(console, "Agreement with the labels")
    rows = [*report.docsets, report.total] if report.docsets[1:] else report.docsets
    _table(console, _DOCS_HEADS, [_docs_row(each) for each in rows])

    wrong = [each for each in report.outcomes if not each.is_right]
    if wrong:
        heading(console, "Disagreements")
    for each in wrong[:_LISTED]:
        label = "answered" if each.answered else "unanswered"
        missed = ", and search missed the section" if each.found is False else ""
        paragraph(console, each.question, 2)
        paragraph(console, f"{each.status} ({each.score:.0f}); labelled {label}{missed}", 4, "dim")
    if wrong[_LISTED:]:
        paragraph(console, f"{len(wrong) - _LISTED:,} more are in --format json.", 2, "dim")

    console.print()
    note = (
        "Brackets hold 95% intervals. Search is measured on the "
        f"{counted(report.total.located, 'answered question')} whose label says where."
    )
    if any(each.status == "estimated" for each in report.outcomes):
        note += f" An estimate of {ANSWERED:g} or more counts as answered."
    paragraph(console, note, 0, "dim")


def _docs_row(figures: Figures) -> tuple[str, ...]:
    estimates = (figures.auc, figures.accuracy, figures.found)
    return PurePath(figures.docs).name or figures.docs, *(_figure(each, 2) for each in estimates)


def _show_pairs(report: Calibration, console: Console) -> None:
    part = "" if report.part == "all" else f", {report.part} part"
    console.print(Text(one_line(f"{report.labels}{part}"), "bold"), soft_wrap=True)
    judge = f"the {report.judge} judge ({report.model})"
    paragraph(console, f"{report.pairs:,} pairs on {report.questions:,} questions, by {judge}", 0)

    heading(console, "Agreement with the labels")
    _table(console, _HEADS, [_row(rater) for rater in report.raters])
    if report.languages:
        heading(console, "By language")
        rows = [_row(rater, each.language) for each in report.languages for rater in each.raters]
        _table(console, _HEADS, rows)

    heading(console, "What a score means")
    _table(console, ("score", "pairs", "mean label"), [_band(band) for band in report.bands])

    low, high = report.label_range
    console.print()
    note = (
        f"Labels run from {low:g} to {high:g}. For AUC, a label above {report.good_above:g} is a "
        f"good answer. Intervals come from {report.resamples:,} resamples of the questions."
    )
    paragraph(console, note, 0, "dim")


def _row(rater: Rater, language: str = "") -> tuple[str, ...]:
    name = {"judge": "{} judge", "recorded": "{} (recorded)"}.get(rater.kind, "{}")
    name = (f"{language}: " if language else "") + name.format(rater.name)
    return name, f"{rater.pairs:,}", _figure(rater.spearman), _figure(rater.auc)


def _band(band: Band) -> tuple[str, ...]:
    mean = "-" if band.mean_label is None else f"{band.mean_label:.2f}"
    return f"{band.low} to {band.high}", f"{band.pairs:,}", mean


def _figure(estimate: Estimate | None, digits: int = 3) -> str:
    if estimate is None:
        return "undefined"
    if estimate.interval is None:
        return f"{estimate.value:.{digits}f} (too few)"
    low, high = estimate.interval
    return f"{estimate.value:.{digits}f} ({low:.2f}, {high:.2f})"


def _table(console: Console, heads: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    table = Table(box=None, header_style="dim", pad_edge=False)
    table.add_column(heads[0], overflow="fold")
    for head in heads[1:]:
        table.add_column(head, justify="right", no_wrap=True)
    for row in rows:
        table.add_row(*(Text(one_line(cell)) for cell in row))
    console.print(Padding(table, (0, 0, 0, 2), expand=False))
