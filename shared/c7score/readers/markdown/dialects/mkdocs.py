"""MkDocs: PyMdown's `--8<--`, markdown-include's `{! !}`, and FastAPI's `{* *}`."""

import re
from collections.abc import Iterator

from c7score.readers.markdown.dialects.base import Ahead, Dialect, Fence, Page
from c7score.readers.markdown.dialects.filling import Target, code_file, expand, filled
from c7score.readers.parts import Part

_TAG = (
    r"""[ \t]*+(?:-++8<-++ ++["']([^\n"']++)["']|\{!>? *+([^\n!]++)!\}"""
    r"|-++8<-++\n((?:[ \t]*+[\w./;:-][^\n<]*+\n|\n){1,200}+)[ \t]*+-++8<-++)$"
)
_HERE = re.compile(_TAG, re.MULTILINE)
_LINES = re.compile(f"^{_TAG}", re.MULTILINE)
_RANGES = re.compile(r"\bln\[([\d:, ]++)\]")
_TITLE = re.compile(r'\btitle\[("[^"]*+")\]')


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
    found = ahead.match(_HERE)
    return found.end() if found else None


def _read(text: str, line: int, page: Page) -> Iterator[Part]:
    for found in _LINES.finditer(text):
        for target in _targets(found):
            yield from page.include(*target, line)


def _fence(fence: Fence, page: Page) -> Iterator[Part] | None:
    if not _LINES.search(fence.body):
        return None
    return filled(fence, expand(fence, _LINES, _targets, page), page)


def _read_fastapi(text: str, line: int, page: Page) -> Iterator[Part]:
    """`{* file.py ln[1:9] hl[4] title["main.py"] *}`. `hl` only highlights, and selects nothing."""
    lines, title = _RANGES.search(text), _TITLE.search(text)
    target = text[2:].split()[0], {"lines": lines[1]} if lines else {}
    return code_file(target, line, page, label=f"title={title[1]}" if title else "")


DIALECT = Dialect(r"-++8<-|\{!", _claim, _read, _fence)
FASTAPI = Dialect(r"\{\* *+[^\s*]++(?: ++\w++\[[^]\n]*+\])*+ ++\*\}$", read=_read_fastapi)
