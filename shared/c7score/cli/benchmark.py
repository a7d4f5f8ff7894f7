"""`c7score benchmark run` and `report`."""

import math
import shlex
import sys
import time
from pathlib import Path
from typing import Annotated

import typer

from c7score.cli import flags, formats
from c7score.errors import InputError, PendingRepliesError
from c7score.judge_table import judge_names

benchmark = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    help="Measure Context7 against web search: cost, tokens and quality.",
)


def _finite(value: float | None) -> float | None:
    if value is not None and not math.isfinite(value):
        raise typer.BadParameter("give a number.")
    return value


def _positive(value: float | None) -> float | None:
    if value is not None and not 0 < value < math.inf:
        raise typer.BadParameter("give a number above 0.")
    return value


@benchmark.command()
def run(
    question_set: Annotated[
        str, typer.Argument(metavar="SET", help="questions1 to questions5, or a file of your own.")
    ],
    results: Annotated[Path, typer.Option(metavar="DIR", help="Where the result files go.")] = Path(
        "results"
    ),
    wait: Annotated[
        float,
        typer.Option(
            metavar="SECONDS",
            min=0,
            callback=_finite,
            help="The pause between arms, which lets the prompt cache expire.",
        ),
    ] = 330,
    model: Annotated[
        str, typer.Option(metavar="NAME", help="The model that answers in both arms.")
    ] = "claude-sonnet-5",
    max_turns: Annotated[
        int, typer.Option(metavar="N", min=1, help="The most turns for one answer.")
    ] = 30,
    timeout: Annotated[
        float,
        typer.Option(metavar="SECONDS", callback=_positive, help="The most time for one answer."),
    ] = 600,
    max_spend: Annotated[
        float | None,
        typer.Option(metavar="USD", callback=_positive, help="Stop once the runs cost this much."),
    ] = None,
    repeats: Annotated[
        int, typer.Option(metavar="N", min=1, max=100, help="Run the set this many times.")
    ] = 1,
    resume: Annotated[
        bool, typer.Option("--resume", help="Skip the questions that have an answer.")
    ] = False,
    grade: Annotated[
        bool, typer.Option("--grade", help="Afterwards, have a model grade the answers and report.")
    ] = False,
    cli_path: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            envvar="C7SCORE_CLAUDE_PATH",
            help="The Claude Code program to run, in place of the one bundled with the SDK.",
        ),
    ] = None,
) -> None:
    """Answer a set of questions with Context7, then with web search, and record the cost.

    Needs ANTHROPIC_C7_API_KEY, ANTHROPIC_SEARCH_API_KEY and CONTEXT7_API_KEY, in the environment
    or .env, and the benchmark extra. Every answer is billed to those keys.
    """
    from c7score.benchmark.arms import Access, Job
    from c7score.benchmark.grading import open_grader
    from c7score.benchmark.isolation import check_sdk, find_program
    from c7score.benchmark.schedule import Benchmark, load_set

    access = Access.load()
    name, questions = load_set(question_set)
    check_sdk()
    if grade:
        # Fail on a missing judge before the runs are paid for.
        open_grader(*flags.load_settings())
    job = Job(model=model, max_turns=max_turns, cli_path=find_program(cli_path))
    schedule = Benchmark(results, name, questions, access, job, timeout, max_spend)
    try:
        schedule.run(repeats=repeats, resume=resume, wait=wait, pause=_count_down)
    except KeyboardInterrupt:
        typer.echo("Stopped. The answers so far are saved: add --resume to go on.", err=True)
        raise
    if grade:
        try:
            report(results, grade=True)
        except PendingRepliesError as waiting:
            # Repeating `run` would pay for every answer again.
            waiting.command = shlex.join(
                ["c7score", "benchmark", "report", str(results), "--grade"]
            )
            raise
    else:
        typer.echo(f"Compare the arms with: c7score benchmark report {shlex.quote(str(results))}")


def _count_down(seconds: float) -> None:
    """Update one line in a terminal, or print a line every half minute in a log."""
    live = sys.stderr.isatty()
    end = time.monotonic() + seconds
    try:
        while (left := end - time.monotonic()) > 0:
            minutes, rest = divmod(math.ceil(left), 60)
            line = f"Waiting for the prompt cache to expire: {minutes}:{rest:02} left"
            typer.echo(f"\r{line}\x1b[K" if live else line, nl=not live, err=True)
            time.sleep(min(left, 1 if live else 30))
    finally:
        if live:
            typer.echo("\r\x1b[K", nl=False, err=True)


@benchmark.command()
def report(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="The results folder, or the folder that holds it.")
    ],
    format_: formats.Benchmark = "text",
    output: flags.Output = None,
    grade: Annotated[
        bool,
        typer.Option("--grade", help="Have a language model rate the answers, blind to the arm."),
    ] = False,
    judge: Annotated[
        str | None,
        typer.Option(metavar="NAME", help=f"Who grades: {judge_names(prompted_only=True)}."),
    ] = None,
    model: flags.Model = None,
    exchange: flags.Exchange = None,
    no_cache: flags.NoCache = False,
) -> None:
    """Compare the two arms over the questions that both answered, with 95% intervals."""
    from c7score.benchmark.analysis import analyse
    from c7score.benchmark.grading import grade_runs, open_grader
    from c7score.benchmark.records import read_runs, result_files
    from c7score.cli.display import progress_display

    if (judge or model) and not grade:
        raise InputError("--judge and --model choose who grades the answers. Add --grade.")
    if exchange and not grade:
        raise InputError("--exchange holds the prompts that grade the answers. Add --grade.")
    files = result_files(folder)
    formats.check_output(output, *files)
    runs, grades = read_runs(files), None
    if grade:
        chosen = flags.load_settings(no_cache=no_cache, judge=judge, model=model, exchange=exchange)
        grader = open_grader(*chosen)
        with progress_display() as progress:
            grades = grade_runs(runs, grader, progress)
    formats.write_report("benchmark", format_, analyse(runs, grades), output)
