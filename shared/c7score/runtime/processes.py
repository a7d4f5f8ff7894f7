"""Put a second core to work on a function that would hold the GIL."""

import os
import pickle
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TypeVar, cast

from c7score.runtime.children import child

A = TypeVar("A")
T = TypeVar("T")

# An installed package may print something as Python starts.
_RESULT_FOLLOWS = b"\0result\0"
# multiprocessing would run the user's script again, or fork a process that has threads.
_PROGRAM = f"""
import os, pickle, sys
sys.path[:], argument, function = pickle.load(sys.stdin.buffer)
result = pickle.dumps(pickle.loads(function)(argument))
sys.stdout.buffer.write({_RESULT_FOLLOWS!r} + result)
sys.stdout.buffer.flush()
os._exit(0)
"""


@contextmanager
def in_second_process(function: Callable[[A], T], argument: A) -> Iterator[Callable[[], T]]:
    """Start the call, and give what waits for its result.

    Where no second Python can be started, or it fails, the wait makes the call in this one.
    Leaving the block ends the process and cancels the wait. If this process is killed, the other
    ends when the call does.
    """
    cancelled = threading.Event()
    with ExitStack() as stack:
        process = None
        if _can_start():
            with suppress(OSError):
                process = _start(stack, pickle.dumps((sys.path, argument, pickle.dumps(function))))
        stack.callback(cancelled.set)

        def result() -> T:
            if process and process.stdout:
                with suppress(OSError, ValueError, EOFError, pickle.UnpicklingError):
                    *_, pickled = process.stdout.read().partition(_RESULT_FOLLOWS)
                    return cast(T, pickle.loads(pickled))
            if cancelled.is_set():
                raise CancelledError
            return function(argument)

        yield result


def _can_start() -> bool:
    """In a frozen or an embedding program, `sys.executable` is that program."""
    is_python = Path(sys.executable or "").name.lower().startswith("python")
    return is_python and not getattr(sys, "frozen", False) and (os.cpu_count() or 1) > 1


def _start(stack: ExitStack, call: bytes) -> "subprocess.Popen[bytes]":
    # A pipe would keep us waiting until the other Python has started.
    with tempfile.TemporaryFile() as file:
        file.write(call)
        file.seek(0)
        command = [sys.executable, "-I", "-B", "-c", _PROGRAM]
        return stack.enter_context(
            child(command, stdin=file, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        )
