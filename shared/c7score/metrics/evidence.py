"""What a result keeps of each retrieved snippet: its prose and its blocks, masked and bounded."""

import re
from collections.abc import Sequence
from functools import lru_cache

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
_LEAD = 1_000
_SEARCHED = 2_000

# Text is masked before it is cut, or half of a key could be left. Many questions share a section.
_masked = lru_cache(maxsize=256)(mask)


def evidence(snippets: Sequence[Snippet], quote: str | None = None) -> list[Evidence]:
    """With a `quote`, even an empty one, the first snippet is the deciding one."""
    return [_evidence(each, None if at else quote) for at, each in enumerate(snippets)]


def find_quote(text: str, quote: str) -> tuple[int, int] | None:
    """Where a quote starts and ends, whatever the white space in either."""
    wanted = squeezed(quote)
    if not wanted:
        return None
    if (start := text.find(quote.strip())) >= 0:
        return start, start + len(quote.strip())
    found = re.search(r"\s*+".join(map(re.escape, wanted[:_SEARCHED])), text)
    return found.span() if found else None


def _evidence(snippet: Snippet, quote: str | None) -> Evidence:
    parts = list(snippet.parts())
    texts = [_masked(each if isinstance(each, str) else each.code) for each in parts]
    size, first, skip, room = sum(map(len, texts)), 0, 0, OTHERS if quote is None else WHOLE
    if quote is not None and size > WHOLE:
        (first, skip), room = _start_near(texts, quote), AROUND_QUOTE
    kept = []
    for part, whole in zip(parts[first:], texts[first:], strict=True):
        if room <= 0:
            break
        text = shown = whole[skip:]
        if len(text) > (max(room, AROUND_QUOTE) if isinstance(part, Block) else room):
            shown = text[:room].rpartition("\n")[0] if "\n" in text[:room].strip() else text[:room]
        kept.append(_part(snippet, part, shown, whole.count("\n", 0, skip) + 1))
        room, skip = room - len(shown) if shown == text else 0, 0
    body = _masked(snippet.code or snippet.description)
    return Evidence(
        title=snippet.title,
        source=snippet.source,
        path=snippet.path,
        line=snippet.line,
        excerpt=body[:_EXCERPT] + "…" * (len(body) > _EXCERPT),
        deciding=quote is not None,
        parts=kept,
        omitted=size - sum(len(each.text) for each in kept),
    )


def _start_near(texts: Sequence[str], quote: str) -> tuple[int, int]:
    """The part that holds the quote, and the start of a line in it some way above the quote."""
    # Its longest line stands in for a quote that runs from one part into the next.
    for wanted in (quote, max(quote.replace(MASK, "\n").splitlines(), key=len, default="")):
        for index, text in enumerate(texts):
            if found := find_quote(text, wanted):
                start = max(0, found[0] - _LEAD)
                return index, start and (text.find("\n", start, found[0]) + 1 or start)
    return 0, 0


def _part(snippet: Snippet, part: str | Block, text: str, line_in_block: int) -> Part:
    if isinstance(part, str):
        return Part(kind="prose", text=text)
    path, line = snippet.place(part, line_in_block)
    return Part(
        kind="code",
        text=text,
        language=part.language,
        path="" if path == snippet.path else path,
        line=line if part.line or part.spans else 0,
    )
