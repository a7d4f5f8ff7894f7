"""End the command at Ctrl-C or a termination signal, with no process or folder left behind."""

import os
import shutil
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

from c7score.runtime.children import EVERY_CHILD
from c7score.runtime.scratch import close_folders, track_folders

_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]
_SIGNALLED = 128
# Prompts take Ctrl-C for "that is all", and the command then finishes as usual.
_FINISHED = (0, 1)
_REMOVE = """
import shutil, sys
for folder in sys.argv[2:]:
    shutil.rmtree(folder, ignore_errors=True)
sys.exit(int(sys.argv[1]))
"""


def run_stoppable(command: Callable[[], int]) -> int:
    """The first signal unwinds the command as a KeyboardInterrupt. Another stops it at once."""
    received: int | None = None
    is_running, status = True, None

    def interrupt(number: int, frame: object) -> None:
        nonlocal received
        if received or not is_running:
            _stop(number)
        received = number
        raise KeyboardInterrupt

    track_folders()
    try:
        for each in _SIGNALS:
            # One that is ignored already means `nohup`, or a job in the background.
            if signal.getsignal(each) != signal.SIG_IGN:
                signal.signal(each, interrupt)
        status = command()
        is_running = False
    finally:
        if received and not (received == signal.SIGINT and status in _FINISHED):
            _stop(received)
    return status


def _stop(number: int) -> NoReturn:
    """An ordinary exit would wait for every call under way."""
    for each in _SIGNALS:
        signal.signal(each, signal.SIG_IGN)
    EVERY_CHILD.end()
    status, folders = _SIGNALLED + number, close_folders()
    if folders and os.name == "posix":
        # Other threads may still be writing there. Replacing the process ends them.
        with suppress(OSError):
            os.execv(
                sys.executable, [sys.executable, "-I", "-S", "-c", _REMOVE, str(status), *folders]
            )
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)
    os._exit(status)
