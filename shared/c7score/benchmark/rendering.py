"""The benchmark's report for a terminal, as Markdown and as a page."""

from rich.console import Console
from rich.table import Table
from rich.text import Text

from c7score.benchmark import wording
from c7score.benchmark.analysis import Report
from c7score.benchmark.verdicts import Verdict
from c7score.reports import markdown
from c7score.reports.console import heading, paragraph
from c7score.reports.html import page
from c7score.text.escaping import one_line


def show(report: Report, console: Console) -> None:
    console.print(Text(wording.TITLE, "bold"))
    _show_verdict(report.overall.verdict, console)
    for section in wording.sections(report):
        heading(console, one_line(section.title))
        if section.verdict:
            _show_verdict(section.verdict, console)
        paragraph(console, section.basis, 0, "dim")
        console.print(_grid(section))
    console.print()
    for note in wording.notes(report):
        paragraph(console, note, 0, "dim")


def as_markdown(report: Report) -> str:
    parts = [f"## {wording.TITLE}", _verdict_as_markdown(report.overall.verdict)]
    for section in wording.sections(report):
        parts.append(f"### {markdown.escaped(section.title)}")
        if section.verdict:
            parts.append(_verdict_as_markdown(section.verdict))
        parts.append(markdown.escaped(section.basis, None))
        parts += (
            markdown.table(each.head, [list(map(markdown.escaped, row.cells)) for row in each.rows])
            for each in section.tables
        )
    parts += (markdown.escaped(note, None) for note in wording.notes(report))
    return "\n\n".join(parts) + "\n"


def as_html(report: Report) -> str:
    return page("benchmark.html", report=report, wording=wording)


def _show_verdict(verdict: Verdict, console: Console) -> None:
    paragraph(console, verdict.headline, 0, "bold")
    for detail in verdict.details:
        paragraph(console, detail, 2)


def _verdict_as_markdown(verdict: Verdict) -> str:
    details = "\n".join(f"- {markdown.escaped(each, None)}" for each in verdict.details)
    return f"**{markdown.escaped(verdict.headline, None)}**\n\n{details}"


def _grid(section: wording.Section) -> Table:
    """One grid for all the tables, so that their columns line up."""
    grid = Table.grid(padding=(0, 0, 0, 2), pad_edge=True)
    grid.add_column(overflow="fold")
    for _ in section.tables[-1].head[1:]:
        grid.add_column(justify="right", overflow="fold")
    for table in section.tables:
        grid.add_row()
        grid.add_row(*map(Text, table.head), style="bold")
        for row in table.rows:
            grid.add_row(*map(Text, row.cells))
    return grid
