"""Put a second core to work on a function that would hold the GIL."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TypeVar, cast

A = TypeVar("A")
T = TypeVar("T")

# multiprocessing would run the user's script again, or fork a process that has threads.
_PROGRAM = """
import pickle, sys
sys.path[:], argument, function = pickle.load(sys.stdin.buffer)
pickle.dump(pickle.loads(function)(argument), sys.stdout.buffer)
"""


@contextmanager
def in_second_process(function: Callable[[A], T], argument: A) -> Iterator[Callable[[], T]]:
    """Start the call, and give what waits for its result. Leaving the block ends the process.

    Where no second Python can be started, or it fails, the wait makes the call in this one.
    """
    with ExitStack() as stack:
        process = None
        if _can_start():
            with suppress(OSError):
                process = _start(stack, pickle.dumps((sys.path, argument, pickle.dumps(function))))

        def result() -> T:
            if process and process.stdout:
                with suppress(OSError, ValueError, EOFError, pickle.UnpicklingError):
                    return cast(T, pickle.load(process.stdout))
            return function(argument)

        yield result


def _can_start() -> bool:
    """In a frozen or an embedding program, `sys.executable` is that program."""
    is_python = Path(sys.executable or "").name.lower().startswith("python")
    return is_python and not getattr(sys, "frozen", False) and (os.cpu_count() or 1) > 1


def _start(stack: ExitStack, call: bytes) -> "subprocess.Popen[bytes]":
    process = subprocess.Popen(
        [sys.executable, "-I", "-B", "-c", _PROGRAM],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )
    stack.enter_context(process)
    stack.callback(process.kill)
    if process.stdin:
        with process.stdin:
            process.stdin.write(call)
    return process
