"""The benchmark's report for a terminal, as Markdown and as a page."""

from rich.console import Console
from rich.table import Table
from rich.text import Text

from c7score.benchmark import wording
from c7score.benchmark.analysis import Report
from c7score.reports import markdown, terminal
from c7score.text.escaping import one_line


def show(report: Report, console: Console) -> None:
    console.print(Text(wording.TITLE, "bold"))
    for verdict in wording.verdicts(report):
        terminal.paragraph(console, verdict, 0)
    for section in wording.sections(report):
        terminal.heading(console, one_line(section.title))
        terminal.paragraph(console, section.basis, 0, "dim")
        if section.tables:
            console.print(_grid(section))
    console.print()
    for note in wording.notes(report):
        terminal.paragraph(console, note, 0, "dim")


def as_markdown(report: Report) -> str:
    parts = [f"## {wording.TITLE}", *(f"**{each}**" for each in wording.verdicts(report))]
    for section in wording.sections(report):
        parts += [f"### {markdown.escaped(section.title)}", markdown.escaped(section.basis, None)]
        parts += (
            markdown.table(each.head, [list(map(markdown.escaped, row.cells)) for row in each.rows])
            for each in section.tables
        )
    parts += (markdown.escaped(note, None) for note in wording.notes(report))
    return "\n\n".join(parts) + "\n"


def as_html(report: Report) -> str:
    from c7score.reports.html import page

    return page("benchmark.html", report=report, wording=wording)


def _grid(section: wording.Section) -> Table:
    """One grid for all the tables, so that their columns line up."""
    grid = Table.grid(padding=(0, 0, 0, 2), pad_edge=True)
    grid.add_column(overflow="fold")
    for _ in section.tables[0].head[1:]:
        grid.add_column(justify="right", overflow="fold")
    for table in section.tables:
        grid.add_row()
        grid.add_row(*map(Text, table.head), style="bold")
        for row in table.rows:
            grid.add_row(*map(Text, row.cells))
    return grid
