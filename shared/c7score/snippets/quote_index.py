"""Find quotes in a whole library, however its pages are cut, wrapped and titled."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from c7score.errors import InputError
from c7score.snippets.live_code import is_code, without_comments
from c7score.snippets.model import Block, Format, Snippet
from c7score.snippets.parts import Code, Text
from c7score.snippets.quotes import squeezed
from c7score.text.masking import MASK

_PAGE_BREAK = "\0"
_SHORTEST_PIECE = 10
_MOST_PIECES = 3
_SHORTEST_SENTENCE = 40
_CUT = re.compile(r"\n\s*+|(?<=[.:!?])\s++")
_EMPHASIS = str.maketrans("", "", "`*")
_QUOTATION_MARKS = "\"'`"
# A private key is often written as one string for each of its lines.
_JOINED_LINES = r"""(?<=\\n)["'][+,]?["']"""
# Chinese, Japanese, Korean and Thai put no space where a word ends.
_LETTER = r"[^\W\u0e00-\u0eff\u2e80-\ud7ff]"
_INSIDE_A_WORD = re.compile(rf"(?<={_LETTER}){_LETTER}|(?<=\d)\.\d|(?<=\d\.)\d")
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

    def __init__(self, entries: Sequence[Snippet]) -> None:
        self._entries = entries
        self.passages = [each for entry in entries for each in passages(entry)]
        self._exact = _Text(self.passages, squeezed)

    def find(self, quote: str) -> list[Place]:
        """`[masked]` in a quote stands for any value."""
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
        in_source = squeezed(quote) in self._source
        for shown in renderings(quote):
            if in_source and (found := self._exact.find(shown)):
                return found
            if len(shown) >= _SHORTEST_SENTENCE and (found := self._in_prose(shown)):
                return found
        return []

    @cached_property
    def _unmarked(self) -> "_Text":
        return _Text(self.passages, lambda text: squeezed(text).translate(_EMPHASIS))

    @cached_property
    def _source(self) -> str:
        return "".join(squeezed(entry.raw) for entry in self._entries)


def renderings(quote: str) -> list[str]:
    """What a reader sees of a quote, if it is Markdown and if it is reStructuredText."""
    from c7score.snippets.includes import NoIncludes
    from c7score.snippets.markdown import Markdown
    from c7score.snippets.rst import Rst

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

    def __init__(self, passages: Sequence[Passage], squeeze: Callable[[str], str]) -> None:
        self._passages, self._squeeze = passages, squeeze
        self._starts: list[int] = []
        self._edges: set[int] = set()
        self._offsets: dict[int, list[int]] = {}
        pieces, length, page = [], 0, None
        for each in passages:
            if page_of(each.snippet) != page:
                pieces.append(_PAGE_BREAK)
                length, page = length + 1, page_of(each.snippet)
            pieces.append(squeeze(each.text))
            self._starts.append(length)
            self._edges.update((length, length + len(pieces[-1])))
            length += len(pieces[-1])
        self._text = "".join(pieces)

    def find(self, quote: str) -> list[Place]:
        is_dead = is_in_comments if is_code(quote) else lambda _: False
        whole = (self._place(*span) for span in self._spans(quote))
        if found := [place for place in whole if not is_dead(place)]:
            return found
        place = self._in_pieces(quote, _MOST_PIECES)
        return [place] if place and not is_dead(place) else []

    def first_match(self, quote: str) -> Place:
        return next((self._place(*span) for span in self._matches(quote)), ())

    def _in_pieces(self, quote: str, pieces: int, is_rest: bool = False) -> Place:
        """Where a page was split inside the quote: one passage ends, and another goes on."""
        for cut in _CUT.finditer(quote) if pieces > 1 else ():
            head, tail = quote[: cut.start()], quote[cut.end() :]
            if min(len(squeezed(head)), len(squeezed(tail))) < _SHORTEST_PIECE:
                continue
            heads = [span for span in self._spans(head) if span[0] in self._edges or not is_rest]
            if not heads:
                break
            if first := next((span for span in heads if span[1] in self._edges), None):
                tails = (self._place(*span) for span in self._spans(tail) if span[0] in self._edges)
                if rest := next(tails, ()) or self._in_pieces(tail, pieces - 1, is_rest=True):
                    return self._place(*first) + rest
        return ()

    def _spans(self, quote: str) -> Iterator[tuple[int, int]]:
        """Those that cut no word or number in two."""
        quote = self._squeeze(quote)
        for span in self._matches(quote):
            place = self._place(*span)
            if (quote.startswith(MASK) or _is_boundary(place[0], place[0].start)) and (
                quote.endswith(MASK) or _is_boundary(place[-1], place[-1].end)
            ):
                yield span

    def _matches(self, quote: str) -> Iterator[tuple[int, int]]:
        pieces = self._squeeze(quote).split(MASK)
        if any(pieces):
            gaps = (f"(?>{_masked_value(a, b)}{re.escape(b)})" for a, b in pairwise(pieces))
            pattern = re.escape(pieces[0]) + "".join(gaps)
            yield from (found.span() for found in re.finditer(pattern, self._text))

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
