"""The advisory rule against characters that a model reads and a reviewer cannot see."""

import re
import unicodedata
from collections.abc import Iterator

from c7score.rules.places import Hit, locate
from c7score.rules.registry import Violation, advisory
from c7score.snippets.model import Snippet

_RUN = re.compile(
    r"[\u034f\u061c\u115f\u1160\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\u3164"
    r"\ufe00-\ufe0f\ufeff\uffa0\U000e0000-\U000e007f\U000e0100-\U000e01ef]++"
)
_SMUGGLED = re.compile(r"[\u202d\u202e\U000e0000-\U000e007f]")
_DIRECTION = re.compile(r"[\u061c\u200e\u200f\u202a-\u202c\u2066-\u2069]")
_RIGHT_TO_LEFT = re.compile(r"[\u05d0-\u05f2\u0620-\u08ff]")
_FLAG = re.compile(r"\U0001f3f4[\U000e0030-\U000e007a]{3,6}\U000e007f")
_LONGEST_IN_WRITING = 2
_NEARBY = 200


@advisory("hidden-text", when="it holds invisible or direction-changing characters", dangerous=True)
def hidden_text(snippet: Snippet) -> list[Violation]:
    """A model reads characters that a reviewer cannot see. They can carry instructions, make code
    look other than it runs, or break it when it is pasted. Emoji and scripts that need them pass.

    Delete the character. Where an example needs it, write it as an escape sequence.
    """
    return locate(snippet, _hidden)


def _hidden(text: str) -> Iterator[Hit]:
    if text.isascii():
        return
    for run in _RUN.finditer(text):
        if not _has_a_use(text, run):
            first, count = run[0][0], len(run[0])
            name = f"U+{ord(first):04X} {unicodedata.name(first, '')}".strip()
            many = f"{count:,} invisible characters, starting with {name}"
            yield run.start(), many if count > 1 else f"invisible character {name}"


def _has_a_use(text: str, run: re.Match[str]) -> bool:
    start, end = run.span()
    if start and _FLAG.fullmatch(text, start - 1, end):
        return True
    if len(run[0]) > _LONGEST_IN_WRITING or _SMUGGLED.search(run[0]):
        return False
    if _DIRECTION.search(run[0]):
        return bool(_RIGHT_TO_LEFT.search(text, max(0, start - _NEARBY), end + _NEARBY))
    around = text[start - 1 : start] + text[end : end + 1]
    # Site generators give a heading's anchor link this as its text.
    is_anchor = run[0] == "\u200b" and around == "[]"
    # Editors leave an emoji's selector behind, and it can hide nothing by itself.
    return is_anchor or run[0] == "\ufe0f" or not around.isascii()
