"""Search a long text only in the stretches that may hold a match."""

import re
from collections.abc import Callable, Iterator

_STRETCH = 8000
_LONGEST_MATCH = 2000


def screened_matches(
    pattern: Callable[[], re.Pattern[str]], text: str, may_match: Callable[[str], bool]
) -> Iterator[re.Match[str]]:
    """What `finditer` gives. The pattern is asked for only once a stretch needs it.

    Every match, with what it looks ahead to, must pass `may_match` by itself and be shorter than
    `_LONGEST_MATCH`.
    """
    position = 0
    for start in range(0, len(text), _STRETCH):
        end = start + _STRETCH
        if may_match(text[start : end + _LONGEST_MATCH]):
            for match in pattern().finditer(text, max(start, position), end + _LONGEST_MATCH):
                if match.start() >= end:
                    break
                position = match.end()
                yield match
