"""`c7score benchmark`."""

import typer

from c7score.cli.benchmark_report import report
from c7score.cli.benchmark_run import run

benchmark = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    help="Measure Context7 against web search: cost, tokens and quality.",
)
benchmark.command()(run)
benchmark.command()(report)
