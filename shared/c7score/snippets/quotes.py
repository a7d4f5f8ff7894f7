"""Find a quote in snippets, whatever the white space in either."""

from collections.abc import Iterator
from typing import NamedTuple

from c7score.snippets.model import Snippet


class Occurrence(NamedTuple):
    snippet: Snippet
    block: int | None
    """The index of the code block that holds the quote, or None if the prose does."""


def squeezed(text: str) -> str:
    return "".join(text.split())


def occurrences(snippet: Snippet, quote: str) -> Iterator[Occurrence]:
    wanted = squeezed(quote)
    for index, block in enumerate(snippet.blocks):
        if wanted in squeezed(block.code):
            yield Occurrence(snippet, index)
    if wanted in squeezed(snippet.description):
        yield Occurrence(snippet, None)
