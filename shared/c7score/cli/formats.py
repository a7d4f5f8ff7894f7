"""The table of report formats. The choices of `--format` and `--also` come from it."""

from enum import StrEnum
from pathlib import Path
from typing import Any

import typer

from c7score.errors import InputError

_JSON = "reports.json_report:render"
# By report and format, the function that renders it. It is imported only when it is used.
# It takes the record and, by name, any options that it needs. It returns the text, whole or in
# pieces, or else it takes a `console` and prints to that.
RENDERERS = {
    "score": {
        "text": "reports.terminal:show",
        "json": "reports.json_report:render_result",
        "html": "reports.html:render",
        "sarif": "reports.sarif:render",
        "junit": "reports.junit:render",
        "markdown": "reports.markdown:render",
        "github": "reports.github:render",
    },
    "compare": {
        "text": "reports.differences:show_comparison",
        "json": _JSON,
        "html": "reports.html:render_comparison",
        "markdown": "reports.markdown:render_comparison",
    },
    "diff": {
        "text": "reports.differences:show_diff",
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


def _choices(report: str) -> Any:
    """Typer takes a flag's choices from an enum. To the commands, its members are strings."""
    return StrEnum("Format", list(RENDERERS[report]))


Score: Any = _choices("score")
Compare: Any = _choices("compare")
Diff: Any = _choices("diff")
Benchmark: Any = _choices("benchmark")
QA: Any = _choices("qa")
Calibrate: Any = _choices("calibrate")
Service: Any = _choices("service")
FLAG = typer.Option("--format", help="The report's format.")


def parse_also(text: str) -> tuple[str, Path]:
    name, _, file = text.partition("=")
    if name not in RENDERERS["score"] or not file:
        names = ", ".join(RENDERERS["score"])
        raise InputError(f"--also takes FORMAT=FILE, where FORMAT is one of {names}.")
    return name, Path(file)
