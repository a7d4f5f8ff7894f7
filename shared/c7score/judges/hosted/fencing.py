"""Untrusted text as a prompt shows it: masked, of bounded size, and in tags that it cannot close.

Masking comes before any cut, since the half of a key that is left may not look like one.
"""

import logging
import re
from collections.abc import Iterable, Sequence
from itertools import accumulate

from c7score.masking import mask
from c7score.snippets.model import Snippet
from c7score.text.decoding import replace_surrogates

_log = logging.getLogger("c7score")

DELIMITER = "-" * 40
CUT = "\n[cut for length]"
# In characters.
SNIPPET_LIMIT = 8_000
CONTEXT_LIMIT = 60_000
SAMPLE_LIMIT = 200_000
_MIN_SNIPPET_LENGTH = 1_000
# The prefix keeps our tags apart from the HTML and XML in snippets, which must stay as they are.
_OUR_TAG = re.compile(r"<(?=[\s/]*+c7-)", re.IGNORECASE)
_ESCAPED_TAG = re.compile(r"&lt;(?=[\s/]*+c7-)", re.IGNORECASE)


def fence(tag: str, text: str, limit: int = SNIPPET_LIMIT) -> str:
    text = mask(text)
    return fence_masked(tag, text[:limit] + CUT if len(text) > limit else text)


def fence_masked(tag: str, text: str, number: int = 0) -> str:
    """For text that is already masked and cut, and must be shown as it is."""
    # JSON input can hold half a surrogate pair, which no request can carry.
    text = replace_surrogates(_OUR_TAG.sub("&lt;", text))
    attribute = f' number="{number}"' if number else ""
    return f"<c7-{tag}{attribute}>\n{text}\n</c7-{tag}>"


def unescaped(text: str) -> str:
    """Text that a model copied from inside a fence, as it was before."""
    return _ESCAPED_TAG.sub("<", text)


def one_line(text: str, limit: int) -> str:
    return " ".join(mask(text).split())[:limit]


def code_block(language: str, code: str) -> str:
    ticks = "`" * max([3, *(len(run) + 1 for run in re.findall("`{3,}", code))])
    return f"{ticks}{language}\n{code}\n{ticks}"


def numbered(items: Iterable[str]) -> str:
    """`items` are already fenced."""
    return "\n\n".join(
        f'<c7-item number="{number}">\n{item}\n</c7-item>' for number, item in enumerate(items, 1)
    )


def fence_snippet(snippet: Snippet) -> str:
    return fence("snippet", _render(snippet))


def fence_snippets(snippets: Sequence[Snippet], limit: int, separator: str = "\n") -> str:
    """Fit the snippets into `limit` by cutting the longest first, and then by dropping the last."""
    texts = [_render(snippet) for snippet in snippets]
    overhead = len(fence("snippet", "") + separator)
    least = [min(len(text), _MIN_SNIPPET_LENGTH) + overhead for text in texts]
    texts = texts[: count_that_fit(least, limit)]
    each = _fair_share(sorted(map(len, texts)), limit)
    return separator.join(fence("snippet", text, each) for text in texts) or "(no snippets)"


def count_that_fit(sizes: Sequence[int], limit: int) -> int:
    """How many snippets fit, counting from the first. Warns if that is not all of them."""
    count = sum(total <= limit for total in accumulate(sizes))
    if count < len(sizes):
        _log.warning(
            "the judge reads only the first %d of %d snippets, as no more fit in a prompt.",
            count,
            len(sizes),
        )
    return count


def _fair_share(lengths: Sequence[int], limit: int) -> int:
    for index, length in enumerate(lengths):
        share = limit // (len(lengths) - index)
        if length > share:
            return share
        limit -= length
    return max(lengths, default=0)


def _render(snippet: Snippet) -> str:
    """Without its source, so that a snippet that moves keeps its cached verdict."""
    parts = [f"Title: {snippet.title}" if snippet.title else "", snippet.description]
    parts += (code_block(block.language, block.code) for block in snippet.blocks)
    return "\n".join(filter(None, parts))
