"""What a language model is shown of each snippet: all of it, or the part nearest the question."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from c7score.judges.hosted.fencing import CONTEXT_LIMIT, CUT, code_block, count_that_fit
from c7score.judges.protocol import Retrieval
from c7score.masking import mask, mask_together
from c7score.snippets.model import Block, Snippet
from c7score.text.terms import terms

# In characters. With headings and instructions, a question then takes under 2,000 tokens.
QUESTION_LIMIT = 5_400
_MIN_EACH = 700
_LINE = re.compile(r".{0,240}(?:\n|\Z)|.{1,240}[^\S\n]|.{1,240}")
_PARAGRAPH_BREAK = re.compile(r"\n[^\S\n]*+\n")
# The rest of an excerpt is what surrounds the match, since an example follows its explanation.
_MATCH_SHARE, _BEFORE_SHARE = 0.7, 0.1


@dataclass(frozen=True, slots=True)
class Excerpt:
    snippet: Snippet
    text: str
    """Prose and fenced code in their order, masked, with a mark at each cut."""
    passages: tuple[str, ...]
    """The paragraphs and code blocks in `text`."""


class _Line(NamedTuple):
    part: int
    text: str


def excerpts(retrieval: Retrieval) -> list[Excerpt]:
    """In the order of the snippets. Any that do not fit in a prompt are dropped from the end."""
    sizes = [len(each.description) + len(each.code) for each in retrieval.snippets]
    # Even an empty snippet takes room for its tags and headings.
    count = count_that_fit([min(size + 100, _MIN_EACH) for size in sizes], CONTEXT_LIMIT)
    limit = min(CONTEXT_LIMIT, max(QUESTION_LIMIT, _MIN_EACH * count))
    shares = _shares(sizes[:count], CONTEXT_LIMIT if retrieval.given else limit)
    search = " ".join([retrieval.question, *retrieval.queries])
    return [
        _excerpt(snippet, search, share if share < size else None)
        for snippet, size, share in zip(retrieval.snippets, sizes, shares, strict=False)
    ]


def _shares(sizes: Sequence[int], limit: int) -> list[int]:
    """The best ranked get most, and what a short snippet leaves goes to the others."""
    weights = [1 + 1.5 / rank for rank in range(1, len(sizes) + 1)]
    shares, weight_left = list(sizes), sum(weights)
    for index in sorted(range(len(sizes)), key=lambda index: sizes[index] / weights[index]):
        shares[index] = min(sizes[index], round(limit * weights[index] / weight_left))
        limit -= shares[index]
        weight_left -= weights[index]
    return shares


def _excerpt(snippet: Snippet, search: str, limit: int | None) -> Excerpt:
    parts = _masked_parts(snippet)
    lines = list(_lines(parts))
    start, end = (0, len(lines)) if limit is None else _best_window(lines, search, limit)
    shown, passages = [], []
    for index, group in groupby(lines[start:end], attrgetter("part")):
        part, text = parts[index], "".join(line.text for line in group).strip("\n")
        if isinstance(part, Block):
            shown.append(code_block(part.language, text))
            passages.append(text)
        else:
            shown.append(text)
            passages += _PARAGRAPH_BREAK.split(text)
    marked = [CUT.strip()] * (start > 0) + shown + [CUT.strip()] * (end < len(lines))
    return Excerpt(snippet, "\n".join(marked), tuple(passages))


def _masked_parts(snippet: Snippet) -> list[str | Block]:
    parts = list(snippet.parts())
    texts = (part.code if isinstance(part, Block) else part for part in parts)
    _, *masked = mask_together([snippet.title, *texts])
    return [
        replace(part, language=mask(part.language), code=text) if isinstance(part, Block) else text
        for part, text in zip(parts, masked, strict=True)
    ]


def _lines(parts: Sequence[str | Block]) -> Iterator[_Line]:
    """A very long line comes in pieces, so that a cut can fall inside it."""
    for index, part in enumerate(parts):
        text = part.code if isinstance(part, Block) else part
        yield from (_Line(index, piece) for piece in _LINE.findall(text) if piece)


def _best_window(lines: Sequence[_Line], search: str, limit: int) -> tuple[int, int]:
    sizes = [len(line.text) for line in lines]
    start, end = _best_match(lines, search, limit * _MATCH_SHARE)
    used = sum(sizes[start:end])
    # A little before the match, then all that fits after it, then before it again.
    for before, after in ((min(limit, used + limit * _BEFORE_SHARE), limit), (limit, limit)):
        while start > 0 and used + sizes[start - 1] <= before:
            start -= 1
            used += sizes[start]
        while end < len(lines) and used + sizes[end] <= after:
            used += sizes[end]
            end += 1
    return start, end


def _best_match(lines: Sequence[_Line], search: str, limit: float) -> tuple[int, int]:
    """The first run of lines with most of the search's terms. Rare ones count for more."""
    wanted = Counter(terms(search))
    hits = [sorted(wanted.keys() & terms(line.text)) for line in lines]
    weights = {
        term: math.sqrt(wanted[term]) * math.log(1 + len(lines) / count)
        for term, count in Counter(term for each in hits for term in each).items()
    }
    held: Counter[str] = Counter()
    best, best_score = (0, 0), 0.0
    start, used, score = 0, 0, 0.0
    for index, line in enumerate(lines):
        used += len(line.text)
        for term in hits[index]:
            held[term] += 1
            score += weights[term] / held[term] ** 2  # Each repeat counts for less.
        while start < index and (used > limit or not hits[start]):
            used -= len(lines[start].text)
            for term in hits[start]:
                score -= weights[term] / held[term] ** 2
                held[term] -= 1
            start += 1
        if score > best_score + 1e-6:
            best, best_score = (start, index + 1), score
    return best
