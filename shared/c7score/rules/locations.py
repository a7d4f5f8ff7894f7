"""Search an entry's text, and give each hit its line in the file."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from c7score.rules.registry import Violation
from c7score.snippets.model import Format, Snippet

Hit = tuple[int, str]
"""An offset and a message."""

_MAX_PER_ENTRY = 20


def locate(snippet: Snippet, search: Callable[[str], Iterable[Hit]]) -> list[Violation]:
    """`search` yields its hits in order. A hit outside the raw text gets the entry's line."""
    violations = list(islice(_by_line(snippet, search), _MAX_PER_ENTRY))
    # JSON entries have no raw text, and a page's raw text lacks the files that it includes.
    if not snippet.raw or snippet.format is Format.DOCS:
        seen = {violation.message for violation in violations}
        text = snippet.text if snippet.raw else f"{snippet.source}\n{snippet.text}"
        messages = dict.fromkeys(message for _, message in search(text))
        violations += [Violation(message) for message in messages if message not in seen]
    return violations[:_MAX_PER_ENTRY]


def _by_line(snippet: Snippet, search: Callable[[str], Iterable[Hit]]) -> Iterator[Violation]:
    line, counted = snippet.line - snippet.lead, 0
    seen = set()
    for offset, message in search(snippet.raw):
        line += snippet.raw.count("\n", counted, offset)
        counted = offset
        if (violation := Violation(message, line)) not in seen:
            seen.add(violation)
            yield violation
