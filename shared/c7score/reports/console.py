"""Parts that the terminal reports share. Untrusted text is always a `Text`, never rich markup."""

from collections.abc import Sequence
from textwrap import wrap

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from c7score.baselines.gates import not_compared
from c7score.metrics.figures import band
from c7score.reports import guide, summary
from c7score.results import (
    CheckResult,
    Result,
    Skipped,
)
from c7score.text.escaping import one_line

TONE_COLOURS = {"good": "green", "fair": "yellow", "poor": "red", "unscored": "dim"}
LEVEL_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}


def say(console: Console, text: Text) -> None:
    console.print(text, soft_wrap=not console.is_terminal)


def show_steps(console: Console, steps: Sequence[tuple[str, str]]) -> None:
    for lead, command in steps:
        say(console, Text(one_line(lead), "yellow"))
        row(console, (guide.pasted(command), "bold"), cut=False)


def indented(console: Console, text: str) -> None:
    """Wrapped between words only, so that a long path stays whole."""
    lines = [one_line(text)]
    if console.is_terminal:
        width = max(console.width - 4, 20)
        lines = wrap(lines[0], width, break_long_words=False, break_on_hyphens=False)
    for line in lines:
        row(console, "  ", line, cut=False)


def show_skipped(skipped: Sequence[Skipped], console: Console) -> None:
    if skipped:
        heading(console, "Skipped")
    for each in skipped:
        row(console, one_line(summary.skipped_line(each)), cut=False)


def show_unchecked(result: Result | CheckResult, console: Console) -> None:
    if lines := summary.unchecked_lines(result):
        heading(console, "Unchecked blocks")
    for line in lines:
        row(console, one_line(line), cut=False)


def colour(score: float | None) -> str:
    return TONE_COLOURS[band(score)]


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
