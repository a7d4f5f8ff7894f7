"""What a result keeps of each retrieved snippet: its prose and its blocks, masked and bounded."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from itertools import accumulate

from c7score.masking import MASK, mask
from c7score.results import Evidence, Part
from c7score.snippets.model import Block, Snippet
from c7score.text.terms import squeezed

WHOLE = 20_000
"""A deciding snippet of up to this many characters is kept whole."""
AROUND_QUOTE = 4_000
"""How much is kept of a longer one."""
OTHERS = 1_200
"""How much is kept of a snippet that did not decide. A block that begins in time is finished,
unless it is longer than `AROUND_QUOTE`."""
_EXCERPT = 500
_MARGIN = 4_000
_LEAD = 1_000
_SEARCHED = 2_000


def find_quote(text: str, quote: str) -> tuple[int, int] | None:
    """Where a quote starts and ends, whatever the white space in either."""
    wanted = squeezed(quote)
    if not wanted:
        return None
    if (start := text.find(quote.strip())) >= 0:
        return start, start + len(quote.strip())
    found = re.search(r"\s*+".join(map(re.escape, wanted[:_SEARCHED])), text)
    return found.span() if found else None


def _position(text: str, quote: str) -> int:
    """Its longest line stands in for a quote that runs from one part into the next."""
    longest = max(quote.replace(MASK, "\n").splitlines(), key=len, default="")
    return (find_quote(text, quote) or find_quote(text, longest) or (0, 0))[0]


def _whole_lines(text: str) -> str:
    return text[: text.rfind("\n")] if "\n" in text.strip() else text


class EvidenceBuilder:
    """Reads and masks a snippet once, however many questions retrieve it."""

    def __init__(self) -> None:
        self._mask = cache(mask)
        self._sections: dict[tuple[str, str, str, int], _Section] = {}

    def build(
        self, snippets: Sequence[Snippet], quote: str, *, first_decides: bool
    ) -> list[Evidence]:
        return [
            section.deciding(quote) if first_decides and not index else section.brief
            for index, section in enumerate(map(self._section, snippets))
        ]

    def _section(self, snippet: Snippet) -> "_Section":
        key = (snippet.content_hash, snippet.source, snippet.path, snippet.line)
        if key not in self._sections:
            self._sections[key] = _Section(snippet, self._mask)
        return self._sections[key]


class _Section:
    def __init__(self, snippet: Snippet, hide: Callable[[str], str]) -> None:
        self._snippet, self._hide = snippet, hide
        self._parts = list(snippet.parts())
        self._texts = [each if isinstance(each, str) else each.code for each in self._parts]
        self._starts = [0, *accumulate(map(len, self._texts))]
        self._size = self._starts[-1]

    @cached_property
    def brief(self) -> Evidence:
        return self._window(OTHERS, deciding=False)

    def deciding(self, quote: str) -> Evidence:
        if self._size <= WHOLE:
            return self._window(WHOLE, deciding=True)
        at = _position(self._joined, quote)
        if at < AROUND_QUOTE // 2:
            return self._window(AROUND_QUOTE, deciding=True)
        first = bisect_right(self._starts, at) - 1
        text, at = self._texts[first], at - self._starts[first]
        if at <= _LEAD:
            return self._window(AROUND_QUOTE, first, deciding=True)
        # Mask from some lines above the cut. A private key, or one long line, can start anywhere.
        start, end = text.rfind("\n", 0, max(0, at - 2 * _LEAD)) + 1, at + AROUND_QUOTE
        if at - start > WHOLE or "PRIVATE KEY" in text:
            start, end = 0, len(text)
        hidden = self._hide(text[start:end])
        at = _position(hidden, quote)
        cut = max(0, at - _LEAD)
        cut = cut and (hidden.find("\n", cut, at) + 1 or cut)
        shown = hidden[cut : cut + AROUND_QUOTE]
        if len(shown) == AROUND_QUOTE:
            shown = _whole_lines(shown)
        line = text.count("\n", 0, start) + hidden.count("\n", 0, cut) + 1
        part = self._part(self._parts[first], shown, line)
        return self._evidence([part], self._size - len(shown), deciding=True)

    @cached_property
    def _joined(self) -> str:
        return "".join(self._texts)

    @cached_property
    def _excerpt(self) -> str:
        body = self._snippet.code or self._snippet.description
        head, is_whole = self._head(body, _EXCERPT)
        return head if is_whole else head + "…"

    def _head(self, text: str, length: int) -> tuple[str, bool]:
        """The masked start of a text, and whether that is all of it."""
        # Mask past the cut, or a partial key could go unrecognized.
        hidden = self._hide(text[: length + _MARGIN])
        if len(text) > length + _MARGIN and len(hidden) < length + _MARGIN // 2:
            hidden = self._hide(text)  # A long key has used up the margin.
        return hidden[:length], len(hidden) <= length

    def _window(self, room: int, first: int = 0, *, deciding: bool) -> Evidence:
        """`room` characters, from the start of the part `first`."""
        parts, omitted = [], self._starts[first]
        is_whole = self._size <= room
        for index in range(first, len(self._parts)):
            if room <= 0 and not is_whole:
                omitted += self._size - self._starts[index]
                break
            text = self._texts[index]
            fits = is_whole or (isinstance(self._parts[index], Block) and len(text) <= AROUND_QUOTE)
            shown, is_all = (self._hide(text), True) if fits else self._head(text, room)
            if not is_all:
                shown = _whole_lines(shown)
                omitted += len(text) - len(shown)
            room = room - len(shown) if is_all else 0
            parts.append(self._part(self._parts[index], shown, 1))
        return self._evidence(parts, omitted, deciding=deciding)

    def _evidence(self, parts: list[Part], omitted: int, *, deciding: bool) -> Evidence:
        snippet = self._snippet
        return Evidence(
            title=snippet.title,
            source=snippet.source,
            path=snippet.path,
            line=snippet.line,
            excerpt=self._excerpt,
            deciding=deciding,
            parts=parts,
            omitted=omitted,
        )

    def _part(self, part: str | Block, text: str, line_in_block: int) -> Part:
        if isinstance(part, str):
            return Part(kind="prose", text=text)
        path, line = self._snippet.place(part, line_in_block)
        return Part(
            kind="code",
            text=text,
            language=part.language,
            path="" if path == self._snippet.path else path,
            line=line if part.line or part.spans else 0,
        )
