"""A section's prose as it was written, with its markup and its lines."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from c7score.code.comments import switched_off
from c7score.readers.parts import ADDRESS
from c7score.snippets.model import Snippet

_PARAGRAPH = re.compile(r"(?:^[ \t]*+\S[^\n]*+\n?)++", re.MULTILINE)
_COMMENT = re.compile(r"<!--(?:(?!-->|<!--).)*+-->|\{/\*(?:(?!\*/|\{/\*).)*+\*/\}", re.DOTALL)
_RST_COMMENT = re.compile(r"\s*+\.\.(?:\s|$)(?!\s*+(?:[\w:.+-]+ ?::|[\[_|]))")
_NOTE_ON_A_VERSION = re.compile(r"\W*+(?:version-?(?:changed|removed)|deprecated)\b")


class Paragraph(NamedTuple):
    text: str
    line: int
    indent: int
    is_on_a_version: bool
    """It is or lies in a directive such as `versionchanged`."""
    switched_off: frozenset[str]

    def line_at(self, offset: int) -> int:
        return self.line + self.text.count("\n", 0, offset)


def paragraphs(snippet: Snippet) -> Iterator[Paragraph]:
    text, first = _without_code(snippet)
    line, counted = first, 0
    off: frozenset[str] = frozenset()
    outer: list[tuple[int, str]] = []
    for found in _PARAGRAPH.finditer(text):
        line, counted = line + text.count("\n", counted, found.start()), found.start()
        written, indent = found[0], len(found[0]) - len(found[0].lstrip())
        outer = [*(each for each in outer if each[0] < indent), (indent, written[:200])]
        if ADDRESS in written:
            off |= switched_off([written], page=False)
        if _COMMENT.sub("", written).strip() and not any(_RST_COMMENT.match(e) for _, e in outer):
            is_on_a_version = any(_NOTE_ON_A_VERSION.match(each) for _, each in outer)
            yield Paragraph(written, line, indent, is_on_a_version, off)
            off = frozenset()


def _without_code(snippet: Snippet) -> tuple[str, int]:
    if not snippet.raw:
        return snippet.description, snippet.line
    first = snippet.line - snippet.lead
    lines = snippet.raw.expandtabs().split("\n")
    for block in snippet.blocks:
        for number in range(1, block.code.count("\n") + 2):
            path, line = snippet.place(block, number)
            if path == snippet.path and line != snippet.line and 0 <= line - first < len(lines):
                lines[line - first] = ""
    return _COMMENT.sub(_blank, "\n".join(lines)), first


def _blank(comment: re.Match[str]) -> str:
    """One that switches a rule off stays, without its backticks."""
    return comment[0].replace("`", " ") if ADDRESS in comment[0] else "\n" * comment[0].count("\n")
