"""Find quotes in a whole library, however its pages are cut, wrapped and titled."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from c7score.code.live_code import is_code, without_comments
from c7score.errors import InputError
from c7score.masking import MASK
from c7score.readers.parts import Code, Text
from c7score.snippets.model import Block, Format, Snippet
from c7score.text.terms import squeezed

_PAGE_BREAK = "\0"
_EMPHASIS = str.maketrans("", "", "`*")
_STYLE = str.maketrans("", "", "`*_\\-#/")
_QUOTATION_MARKS = "\"'`"
# A private key is often written as one string for each of its lines.
_JOINED_LINES = r"""(?<=\\n)["'][+,]?["']"""
# Chinese, Japanese, Korean and Thai put no space where a word ends.
LETTER = r"[^\W\u0e00-\u0eff\u2e80-\ud7ff]"
_INSIDE_A_WORD = re.compile(rf"(?<={LETTER}){LETTER}|(?<=\d)\.\d|(?<=\d\.)\d")
_EMPHASIS_MARK = re.compile(r"(?<!\w)_++|(?<!_)_++(?!\w)")


class Passage(NamedTuple):
    """A paragraph, or a code block with its index."""

    snippet: Snippet
    block: int | None
    text: str
    start: int = 0
    end: int = 0
    """With `start`, the part of the text that a quote was found in."""

    @property
    def language(self) -> str | None:
        """None for prose."""
        return None if self.block is None else self.snippet.blocks[self.block].language

    def without_comments(self) -> "Passage":
        if self.language is None:
            return self
        return self._replace(text=without_comments(self.text, self.language))


Place = tuple[Passage, ...]
"""The passages that hold a quote between them."""


def is_in_comments(place: Place) -> bool:
    return not any(each.without_comments().text[each.start : each.end].strip() for each in place)


def page_of(snippet: Snippet) -> str:
    return snippet.source or snippet.path


def passages(snippet: Snippet) -> Iterator[Passage]:
    # A section with no prose shows its parent's, which is no second copy of it.
    inherits = snippet.format is Format.DOCS and any(each.offset < 0 for each in snippet.blocks)
    block = 0
    for part in snippet.parts():
        if isinstance(part, Block):
            yield Passage(snippet, block, part.code)
            block += 1
        elif not inherits:
            yield from (Passage(snippet, None, text) for text in part.split("\n\n") if text.strip())


class QuoteIndex:
    """Headings and the comments of a page's markup are no part of the text."""

    def __init__(
        self,
        passages: Sequence[Passage],
    ) -> None:
        self.passages = passages
        self._exact = _Text(passages, squeezed)

    @classmethod
    def of(cls, entries: Sequence[Snippet]) -> "QuoteIndex":
        return cls([each for entry in entries for each in passages(entry)])

    def find(self, quote: str) -> list[Place]:
        """`[masked]` in a quote stands for any value inside one passage."""
        return self._exact.find(quote) or self._in_prose(quote) or self._from_source(quote)

    def whole_lines(self, quote: str) -> str:
        """The lines that hold a quote which starts or ends inside a word or a comment."""
        lines = []
        for each in self._exact.first_match(quote):
            rest = each.text[each.end :].partition("\n")[0]
            lines.append(each.text[each.text.rfind("\n", 0, each.start) + 1 : each.end] + rest)
        return "\n".join(lines).strip() or quote

    def _in_prose(self, quote: str) -> list[Place]:
        """As copied from the rendered page. In code, the same marks have a meaning."""
        return list(filter(_is_prose, self._unmarked.find(quote)))

    def _from_source(self, quote: str) -> list[Place]:
        # Code that is read as markup loses parts, so what is left of it proves nothing alone.
        if squeezed(quote) not in self._source:
            return []
        return next(filter(None, map(self._exact.find, renderings(quote))), [])

    @cached_property
    def _unmarked(self) -> "_Text":
        return _Text(self.passages, lambda text: squeezed(text).translate(_EMPHASIS))

    @cached_property
    def _source(self) -> str:
        sections = {id(each.snippet): each.snippet for each in self.passages}
        return "".join(squeezed(section.raw) for section in sections.values())


def find_loosely(quote: str, parts: Sequence[Passage]) -> list[Place]:
    """In passages that are known to be unedited, wherever they stand and however styled."""
    text = _Text(parts, lambda text: squeezed(text).translate(_STYLE), joined=True)
    return next(filter(None, map(text.find, [quote, *renderings(quote)])), [])


def renderings(quote: str) -> list[str]:
    """What a reader sees of a quote, if it is Markdown and if it is reStructuredText."""
    from c7score.readers.includes import NoIncludes
    from c7score.readers.markdown.reader import Markdown
    from c7score.readers.rst.reader import Rst

    found = []
    for reader in (Markdown(), Rst()):
        try:
            parts = list(reader.parts(quote.strip("\n"), 1, NoIncludes("a quote")))
        except InputError:
            continue
        texts = (
            part.block.code if isinstance(part, Code) else part.text
            for part in parts
            if isinstance(part, Code) or (isinstance(part, Text) and re.search(r"\w", part.text))
        )
        found.append("\n".join(texts))
    return [text for text in dict.fromkeys(found) if squeezed(text) not in ("", squeezed(quote))]


def _masked_value(before: str, after: str) -> str:
    """A pattern that stays inside its string, which may hold other or escaped quotation marks."""
    mark = before[-1:]
    is_string = mark and mark in _QUOTATION_MARKS and after.removeprefix("\\").startswith(mark)
    ends = mark if is_string else _QUOTATION_MARKS
    return rf"(?>{_JOINED_LINES}|[^\0{ends}]|(?<=\\)[{ends}]){{1,4000}}?"


def _is_prose(place: Place) -> bool:
    return all(each.block is None for each in place)


class _Text:
    """Every passage in one string, so that a search is one scan."""

    def __init__(
        self, passages: Sequence[Passage], squeeze: Callable[[str], str], joined: bool = False
    ) -> None:
        self._passages, self._squeeze = passages, squeeze
        self._starts: list[int] = []
        self._offsets: dict[int, list[int]] = {}
        pieces, length, page = [], 0, None
        for each in passages:
            if page_of(each.snippet) != page and not joined:
                pieces.append(_PAGE_BREAK)
                length, page = length + 1, page_of(each.snippet)
            pieces.append(squeeze(each.text))
            self._starts.append(length)
            length += len(pieces[-1])
        self._text = "".join(pieces)

    def find(self, quote: str) -> list[Place]:
        is_dead = is_in_comments if is_code(quote) else lambda _: False
        quote = self._squeeze(quote)
        # A quote must cut no word or number in two.
        return [
            place
            for place in self._matches(quote)
            if (quote.startswith(MASK) or _is_boundary(place[0], place[0].start))
            and (quote.endswith(MASK) or _is_boundary(place[-1], place[-1].end))
            and not is_dead(place)
        ]

    def first_match(self, quote: str) -> Place:
        return next(self._matches(self._squeeze(quote)), ())

    def _matches(self, quote: str) -> Iterator[Place]:
        pieces, at = quote.split(MASK), 0
        gaps = (f"(?>({_masked_value(a, b)}){re.escape(b)})" for a, b in pairwise(pieces))
        pattern = re.compile(re.escape(pieces[0]) + "".join(gaps))
        while any(pieces) and (found := pattern.search(self._text, at)):
            is_match = all(self._is_value(found, gap) for gap in range(1, len(pieces)))
            at = found.end() if is_match else found.start() + 1
            if is_match:
                yield self._place(*found.span())

    def _is_value(self, found: re.Match[str], gap: int) -> bool:
        """Whether it is in one passage with the text before it, and all is in one section."""
        start, end = found.span(gap)
        sections = {id(each.snippet) for each in self._place(*found.span())}
        return len(sections) == len(self._place(max(found.start(), start - 1), end)) == 1

    def _place(self, start: int, end: int) -> Place:
        first = max(0, bisect_right(self._starts, start) - 1)
        numbers = range(first, max(first + 1, bisect_left(self._starts, end)))
        return tuple(self._part(number, start, end) for number in numbers)

    def _part(self, number: int, start: int, end: int) -> Passage:
        passage, base = self._passages[number], self._starts[number]
        if number not in self._offsets:
            self._offsets[number] = [at for at, c in enumerate(passage.text) if self._squeeze(c)]
        offsets = self._offsets[number][max(0, start - base) : end - base]
        return passage._replace(start=offsets[0], end=offsets[-1] + 1) if offsets else passage


def _is_boundary(passage: Passage, at: int) -> bool:
    text = passage.text
    if passage.block is None and "_" in text[max(0, at - 1) : at + 1]:
        text = _EMPHASIS_MARK.sub(lambda mark: " " * len(mark[0]), text)
    return not _INSIDE_A_WORD.match(text, at)
