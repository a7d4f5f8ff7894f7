"""Standard output and error that never raise, even when they are closed, full or broken."""

import io
import os
from typing import Any, TextIO


class Guard(io.RawIOBase):
    """Records a stream's first error instead of raising it, and discards later writes."""

    def __init__(self, stream: TextIO | None) -> None:
        # A closed stream is None. Its replacement refuses writes too, and takes the free
        # descriptor, which would otherwise go to the next file that is opened.
        self._stream = stream or os.fdopen(os.open(os.devnull, os.O_RDONLY), "w", closefd=False)
        self._raw = getattr(self._stream.buffer, "raw", self._stream.buffer)
        self.error: OSError | None = None

    def as_text(self) -> TextIO:
        stream = self._stream
        by_line = bool(stream.line_buffering or getattr(stream, "write_through", False))
        buffer = io.BufferedWriter(self)
        return io.TextIOWrapper(buffer, stream.encoding, stream.errors, line_buffering=by_line)

    def write(self, data: Any) -> int:
        try:
            return len(data) if self.error else self._raw.write(data) or 0
        except OSError as error:
            self.error = error
            return len(data)

    def writable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return self._stream.isatty()

    def fileno(self) -> int:
        return self._stream.fileno()
