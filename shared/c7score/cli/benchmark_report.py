"""`c7score benchmark report`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from c7score.cli import flags
from c7score.cli.formats import FLAG, PageFormat
from c7score.errors import InputError

if TYPE_CHECKING:
    from c7score.benchmark.analysis import Report


def report(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="The results folder, or the folder that holds it.")
    ],
    format_: Annotated[PageFormat, FLAG] = PageFormat.TEXT,
    output: flags.Output = None,
    grade: Annotated[
        bool,
        typer.Option("--grade", help="Have a hosted model rate the answers, blind to the arm."),
    ] = False,
    judge: Annotated[
        str | None, typer.Option(metavar="NAME", help="Who grades: gemini or openai.")
    ] = None,
    model: flags.Model = None,
    no_cache: flags.NoCache = False,
) -> None:
    """Compare the two arms over the questions that both answered, with 95% intervals."""
    from c7score.benchmark.analysis import analyse
    from c7score.benchmark.pairing import read_runs, result_files
    from c7score.cli.display import check_output, deliver, progress_display

    if (judge or model) and not grade:
        raise InputError("--judge and --model choose who grades the answers. Add --grade.")
    files = result_files(folder)
    check_output(output, *files)
    runs, grades = read_runs(files), None
    if grade:
        from c7score.benchmark.grading import grade_runs, open_grader
        from c7score.settings import Settings

        settings = Settings.load()
        options = settings.options(flags.chosen(no_cache=no_cache, judge=judge, model=model))
        grader = open_grader(settings, options)
        with progress_display() as progress:
            grades = grade_runs(runs, grader, progress)
    deliver(_rendered(analyse(runs, grades), format_, output), output)


def _rendered(analysed: "Report", format_: PageFormat, output: Path | None) -> str:
    from c7score.benchmark import rendering
    from c7score.cli.display import as_json, drawn

    if format_ is PageFormat.TEXT:
        return drawn(lambda console: rendering.show(analysed, console), output)
    if format_ is PageFormat.JSON:
        return as_json(analysed)
    return (rendering.as_html if format_ is PageFormat.HTML else rendering.as_markdown)(analysed)
