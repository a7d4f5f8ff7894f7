"""The table of report formats, the choices of `--format` and `--also`, and writing a report."""

import sys
from collections.abc import Iterable
from enum import StrEnum
from inspect import signature
from pathlib import Path
from pkgutil import resolve_name
from typing import Annotated, Any

import typer

from c7score.cli.outputs import check_outputs
from c7score.errors import InputError
from c7score.runtime.atomic import write_atomically
from c7score.text.escaping import escape_ci_commands
from c7score.text.own_files import MARKDOWN_MARK

_JSON = "reports.json_report:render"
# By report and format, the function that renders it. It is imported only when it is used.
# It takes the record and, by name, any options that it needs. It returns the text, whole or in
# pieces, or else it takes a `console` and prints to that.
RENDERERS = {
    "score": {
        "text": "reports.terminal:show",
        "json": _JSON,
        "html": "reports.html:render",
        "sarif": "reports.sarif:render",
        "junit": "reports.junit:render",
        "markdown": "reports.markdown:render",
        "github": "reports.github:render",
    },
    "check": {
        "text": "reports.check_terminal:show",
        "json": _JSON,
        "html": "reports.html:render_check",
        "sarif": "reports.sarif:render_check",
        "junit": "reports.junit:render_check",
        "markdown": "reports.markdown:render_check",
        "github": "reports.github:render_check",
    },
    "compare": {
        "text": "reports.comparison_terminal:show_comparison",
        "json": _JSON,
        "html": "reports.html:render_comparison",
        "markdown": "reports.markdown:render_comparison",
    },
    "diff": {
        "text": "reports.comparison_terminal:show_diff",
        "json": _JSON,
        "markdown": "reports.markdown:render_diff",
    },
    "benchmark": {
        "text": "benchmark.rendering:show",
        "json": _JSON,
        "html": "benchmark.rendering:as_html",
        "markdown": "benchmark.rendering:as_markdown",
    },
    "qa": {"text": "reports.classic:render_answer", "json": _JSON},
    "calibrate": {"text": "calibration.rendering:show", "json": _JSON},
    "service": {"text": "cli.stack:render_lines", "json": "cli.stack:render_json"},
}


def _flag(report: str) -> Any:
    """Typer takes a flag's choices from an enum. To the commands, its members are strings."""
    flag = typer.Option("--format", help="The report's format.")
    return Annotated[StrEnum("Format", list(RENDERERS[report])), flag]


Score: Any = _flag("score")
Check: Any = _flag("check")
Compare: Any = _flag("compare")
Diff: Any = _flag("diff")
Benchmark: Any = _flag("benchmark")
QA: Any = _flag("qa")
Calibrate: Any = _flag("calibrate")
Service: Any = _flag("service")


def parse_also(text: str) -> tuple[str, Path]:
    name, _, file = text.partition("=")
    if name not in RENDERERS["score"] or not file:
        names = ", ".join(RENDERERS["score"])
        raise InputError(f"--also takes FORMAT=FILE, where FORMAT is one of {names}.")
    return name, Path(file)


def check_output(output: Path | None, *inputs: Path | str | None) -> None:
    """Reject an unusable output path before the work is done and paid for."""
    check_outputs([output], *inputs)


def write_report(
    report: str, format_: str, record: object, output: Path | None = None, **options: object
) -> None:
    """The renderer gets only those `options` that it has a parameter for."""
    render = resolve_name(f"c7score.{RENDERERS[report][format_]}")
    parameters = signature(render).parameters
    options = {name: value for name, value in options.items() if name in parameters}
    if "console" not in parameters:
        text = render(record, **options)
        if format_ == "markdown":
            # Under the title. HTML has its mark in base.html, and the rest are known by shape.
            text = text.replace("\n", f"\n{MARKDOWN_MARK}\n", 1)
        write_output(text, output)
        return
    from rich.console import Console

    # In colour only if it is going to a terminal.
    console = Console() if output is None else Console(force_terminal=False, width=100)
    with console.capture() as captured:
        render(record, console=console, **options)
    lines = captured.get().splitlines()
    write_output(escape_ci_commands("".join(line.rstrip(" ") + "\n" for line in lines)), output)


def write_output(text: str | Iterable[str], output: Path | None = None) -> None:
    sys.stdout.flush()
    if output is not None:
        write_atomically(output, text)
        return
    # As bytes: reports are UTF-8 whatever the locale is.
    for piece in [text] if isinstance(text, str) else text:
        sys.stdout.buffer.write(piece.encode())
    sys.stdout.buffer.flush()
