"""The one place that starts and ends other programs, so that none outlives its work."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any

_SECONDS_TO_DIE = 2
# A signal handler may take it while the main thread holds it.
_lock = threading.RLock()
_running: dict["subprocess.Popen[bytes]", tuple["Group", ...]] = {}
_joined: ContextVar[tuple["Group", ...]] = ContextVar("groups", default=())


class Group:
    """The processes that some threads start. They also belong to its creator's groups."""

    def __init__(self) -> None:
        self._groups: tuple[Group, ...] = (*_joined.get(), self)
        self._has_ended = False

    def join(self) -> None:
        _joined.set(self._groups)

    def start(self, command: Sequence[str | Path], **options: Any) -> "subprocess.Popen[bytes]":
        groups = (EVERY_CHILD, *self._groups)
        with _lock:
            if any(group._has_ended for group in groups):
                raise CancelledError
            # A session of its own lets us end what it starts, and keeps Ctrl-C from reaching it
            # first, which would look like a failure.
            process = subprocess.Popen(command, start_new_session=True, **options)
            _running[process] = groups
            return process

    def end(self) -> None:
        """End its processes, and start no more."""
        with _lock:
            self._has_ended = True
            for process in [each for each, groups in _running.items() if self in groups]:
                if sys.platform != "win32":
                    with suppress(ProcessLookupError, PermissionError):
                        os.killpg(process.pid, signal.SIGKILL)
                process.kill()
                with suppress(subprocess.TimeoutExpired):
                    process.wait(_SECONDS_TO_DIE)
                del _running[process]


EVERY_CHILD = Group()


@contextmanager
def child(command: Sequence[str | Path], **options: Any) -> Iterator["subprocess.Popen[bytes]"]:
    """Run a program until the block is left. The options are Popen's."""
    group, process = Group(), None
    try:
        # On the main thread, Ctrl-C could come between its start and our record of it.
        with ThreadPoolExecutor(1) as starter:
            process = starter.submit(group.start, command, **options).result()
        yield process
    finally:
        group.end()
        if process:
            with suppress(BrokenPipeError):
                process.__exit__(None, None, None)
