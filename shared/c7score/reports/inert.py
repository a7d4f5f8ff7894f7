"""Make text from snippets and judges safe to show: it can never steer a terminal or a log."""

import re

# Controls, line separators, and the characters that hide text or turn its direction.
_ACTIVE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff"
    "\ud800-\udfff\ufffe\uffff\U000e0000-\U000e007f]"
)


def inert(text: str) -> str:
    """Spell out such characters as escapes. Line breaks and tabs stay."""
    return _ACTIVE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def one_line(text: str) -> str:
    return " ".join(inert(text).split())
