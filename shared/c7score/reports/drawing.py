"""Building blocks of text reports. Untrusted text is always a `Text`, never rich markup."""

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from c7score.metrics.diffs import not_compared
from c7score.reports import summary
from c7score.results import ANSWERED, Result
from c7score.text.escaping import one_line


def colour(score: float | None) -> str:
    if score is None:
        return "dim"
    return "green" if score >= summary.GOOD else "yellow" if score >= ANSWERED else "red"


def figure(score: float | None, width: int = 0) -> Text:
    return Text(summary.figure(score).rjust(width), f"bold {colour(score)}")


def heading(console: Console, text: str) -> None:
    console.print()
    console.print(Text(text, "bold"))


def row(console: Console, *parts: str | Text | tuple[str, str], cut: bool = True) -> None:
    """One line, cut to a terminal's width. A file or a pipe gets all of it."""
    line = Text.assemble("  ", *parts)
    if cut and console.is_terminal:
        console.print(line, no_wrap=True, overflow="ellipsis")
    else:
        console.print(line, soft_wrap=True)


def paragraph(console: Console, text: str, indent: int, style: str = "") -> None:
    console.print(Padding(Text(one_line(text), style), (0, 0, 0, indent), expand=False))


def notes(console: Console, *results: Result) -> None:
    console.print()
    for note in summary.notes(*results):
        style = "yellow" if note in not_compared(results[0]) else "dim"
        console.print(Text(one_line(note), style), soft_wrap=not console.is_terminal)
