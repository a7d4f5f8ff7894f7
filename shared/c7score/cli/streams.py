"""Standard output and error that never raise, even when they are closed, full or broken."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import IO, Any, TextIO, cast


class _Guarded:
    """Records a stream's first error instead of raising it, and discards later writes."""

    def __init__(self, stream: IO[Any], errors: list[OSError]) -> None:
        self._stream, self._errors = stream, errors

    def __getattr__(self, name: str) -> Any:
        value = getattr(self._stream, name)
        return _Guarded(value, self._errors) if name == "buffer" else value

    def write(self, data: str | bytes) -> int:
        try:
            # Libraries write nothing to tell text streams from binary ones, by the TypeError.
            done = self._stream.write(data[:0] if self._errors else data) or 0
            # An unbuffered stream may take only a part.
            while isinstance(data, bytes) and done < len(data) and not self._errors:
                done += self._stream.write(data[done:]) or 0
        except OSError as error:
            if data:
                self._errors.append(error)
        return len(data)

    def flush(self) -> None:
        try:
            self._stream.flush()
        except OSError as error:
            self._errors.append(error)


@contextmanager
def guarded_streams() -> Iterator[list[OSError]]:
    """Yield the errors that standard output has met so far."""
    with (
        _guarded(sys.stdout) as (out, errors),
        _guarded(sys.stderr) as (err, _),
        redirect_stdout(out),
        redirect_stderr(err),
    ):
        yield errors


@contextmanager
def _guarded(stream: TextIO | None) -> Iterator[tuple[TextIO, list[OSError]]]:
    # A closed stream is None. Its replacement refuses writes too, and takes the free descriptor,
    # which would otherwise go to the next file that is opened.
    stream = stream or os.fdopen(os.open(os.devnull, os.O_RDONLY), "w", closefd=False)
    errors: list[OSError] = []
    guard = _Guarded(stream, errors)
    try:
        yield cast("TextIO", guard), errors
    finally:
        guard.flush()
        if errors:
            # Python flushes once more as it exits, and a failure then would change the status.
            with suppress(OSError, ValueError), open(os.devnull, "wb") as nowhere:  # noqa: PTH123
                os.dup2(nowhere.fileno(), stream.fileno())
