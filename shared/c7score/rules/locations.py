"""Search an entry's text, and give each hit its line in the file."""

from collections.abc import Callable, Iterable

from c7score.rules.registry import Violation, in_block
from c7score.snippets.model import Format, Snippet

Hit = tuple[int, str]
"""An offset and a message."""
Search = Callable[[str], Iterable[Hit]]

_MAX_PER_ENTRY = 20


def locate(snippet: Snippet, search: Search) -> list[Violation]:
    """`search` yields its hits in order. A hit that has no known line gets the entry's."""
    first = snippet.line - snippet.lead
    violations = [Violation(message, first + at) for at, message in _by_line(snippet.raw, search)]
    if snippet.raw and snippet.format is not Format.DOCS:
        return violations
    # JSON entries have no raw text, and a page's raw text lacks the files that it includes.
    seen = {violation.message for violation in violations}
    unplaced = [snippet.caption if snippet.raw else f"{snippet.source}\n{snippet.caption}"]
    for block in snippet.blocks:
        if block.code in snippet.raw:
            continue
        if not block.spans:
            unplaced.append(block.code)
            continue
        for at, message in _by_line(block.code, search):
            # The line is not quoted: it is the very text that should not be passed on.
            found = in_block(snippet, block, message, at + 1)._replace(code="")
            if found.path != snippet.path or message not in seen:
                violations.append(found)
    seen.update(violation.message for violation in violations)
    messages = dict.fromkeys(message for _, message in search("\n".join(unplaced)))
    violations += [Violation(message) for message in messages if message not in seen]
    return violations[:_MAX_PER_ENTRY]


def _by_line(text: str, search: Search) -> Iterable[Hit]:
    """The first distinct hits, each with the number of lines above it."""
    hits: dict[Hit, None] = {}
    line = counted = 0
    for offset, message in search(text):
        line += text.count("\n", counted, offset)
        counted = offset
        hits[line, message] = None
        if len(hits) == _MAX_PER_ENTRY:
            break
    return hits
