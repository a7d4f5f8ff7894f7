"""Find what is nearly a quote: the same text after a small edit, or a look-alike."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby
from typing import NamedTuple

from c7score.model import digest
from c7score.snippets.live_code import is_code, without_comments
from c7score.snippets.quote_index import Passage, Place, is_in_comments, renderings
from c7score.text.masking import MASK

NEARLY_ALL = 0.8
"""The share of a quote's characters that must be left, in their order."""
VERY_CLOSE = 0.9
"""The same share, apart from numbers and the style of quotation marks."""

_NUMBER = re.compile(r"\d++(?:\.\d++)*+")
_CONSTANTS = frozenset({"true", "false", "none", "null", "nil", "undefined"})
_TOKEN = re.compile(r"\w+|[^\w\s`*]")
# What is called, decorates, is passed by keyword or as a flag, or is set as code in a sentence.
_NAME = re.compile(r"(\w++)\(|@([\w.]++)|[(,]\s*+(\w++)=|(?<!\S)--(\w[\w-]*+)|`([^`\n]++)`")
_WORD = re.compile(r"[^\W\d]\w*+")

_Token = tuple[re.Match[str], Passage]


class NearQuote(NamedTuple):
    place: Place
    share: float
    has_names: bool
    """Whether it shows the same API. `post(url)` is no edit of `get(url)`."""
    mark: str
    """A short hash of its text."""
    is_very_close: bool
    """Whether it is more likely an edit than another example, where nothing else tells."""


def near_quotes(quote: str, page: Sequence[Passage]) -> list[NearQuote]:
    """The closest text of each section that holds nearly all of the quote, closest first."""
    quote = quote.replace(MASK, "")
    # Code that is read as markup loses parts, so only a sentence's links and roles are taken off.
    forms = [quote, *(renderings(quote) if re.search(r"\]\(|:`", quote) else ())]
    of_code = is_code(quote)
    if of_code and without_comments(quote) == quote:
        page = [each.without_comments() for each in page]
    found = []
    for _, section in groupby(page, lambda each: id(each.snippet)):
        tokens = [(token, each) for each in section for token in _TOKEN.finditer(each.text)]
        close = [each for form in forms for each in _near(form, tokens)]
        if close := [each for each in close if not (of_code and is_in_comments(each.place))]:
            found.append(max(close, key=_closeness))
    return sorted(found, key=_closeness, reverse=True)


def _closeness(near: NearQuote) -> tuple[bool, float]:
    return near.has_names, near.share


def _near(quote: str, tokens: Sequence[_Token]) -> Iterator[NearQuote]:
    wanted, words = _TOKEN.findall(quote), [token[0] for token, _ in tokens]
    size, counts = _size(wanted), Counter(wanted)
    if _size(list((Counter(words) & counts).elements())) < NEARLY_ALL * size:
        return
    names = set(_WORD.findall(" ".join(map(" ".join, _NAME.findall(quote)))))
    # An edit may add to the text, but what is spread over a section is not in one place.
    width = len(wanted) * 3 // 2 + 6
    matcher = SequenceMatcher(None, b=wanted, autojunk=False)
    for start in range(0, len(words) if size else 0, len(wanted) // 8 + 1):
        window = words[start : start + width]
        if _size(list((Counter(window) & counts).elements())) < NEARLY_ALL * size:
            continue
        matcher.set_seq1(window)
        runs = matcher.get_matching_blocks()[:-1]
        kept = [token for run in runs for token in window[run.a : run.a + run.size]]
        if _size(kept) >= NEARLY_ALL * size:
            first, last = start + runs[0].a, start + runs[-1].a + runs[-1].size
            place, mark = _place(tokens[first:last]), digest(words[first:last])[:8]
            # An edit at either end lies outside the matching runs.
            ahead, behind = runs[0].b, len(wanted) - runs[-1].b - runs[-1].size
            is_close = _is_very_close(wanted, words[max(0, first - ahead) : last + behind])
            yield NearQuote(place, _size(kept) / size, names <= set(kept), mark, is_close)


def _place(tokens: Sequence[_Token]) -> Place:
    parts = (list(part) for _, part in groupby(tokens, lambda each: id(each[1])))
    return tuple(p[0][1]._replace(start=p[0][0].start(), end=p[-1][0].end()) for p in parts)


def _is_very_close(wanted: Sequence[str], found: Sequence[str]) -> bool:
    """`verify=False` is no edit of `verify=True`, however few characters differ."""
    if any(each.lower() in _CONSTANTS for each in set(wanted) - set(found)):
        return False
    old, new = ("".join(each).replace("'", '"') for each in (wanted, found))
    if len(_NUMBER.findall(old)) == len(_NUMBER.findall(new)):
        old, new = _NUMBER.sub("0", old), _NUMBER.sub("0", new)
    runs = SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
    return sum(run.size for run in runs) >= VERY_CLOSE * len(old)


def _size(tokens: Sequence[str]) -> int:
    return sum(map(len, tokens))
