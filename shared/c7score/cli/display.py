"""Show progress on standard error."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

from c7score.judges.embedded.download import DOWNLOADING
from c7score.runtime.progress import Progress
from c7score.text.escaping import one_line


@contextmanager
def progress_display() -> Iterator[Progress]:
    """Show temporary bars in a terminal. Elsewhere, announce only the model's download."""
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
