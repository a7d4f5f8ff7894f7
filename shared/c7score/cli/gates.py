"""`c7score diff`, and the gates of `c7score score`."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from c7score.cli import flags, formats
from c7score.cli.failures import BAD_INPUT, GateFailedError
from c7score.errors import InputError, cannot_read
from c7score.text.commands import command

if TYPE_CHECKING:
    from collections.abc import Sequence

    from c7score.baselines.diffs import Diff
    from c7score.baselines.gates import Gate
    from c7score.results import Result


def _points(value: float | None) -> float | None:
    if value is not None and not 0 <= value <= 100:
        raise typer.BadParameter("it must be from 0 to 100.")
    return value


def _points_flag(help_: str, default: str | bool = False) -> Any:
    return typer.Option(metavar="N", callback=_points, help=help_, show_default=default)


FailUnder = Annotated[float | None, _points_flag("Exit 1 if the score is under N.")]
Baseline = Annotated[
    Path | None,
    typer.Option(metavar="RESULT.json", help="Exit 1 if the score or a question has dropped."),
]
BaselineRef = Annotated[
    str | None,
    typer.Option(metavar="REV", help="The same, against SOURCE as it was at a git revision."),
]
Tolerance = Annotated[float | None, _points_flag("The points that the score may drop by.", "2")]
QuestionTolerance = Annotated[
    float | None, _points_flag("The points that one question may drop by.", "--tolerance, or 10")
]


def diff(
    old: Annotated[Path, typer.Argument(metavar="OLD", help="A result saved by --format json.")],
    new: Annotated[Path, typer.Argument(metavar="NEW", help="A later one.")],
    format_: formats.Diff = "text",
    output: flags.Output = None,
) -> None:
    """Show what changed between two results, by question and by rule."""
    from c7score.baselines import diffs

    formats.check_output(output, old, new)
    formats.write_report("diff", format_, diffs.diff(read_result(old), read_result(new)), output)


def renewal(source: str, baseline: Path, **given: object) -> str:
    """The command that scores as this run does, and saves the result as the baseline."""

    return command("score", source, **given, format="json", output=baseline)


def changes(old: "Result", result: "Result", renewal: str) -> "Diff":
    from c7score.baselines import diffs

    if result.partial:
        first = "".join(f" {each.text} {each.command}" for each in result.next_steps[:1])
        raise InputError(f"a baseline is compared on the score, and {why_partial(result)}{first}")
    return diffs.diff(old, result, renewal)


def why_partial(result: "Result") -> str:
    return "some questions have no verdict." if result.unjudged else "there are no questions."


def exit_with_gate(gate: "Gate | None", result: "Result", status: int) -> None:
    """Exit with the `status` of writing the reports, unless the gate failed."""
    from c7score.baselines.gates import not_compared
    from c7score.reports.summary import counted

    log = logging.getLogger("c7score")
    if gate and gate.failures:
        for failure in gate.failures:
            log.info("Gate failed: %s", failure)
        raise typer.Exit(BAD_INPUT) if gate.could_not_look else GateFailedError
    if gate and not not_compared(result):
        left = {"broken example": result.examples.broken, "unjudged question": result.unjudged}
        rest = " and ".join(counted(number, noun) for noun, number in left.items() if number)
        log.info("Gate passed%s.", rest and f", but the docs have {rest}")
    raise typer.Exit(status)


def exit_with_answers(results: "Sequence[Result]", status: int) -> None:
    """Exit with `status`, unless one of the libraries fails the gate of its answer key."""
    from c7score.baselines.gates import check_gates

    gates = [(each.library, check_gates(each)) for each in results if each.method.answers]
    for library, gate in gates:
        for failure in gate.failures:
            logging.getLogger("c7score").info("Gate failed for %s: %s", library, failure)
    if any(gate.could_not_look for _, gate in gates):
        raise typer.Exit(BAD_INPUT)
    raise GateFailedError if any(gate.failures for _, gate in gates) else typer.Exit(status)


def read_result(path: Path) -> "Result":
    from c7score.baselines import diffs

    return diffs.read_result(read_saved(path), str(path))


def read_saved(path: Path) -> bytes:
    # Not through `load`: a result with many findings may be larger than its source.
    try:
        return path.read_bytes()
    except FileNotFoundError:
        raise InputError(
            f"{path}: file not found. Save a result there with --format json."
        ) from None
    except OSError as error:
        raise cannot_read(path, error) from None
