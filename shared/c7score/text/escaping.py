"""Make text from snippets and judges safe to show: it can never steer a terminal or a log."""

import json
import re

# Controls, line separators, and the characters that hide text or turn its direction.
_ACTIVE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff"
    "\ud800-\udfff\ufffe\uffff\U000e0000-\U000e007f]"
)
_COMMAND = re.compile(r"^ *+:(?=:)|##(?=\[)", re.MULTILINE)


def inert(text: str) -> str:
    """Spell out such characters as escapes. Line breaks and tabs stay."""
    return _ACTIVE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def one_line(text: str) -> str:
    return " ".join(inert(text).split())


def inert_log(report: str) -> str:
    """In a CI log, a line that starts with `::`, or holds `##[`, is a command to the runner."""
    return _COMMAND.sub(r"\g<0>\\", report)


def inert_json(text: str) -> str:
    """JSON escapes the first 32 controls only. This escapes the rest, and changes no value."""
    if text.isascii() and "\x7f" not in text:
        return text
    return _ACTIVE.sub(lambda found: json.dumps(found[0])[1:-1].replace("\x7f", r"\u007f"), text)
