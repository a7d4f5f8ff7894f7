"""Escape untrusted text, so that it cannot control a terminal or a CI log."""

import json
import re

# Controls, line separators, and the characters that hide text or change its direction.
_CONTROLS = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff"
    "\ud800-\udfff\ufffe\uffff\U000e0000-\U000e007f]"
)
_CI_COMMAND = re.compile(r"^ *+:(?=:)|##(?=\[)", re.MULTILINE)


def escape_controls(text: str) -> str:
    """Write control and invisible characters as escapes. Line breaks and tabs stay."""
    return _CONTROLS.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def one_line(text: str) -> str:
    return " ".join(escape_controls(text).split())


def escape_ci_commands(report: str) -> str:
    """In a CI log, a line that starts with `::`, or holds `##[`, is a command to the runner."""
    return _CI_COMMAND.sub(r"\g<0>\\", report)


def escape_json_controls(text: str) -> str:
    """JSON escapes the first 32 controls only. This escapes the rest, and changes no value."""
    return _CONTROLS.sub(lambda found: json.dumps(found[0])[1:-1].replace("\x7f", r"\u007f"), text)
