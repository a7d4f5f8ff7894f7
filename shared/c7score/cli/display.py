"""Progress on standard error, and results on standard output or in a file."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from c7score.errors import InputError
from c7score.judges.embedded.download import DOWNLOADING
from c7score.model import Model
from c7score.runtime.atomic import write_atomically
from c7score.runtime.progress import Progress
from c7score.text.escaping import escape_json_controls, escape_ci_commands, one_line

if TYPE_CHECKING:
    from rich.console import Console

    from c7score.results import Result

_FINDINGS_PER_PIECE = 1000


@contextmanager
def progress_display() -> Iterator[Progress]:
    """Bars in a terminal, gone when the work is done. A log gets one line, for the download."""
    if not sys.stderr.isatty():
        yield _announce_download()
        return
    from rich import progress as bars
    from rich.console import Console

    columns = (
        bars.SpinnerColumn(),
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeElapsedColumn(),
    )
    console = Console(stderr=True)
    with bars.Progress(*columns, console=console, transient=True, redirect_stdout=False) as display:
        waiting = display.add_task("Reading", total=None)
        tasks: dict[str, bars.TaskID] = {}
        lock = Lock()

        def update(task: str, done: int, total: int) -> None:
            with lock:
                if task not in tasks:
                    display.update(waiting, visible=False)
                    tasks[task] = display.add_task(one_line(task), total=None)
            display.update(tasks[task], completed=done, total=total or None)

        yield update


def _announce_download() -> Progress:
    waiting = {DOWNLOADING}

    def announce(task: str, done: int, total: int) -> None:
        if task in waiting:
            waiting.discard(task)
            print(f"{task}...", file=sys.stderr)

    return announce


def check_output(output: Path | None, *inputs: Path | str | None) -> None:
    """Refuse a place that cannot be written before the work is done and paid for."""
    if output is None:
        return
    if os.path.isdir(output):  # noqa: PTH112 (Path.is_dir can raise)
        raise InputError(f"the output {output} is a folder. Give a file's name.")
    if os.path.realpath(output) in map(os.path.realpath, filter(None, inputs)):
        raise InputError(f"the output {output} is one of the inputs. Give another name.")
    if not os.path.isdir(output.parent):  # noqa: PTH112
        raise InputError(f"the output {output}: the folder {output.parent} does not exist.")


def drawn(draw: Callable[["Console"], None], output: Path | None) -> str:
    """What `draw` prints, in colour if it is bound for a terminal."""
    from rich.console import Console

    console = Console() if output is None else Console(force_terminal=False, width=100)
    with console.capture() as captured:
        draw(console)
    return escape_ci_commands("".join(line.rstrip(" ") + "\n" for line in captured.get().splitlines()))


def as_json(record: Model) -> str:
    return escape_json_controls(record.model_dump_json(indent=2)) + "\n"


def json_pieces(result: "Result") -> Iterator[str]:
    """`as_json`, never all in memory: one emoji makes a string four bytes a character."""
    opening, closing = '\n  "findings": [', "\n  ]"
    head, _, tail = as_json(result.model_copy(update={"findings": []})).partition(opening + "]")
    yield head + opening
    for start in range(0, len(result.findings), _FINDINGS_PER_PIECE):
        some = result.findings[start : start + _FINDINGS_PER_PIECE]
        text = result.model_copy(update={"findings": some}).model_dump_json(
            indent=2, include={"findings"}
        )
        yield "," * bool(start) + escape_json_controls(text.partition(opening)[2].rpartition(closing)[0])
    yield (closing if result.findings else "]") + tail


def deliver(text: str | Iterator[str], output: Path | None) -> None:
    sys.stdout.flush()
    if output is not None:
        write_atomically(output, text)
        return
    # As bytes: reports are UTF-8 whatever the locale is.
    for piece in [text] if isinstance(text, str) else text:
        sys.stdout.buffer.write(piece.encode())
    sys.stdout.buffer.flush()
