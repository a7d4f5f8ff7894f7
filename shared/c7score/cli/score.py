"""`c7score score`."""

import logging
import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from c7score.results import Result


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


def score(
    source: Annotated[
        str, typer.Argument(metavar="SOURCE", help="A file of snippets, or - for standard input.")
    ],
    questions: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Numbered, bulleted, one a line, or JSON."),
    ] = None,
    judge: Annotated[str | None, typer.Option(metavar="NAME", help="embedded.")] = None,
    weights: Annotated[
        str | None,
        typer.Option(metavar="LIST", help="All five, summing to 1: question=0.8,llm=0.05,..."),
    ] = None,
    format_: Annotated[Format, typer.Option("--format", help="The report's form.")] = Format.TEXT,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the report to this file.")
    ] = None,
    details: Annotated[
        bool, typer.Option("--details", help="List every question and finding.")
    ] = False,
    no_cache: Annotated[
        bool, typer.Option("--no-cache", help="Neither use nor keep verdicts.")
    ] = False,
) -> None:
    """Score a library's snippets, and show what to fix."""
    from c7score.cli.display import check_output, progress_display
    from c7score.judges.factory import local_cache, open_judge
    from c7score.options import Options, Weights
    from c7score.pipeline import score_library
    from c7score.questions import read_questions
    from c7score.settings import Settings
    from c7score.sources import files

    flags = {
        "judge": judge,
        "weights": None if weights is None else Weights.from_text(weights),
        "cache": False if no_cache else None,
    }
    settings = Settings.load()
    given = {name: value for name, value in flags.items() if value is not None}
    options = settings.options(Options.parse(given, "options"))
    questions = questions or settings.questions
    check_output(output, source, questions)
    asked = read_questions(files.load(questions), files.shown(questions)) if questions else []
    with progress_display() as progress:
        if source == "-":
            data = files.load_stream(sys.stdin.buffer, "standard input")
            library = files.read_bytes(data, name="standard input", path="standard input")
        else:
            library = files.read_file(Path(source))
        chosen = open_judge(settings, options, local_cache(settings))
        result = score_library(library, asked, chosen, options, progress)
    for warning in result.warnings:
        logging.getLogger("c7score").warning("%s", warning)
    _report(result, format_, output, details)


def _report(result: "Result", format_: Format, output: Path | None, details: bool) -> None:
    from c7score.cli.display import deliver

    if format_ is Format.JSON:
        deliver(result.model_dump_json(indent=2) + "\n", output)
        return
    from rich.console import Console

    from c7score.reports.terminal import show

    console = Console() if output is None else Console(force_terminal=False, width=100)
    with console.capture() as captured:
        show(result, console, details=details)
    deliver("".join(line.rstrip(" ") + "\n" for line in captured.get().splitlines()), output)
