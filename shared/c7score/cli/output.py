"""Render a report, and write it to standard output or to a file."""

import os
import sys
from collections.abc import Callable, Iterable
from inspect import signature
from pathlib import Path
from pkgutil import resolve_name

from c7score.cli.formats import RENDERERS
from c7score.errors import InputError
from c7score.text.escaping import escape_ci_commands


def check_output(output: Path | None, *inputs: Path | str | None) -> None:
    """Reject an unusable output path before the work is done and paid for."""
    if output is None:
        return
    if os.path.isdir(output):  # noqa: PTH112 (Path.is_dir can raise)
        raise InputError(f"the output {output} is a folder. Give a file's name.")
    if os.path.realpath(output) in map(os.path.realpath, filter(None, inputs)):
        raise InputError(f"the output {output} is one of the inputs. Give another name.")
    if not os.path.isdir(output.parent):  # noqa: PTH112
        raise InputError(f"the output {output}: the folder {output.parent} does not exist.")


def write_report(
    report: str, format_: str, record: object, output: Path | None = None, **options: object
) -> None:
    """The renderer gets only those `options` that it has a parameter for."""
    render = resolve_name(f"c7score.{RENDERERS[report][format_]}")
    parameters = signature(render).parameters
    options = {name: value for name, value in options.items() if name in parameters}
    if "console" in parameters:
        text = _capture(lambda console: render(record, console=console, **options), output)
    else:
        text = render(record, **options)
    write_output(text, output)


def write_output(text: str | Iterable[str], output: Path | None = None) -> None:
    from c7score.runtime.atomic import write_atomically

    sys.stdout.flush()
    if output is not None:
        write_atomically(output, text)
        return
    # As bytes: reports are UTF-8 whatever the locale is.
    for piece in [text] if isinstance(text, str) else text:
        sys.stdout.buffer.write(piece.encode())
    sys.stdout.buffer.flush()


def _capture(show: Callable[[object], None], output: Path | None) -> str:
    """What `show` prints to a console, in colour if it is going to a terminal."""
    from rich.console import Console

    console = Console() if output is None else Console(force_terminal=False, width=100)
    with console.capture() as captured:
        show(console)
    lines = captured.get().splitlines()
    return escape_ci_commands("".join(line.rstrip(" ") + "\n" for line in lines))
