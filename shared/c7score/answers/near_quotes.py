"""Find what an edited quote has become. This chooses a message, and never whether a gate passes."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby

from c7score.answers.quotes import LETTER, Passage, Place, renderings
from c7score.code.live_code import is_code, without_comments
from c7score.masking import MASK

_WORD = re.compile(rf"{LETTER}+|\w")
_LINE_END = re.compile(r"\n")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?![a-z\s])|(?<=[。\uff01\uff1f])")

_Word = tuple[re.Match[str], Passage]


def near_quotes(quote: str, passages: Sequence[Passage], share: float) -> list[Place]:
    """The lines or sentences that keep this `share` of the quote's words, closest first."""
    quote = quote.replace(MASK, "")
    # Code that is read as markup loses parts, so only a sentence's links and roles are taken off.
    forms = [quote, *(renderings(quote) if re.search(r"\]\(|:`", quote) else ())]
    if skips_comments := is_code(quote):
        forms[0] = without_comments(quote)
    found = []
    for _, section in groupby(passages, lambda each: id(each.snippet)):
        words = [
            (word, each)
            for each in section
            for word in _WORD.finditer(
                each.without_comments().text if skips_comments else each.text
            )
        ]
        found += [near for form in forms for near in _near(_WORD.findall(form), words, share)]
    return [place for _, place in sorted(found, key=lambda near: near[0], reverse=True)]


def _near(
    wanted: Sequence[str], words: Sequence[_Word], share: float
) -> Iterator[tuple[tuple[int, int], Place]]:
    """Each with its rank: the most words kept, and then the fewest added."""
    texts, counts = [word[0] for word, _ in words], Counter(wanted)
    least = max(1, math.floor(share * len(wanted) + 0.75))
    if (Counter(texts) & counts).total() < least:
        return
    # An edit may add to the text, but what is spread over a section is not in one place.
    width = len(wanted) * 3 // 2 + 2
    matcher = SequenceMatcher(None, b=wanted, autojunk=False)
    for start in range(0, len(texts), len(wanted) // 8 + 1):
        window = texts[start : start + width]
        if (Counter(window) & counts).total() < least:
            continue
        matcher.set_seq1(window)
        runs = matcher.get_matching_blocks()[:-1]
        if (kept := sum(run.size for run in runs)) >= least:
            first, last = start + runs[0].a, start + runs[-1].a + runs[-1].size
            yield (kept, first - last), _place(words[first:last])


def _place(words: Sequence[_Word]) -> Place:
    parts = (list(part) for _, part in groupby(words, lambda each: id(each[1])))
    return tuple(_widened(p[0][1], p[0][0].start(), p[-1][0].end()) for p in parts)


def _widened(passage: Passage, start: int, end: int) -> Passage:
    """To whole lines of code, or whole sentences: an edit may lie at either end."""
    ends = _SENTENCE_END if passage.block is None else _LINE_END
    before = [each.end() for each in ends.finditer(passage.text, 0, start)]
    after = ends.search(passage.text, end)
    return passage._replace(
        start=max(before, default=0), end=after.start() if after else len(passage.text)
    )
