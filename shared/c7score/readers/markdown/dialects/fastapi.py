"""FastAPI, Typer and SQLModel: `{* file.py ln[1:9] hl[4] title["main.py"] *}`."""

import re
from collections.abc import Iterator

from c7score.readers.includes import language_of
from c7score.readers.markdown.dialects.base import Dialect, Page
from c7score.readers.markdown.dialects.filling import code_file
from c7score.readers.parts import Part

_LINES = re.compile(r"\bln\[([\d:, ]++)\]")
_TITLE = re.compile(r'\btitle\[("[^"]*+")\]')


def _read(text: str, line: int, page: Page) -> Iterator[Part]:
    """`hl` only highlights lines, so it selects nothing."""
    target = text[2:].split()[0]
    lines, title = _LINES.search(text), _TITLE.search(text)
    info = f"{language_of(target)} title={title[1]}" if title else ""
    return code_file((target, {"lines": lines[1]} if lines else {}), line, page, info=info)


DIALECT = Dialect(r"\{\* *+[^\s*]++(?: ++\w++\[[^]\n]*+\])*+ ++\*\}$", read=_read)
