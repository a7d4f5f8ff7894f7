"""Syntax errors in JSON."""

import json
import re

from c7score.code.syntax.mistakes import ELISION, Mistake

_COMMENT_OR_DIFF = re.compile(r"//|/\*|#|^[ \t]*+[-+](?!\d)", re.MULTILINE)
# A name, a type or a variable where a value belongs, or a capitalised name where a key does.
_PLACEHOLDER = re.compile(r"Expecting (?:value:(?!True|False|None)\w|[^:]*:(?:[$<%@]|[A-Z_]{2}))")
_MAX_BRACKETS = 500  # How deep `json` can nest depends on the interpreter.


def json_error(code: str) -> Mistake | None:
    if not code.startswith(("{", "[")) or code.count("{") + code.count("[") > _MAX_BRACKETS:
        return None
    try:
        json.loads(code, parse_int=str)
    except json.JSONDecodeError as error:
        before, rest = code[: error.pos].rstrip(), code[error.pos :]
        # Several documents in one block, or the start of one, are fragments.
        if error.msg == "Extra data" or not rest or _PLACEHOLDER.match(f"{error.msg}:{rest}"):
            return None
        if ELISION.search(code) or _COMMENT_OR_DIFF.search(code):
            return None
        if (rest[0] in "]}" and before.endswith(",")) or error.msg.startswith("Illegal trailing"):
            # Python 3.13 points at the comma. Earlier versions point after it, in other words.
            comma = error.pos if rest[0] == "," else len(before)
            return Mistake("JSON: Illegal trailing comma", code.count("\n", 0, comma) + 1)
        return Mistake(f"JSON: {error.msg}", error.lineno)
    return None
