"""MkDocs: PyMdown's `--8<--`, and markdown-include's `{! !}`."""

import re
from collections.abc import Iterator

from c7score.readers.markdown.dialects.base import Ahead, Dialect, Fence, Page
from c7score.readers.markdown.dialects.filling import Target, expand, filled
from c7score.readers.parts import Part

_TAG = (
    r"""[ \t]*+(?:-++8<-++ ++["']([^\n"']++)["']|\{!>? *+([^\n!]++)!\}"""
    r"|-++8<-++\n((?:[ \t]*+[\w./;:-][^\n<]*+\n|\n){1,200}+)[ \t]*+-++8<-++)$"
)
_HERE = re.compile(_TAG, re.MULTILINE)
_LINES = re.compile(f"^{_TAG}", re.MULTILINE)


def _targets(found: re.Match[str]) -> Iterator[Target]:
    """`file`, `file:3:9`, `file:-2` or `file:section`. A leading semicolon disables an entry."""
    for written in (found[1] or found[2] or found[3]).split("\n"):
        target, _, part = written.strip().partition(":")
        if part.startswith("//"):
            yield written.strip(), {}
        elif part[:1].isalpha():
            yield target, {"section": part}
        elif target and not target.startswith(";"):
            yield target, {"slices": part} if part else {}


def _claim(ahead: Ahead) -> int | None:
    found = _HERE.match(ahead.text, ahead.start, ahead.end)
    return found.end() if found else None


def _read(text: str, line: int, page: Page) -> Iterator[Part]:
    for found in _LINES.finditer(text):
        for target in _targets(found):
            yield from page.include(*target, line)


def _fence(fence: Fence, page: Page) -> Iterator[Part] | None:
    if not _LINES.search(fence.body):
        return None
    return filled(fence, expand(fence, _LINES, _targets, page), page)


DIALECT = Dialect(r"-++8<-|\{!", _claim, _read, _fence, r"-8<-|\{!")
