"""Print errors, and map them to exit statuses."""

import shlex
import sys
import traceback
from collections.abc import Callable, Iterable, Sequence

from c7score.errors import C7ScoreError, PendingRepliesError
from c7score.masking import mask
from c7score.runtime.scratch import explain
from c7score.text.escaping import escape_ci_commands, escape_controls, one_line

GATE_FAILED, BAD_INPUT, CRASHED = 1, 2, 70


class GateFailedError(Exception):
    """The only way to exit 1. The failures have already been printed."""


def report(error: Exception, arguments: Sequence[str] | None = None) -> int:
    """Print the error, and return its exit status. `arguments` default to the process's own."""
    error = explain(error) or error
    if isinstance(error, PendingRepliesError):
        lines = _instruction(error, sys.argv[1:] if arguments is None else arguments)
        print("\n".join(lines), file=sys.stderr)
        return error.exit_status
    if isinstance(error, C7ScoreError):
        print(f"error: {one_line(mask(str(error)))}", file=sys.stderr)
        return error.exit_status
    trace = escape_ci_commands(escape_controls(mask("".join(traceback.format_exception(error)))))
    print(f"{trace}error: c7score crashed. Please report it, with the text above.", file=sys.stderr)
    return CRASHED


def _instruction(error: PendingRepliesError, arguments: Sequence[str]) -> list[str]:
    def shown(text: object) -> str:
        return one_line(mask(str(text)))

    count = len(error.pending)
    waiting = "1 prompt awaits a reply" if count == 1 else f"{count} prompts await replies"
    command = error.command or shlex.join(["c7score", *arguments])
    same_input = ", with the same standard input" if "-" in arguments else ""
    return [
        *(f"Rejected {shown(path)}: {shown(reason)}." for path, reason in error.rejected),
        f"Not finished: {waiting}. Read each prompt, and write its JSON reply to the file shown:",
        *(f"  {shown(prompt)} -> {shown(reply)}" for prompt, reply in error.pending.items()),
        f"Then run this{same_input}, and repeat for as long as it exits {error.exit_status}:",
        f"  {escape_ci_commands(escape_controls(mask(command)))}",
    ]


def attempt_all(steps: Iterable[Callable[[], object]]) -> int:
    """Run every step, whichever fail. Return the exit status of the first that does, or 0."""
    statuses = []
    for step in steps:
        try:
            step()
        except Exception as error:  # noqa: BLE001
            statuses.append(report(error))
    return statuses[0] if statuses else 0
