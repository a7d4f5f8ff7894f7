"""`c7score benchmark report`."""

from pathlib import Path
from typing import Annotated

import typer

from c7score.cli import flags, formats
from c7score.cli.output import check_output, write_report
from c7score.errors import InputError
from c7score.judges.registry import judge_names


def report(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="The results folder, or the folder that holds it.")
    ],
    format_: Annotated[formats.Benchmark, formats.FLAG] = "text",
    output: flags.Output = None,
    grade: Annotated[
        bool,
        typer.Option("--grade", help="Have a hosted model rate the answers, blind to the arm."),
    ] = False,
    judge: Annotated[
        str | None,
        typer.Option(metavar="NAME", help=f"Who grades: {judge_names(prompted_only=True)}."),
    ] = None,
    model: flags.Model = None,
    no_cache: flags.NoCache = False,
) -> None:
    """Compare the two arms over the questions that both answered, with 95% intervals."""
    from c7score.benchmark.analysis import analyse
    from c7score.benchmark.pairing import read_runs, result_files
    from c7score.cli.display import progress_display

    if (judge or model) and not grade:
        raise InputError("--judge and --model choose who grades the answers. Add --grade.")
    files = result_files(folder)
    check_output(output, *files)
    runs, grades = read_runs(files), None
    if grade:
        from c7score.benchmark.grading import grade_runs, open_grader
        from c7score.settings import Settings

        settings = Settings.load()
        options = settings.options(flags.to_options(no_cache=no_cache, judge=judge, model=model))
        grader = open_grader(settings, options)
        with progress_display() as progress:
            grades = grade_runs(runs, grader, progress)
    write_report("benchmark", format_, analyse(runs, grades), output)
