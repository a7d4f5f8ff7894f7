"""Print errors, and map them to exit statuses."""

import sys
import traceback
from collections.abc import Callable, Iterable

from c7score.errors import C7ScoreError
from c7score.text.escaping import escape_ci_commands, escape_controls, one_line
from c7score.text.masking import mask

GATE_FAILED, BAD_INPUT, CRASHED = 1, 2, 70


class GateFailedError(Exception):
    """The only way to exit 1. The failures have already been printed."""


def report(error: Exception) -> int:
    """Print the error, and return its exit status."""
    if isinstance(error, C7ScoreError):
        print(f"error: {one_line(mask(str(error)))}", file=sys.stderr)
        return error.exit_status
    trace = escape_ci_commands(escape_controls(mask("".join(traceback.format_exception(error)))))
    print(f"{trace}error: c7score crashed. Please report it, with the text above.", file=sys.stderr)
    return CRASHED


def attempt_all(steps: Iterable[Callable[[], object]]) -> int:
    """Run every step, whichever fail. Return the exit status of the first that does, or 0."""
    statuses = []
    for step in steps:
        try:
            step()
        except Exception as error:  # noqa: BLE001
            statuses.append(report(error))
    return statuses[0] if statuses else 0
