"""Drop a notebook's outputs while it is read, since a few plots outweigh all of its text."""

import re
from functools import partial
from itertools import chain
from typing import IO

from c7score.errors import LimitError
from c7score.limits import MEGABYTE, check_size

NOTEBOOK = ".ipynb"
MAX_NOTEBOOK_BYTES = 2048 * MEGABYTE
"""With outputs. It bounds the time that reading takes."""
_START = re.compile(rb'(?:\xef\xbb\xbf)?\s*+\{\s*+"(?:cells|metadata|nbformat)')
_IN_STRING = rb'(?:[^"\\]++|\\.)*+'
_STRING_BODY = re.compile(_IN_STRING, re.DOTALL)
_UP_TO_STRING = re.compile(rb'[^"\[\]{}]*+')
_UP_TO_BRACKET = re.compile(rb'(?:[^"\[\]{}]++|"' + _IN_STRING + rb'")*+', re.DOTALL)
_OUTPUT_DEPTH = 5
# By depth: in the notebook's metadata, in a cell, and in an output. An error's name is kept.
_DROPPED_KEYS = {
    depth: re.compile(rb'"(?:' + keys + rb')"\s*+:\s*+\Z')
    for depth, keys in (
        (2, b"widgets"),
        (3, b"attachments"),
        (_OUTPUT_DEPTH, b"data|text|traceback"),
    )
}
_KEY_LENGTH = 64


def starts_notebook(data: bytes) -> bool:
    return bool(_START.match(data))


def check_notebook_size(size: int, name: str) -> None:
    if size > MAX_NOTEBOOK_BYTES:
        raise LimitError(
            f"{name} is over the limit of {MAX_NOTEBOOK_BYTES // MEGABYTE:,} MB of notebooks. "
            "Clear their outputs."
        )


def without_outputs(start: bytes, stream: IO[bytes], name: str) -> bytes:
    """The same JSON with null for each output's content. Every line keeps its number.

    `start` is what has been read from the stream so far.
    """
    scanner, size, rest = _Scanner(), 0, b""
    for chunk in chain([start], iter(partial(stream.read, MEGABYTE), b"")):
        size += len(chunk)
        rest = scanner.feed(rest + chunk)
        check_notebook_size(size, name)
        check_size(len(scanner.kept), name)
    return bytes(scanner.kept + rest)


class _Scanner:
    def __init__(self) -> None:
        self.kept = bytearray()
        self._depth = 0
        self._in_string = False
        self._dropping_at = 0
        """The depth of the value that is being dropped, or 0."""

    def feed(self, data: bytes) -> bytes:
        """Return a last backslash, whose meaning is in the next chunk."""
        at = 0
        while True:
            run = self._run().match(data, at)
            assert run is not None
            self.kept += b"\n" * run[0].count(b"\n") if self._dropping_at else run[0]
            mark = data[run.end() : run.end() + 1]
            if mark in (b"", b"\\"):
                return mark
            self._step(mark)
            at = run.end() + 1

    def _run(self) -> re.Pattern[bytes]:
        if self._in_string:
            return _STRING_BODY
        may_drop_string = self._depth == _OUTPUT_DEPTH and not self._dropping_at
        return _UP_TO_STRING if may_drop_string else _UP_TO_BRACKET

    def _step(self, mark: bytes) -> None:
        opens = not self._in_string and mark in b'"[{'
        key = _DROPPED_KEYS.get(self._depth) if opens and not self._dropping_at else None
        if key and key.search(self.kept[-_KEY_LENGTH:]):
            self._dropping_at = self._depth
            self.kept += b"null"
        # Each dropped mark leaves a space, so that the size limit also bounds the time.
        self.kept += b" " if self._dropping_at else mark
        if mark == b'"':
            self._in_string = opens
        else:
            self._depth += 1 if opens else -1
        if not opens and self._depth == self._dropping_at:
            self._dropping_at = 0
