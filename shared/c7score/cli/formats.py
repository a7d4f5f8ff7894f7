"""The `--format` flags, and the report that each value stands for."""

from collections.abc import Iterator
from enum import StrEnum
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from c7score.errors import InputError

if TYPE_CHECKING:
    from rich.console import Console

    from c7score.metrics.diffs import Diff, Gate
    from c7score.results import Comparison, Result


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


class DiffFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    MARKDOWN = "markdown"


class PageFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    HTML = "html"
    MARKDOWN = "markdown"


class ScoreFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    HTML = "html"
    SARIF = "sarif"
    JUNIT = "junit"
    MARKDOWN = "markdown"
    GITHUB = "github"


FLAG = typer.Option("--format", help="The report's form.")
FormatFlag = Annotated[Format, FLAG]


def further_report(text: str) -> tuple[ScoreFormat, Path]:
    name, _, file = text.partition("=")
    if name not in list(ScoreFormat) or not file:
        raise InputError(
            f"--also takes FORMAT=FILE, where FORMAT is one of {', '.join(ScoreFormat)}."
        )
    return ScoreFormat(name), Path(file)


def result_report(
    result: "Result", gate: "Gate | None", format_: ScoreFormat, output: Path | None, details: bool
) -> str | Iterator[str]:
    from c7score.cli.display import drawn, json_pieces

    def draw(console: "Console") -> None:
        from c7score.reports import differences, terminal

        terminal.show(result, console, details=details)
        if gate and gate.diff:
            console.print()
            differences.show_diff(gate.diff, console)

    if format_ is ScoreFormat.TEXT:
        return drawn(draw, output)
    if format_ is ScoreFormat.JSON:
        return json_pieces(result)
    render = import_module(f"c7score.reports.{format_}").render
    report: str = render(result) if format_ is ScoreFormat.HTML else render(result, gate)
    return report


def comparison_report(comparison: "Comparison", format_: PageFormat, output: Path | None) -> str:
    from c7score.cli.display import as_json, drawn
    from c7score.reports.differences import show_comparison

    if format_ is PageFormat.TEXT:
        return drawn(lambda console: show_comparison(comparison, console), output)
    if format_ is PageFormat.JSON:
        return as_json(comparison)
    report: str = import_module(f"c7score.reports.{format_}").render_comparison(comparison)
    return report


def diff_report(diff: "Diff", format_: DiffFormat, output: Path | None) -> str:
    from c7score.cli.display import as_json, drawn
    from c7score.reports.differences import show_diff
    from c7score.reports.markdown import render_diff

    if format_ is DiffFormat.TEXT:
        return drawn(lambda console: show_diff(diff, console), output)
    return as_json(diff) if format_ is DiffFormat.JSON else render_diff(diff)
