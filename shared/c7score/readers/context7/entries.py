"""Split Context7 text into entries at their first lines (heads), such as `TITLE:` or `###`.

Separators cannot do it: they go missing, get rewritten by formatters, and occur inside code.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, pairwise
from typing import NamedTuple

from c7score.readers.context7.fences import FENCE, Nesting

_MARK = re.compile(rf"{FENCE.pattern}|\n(TITLE:|TOPIC:|### |###(?=\n)|(?<=[-\n]\n)DESCRIPTION:)")
_NEXT_FIELD = r"[^\n]*+\n++(?:[^\n]++\n++){0,2}?"
_FULL_HEAD = {
    "TITLE:": re.compile(_NEXT_FIELD + "(?:DESCRIPTION|SOURCE|LANGUAGE|CODE):"),
    "TOPIC:": re.compile(_NEXT_FIELD + "Q:"),
    "###": re.compile(r"[^\n]*+\n++Source:"),
}
_SEPARATOR = re.compile(r"-{3,}|={8,}|\*{3}|_{3}")
_FILLER = re.compile(rf"{_SEPARATOR.pattern}|(?:#+ )?(?:CODE SNIPPETS|QUESTIONS AND ANSWERS)")
_LONG_SEPARATORS = ("-" * 32, "-" * 40)
_INDENTED_FIELD = re.compile(r"\n([ \t]*+)(?:DESCRIPTION:|Source:|Q:)")
_HEAD_IN_LINE = re.compile(r"TITLE:|TOPIC:|(?<!#)### ")
_WRAPPER = re.compile(r"\s*+(`{3,}+)[^\n`]*+")
_LOOK_BACK = 400


class Entry(NamedTuple):
    head: str
    text: str
    line: int


def split_entries(text: str) -> Iterator[Entry]:
    """Yield each entry, without the separators and banners after it. A preamble is skipped."""
    text = _undo_pasting("\n" + text)
    line = counted = 0
    for (head, start), (_, end) in pairwise(chain(_Scanner(text).heads(), [("", len(text))])):
        line, counted = line + text.count("\n", counted, start), start
        yield Entry(head, _trim(text, start, end), line)


def _undo_pasting(text: str) -> str:
    """Undo what pasting adds: a fence around it all, an indent, words before the first head."""
    wrapper = _WRAPPER.match(text)
    if wrapper and len(wrapper[1]) > 3 and text.rstrip().endswith("\n" + wrapper[1]):
        text = "\n" * wrapper[0].count("\n") + text.rstrip()[wrapper.end() : -len(wrapper[1])]
    for field in _INDENTED_FIELD.finditer(text):
        start = max(0, field.start() - _LOOK_BACK)
        start += text[start : field.start()].rstrip("\n").rfind("\n") + 1
        if head := _HEAD_IN_LINE.search(text, start, field.start()):
            # The field sets the depth, since the first line may be flush left.
            if not field[1] and head.start() == start:
                return text
            rest = text[head.start() :]
            return text[:start] + (rest.replace("\n" + field[1], "\n") if field[1] else rest)
    return text


def _trim(text: str, start: int, end: int) -> str:
    while True:
        while text[end - 1] == "\n":
            end -= 1
        cut = text.rfind("\n", start, end)
        if cut < 0 or not _FILLER.fullmatch(text, cut + 1, end):
            return text[start:end]
        end = cut


class _Scanner:
    def __init__(self, text: str) -> None:
        self.text = text
        self.nesting = Nesting()
        self.head = ""
        self.has_own_headings = False
        self._has_long_separators = any(f"\n\n{each}\n" in text for each in _LONG_SEPARATORS)

    def heads(self) -> Iterator[tuple[str, int]]:
        for mark in _MARK.finditer(self.text):
            ticks, tag, head = mark.groups()
            if ticks:
                self.nesting.feed(ticks, tag)
                self.has_own_headings |= tag == "APIDOC"
            elif self._is_head(head.strip(), mark.start() + 1):
                self.head = head.strip()
                self.nesting.depth, self.has_own_headings = 0, False
                yield self.head, mark.start() + 1

    def _is_head(self, head: str, at: int) -> bool:
        full = head in _FULL_HEAD and _FULL_HEAD[head].match(self.text, at) is not None
        if full and not self.nesting.depth:
            return True
        before = self.text[max(0, at - _LOOK_BACK) : at].rstrip("\n").rpartition("\n")[2]
        separated = before in _LONG_SEPARATORS
        if self.nesting.depth:
            if self.nesting.width == 3 and separated:
                alike = (head == "###") == (self.head == "###")
                return full or (alike and not self._block_continues(at))
            return full and not self._block_continues(at)
        if head == "###" and self.head not in ("", "###"):
            return False
        if separated:
            return True
        if not before and not self.head:
            return head == "TITLE:" or self._has_long_separators
        # `---` separates entries only in a file whose separators a formatter has rewritten.
        rewritten = self.head and not (self.has_own_headings or self._has_long_separators)
        return bool(_SEPARATOR.fullmatch(before) and (head == "TITLE:" or rewritten))

    def _block_continues(self, at: int) -> bool:
        """Tell a sample of the format, quoted in a block, from a head after an unclosed block."""
        fences = self._wide_fences if self.nesting.width > 3 else self._fences
        index = bisect_right(fences, at, key=lambda fence: fence.start())
        if index == len(fences):
            return False
        fence = fences[index]
        opens = fence[2] or self.text.endswith(("\n", "CODE:"), 0, fence.start())
        return not opens

    @cached_property
    def _fences(self) -> list[re.Match[str]]:
        """Listed only when needed, so that a file with too many snippets is refused quickly."""
        return list(FENCE.finditer(self.text))

    @cached_property
    def _wide_fences(self) -> list[re.Match[str]]:
        return [fence for fence in self._fences if len(fence[1]) > 3]
