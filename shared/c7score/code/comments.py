"""The comments in a block of code, and those that switch rules off."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from c7score.code.lexer import Dialect, tokens

SWITCHABLE = frozenset(
    {"unknown-import", "unknown-attribute", "unknown-argument", "missing-argument"}
    | {"wrong-argument", "missing-await", "not-a-collection", "undefined-name"}
    | {"unknown-command", "unknown-reference", "wrong-signature", "removed-name"}
    | {"deprecated-api", "invalid-syntax"}
)
_COMMENT_MARKS = re.compile(r"^(?:#++|//++)|^/\*++(.*?)(?:\*/)?\Z", re.DOTALL)
_NO_CODE = re.compile(r"\s*+(?:>>>|\.\.\.|\{)?\s*+")
_SWITCH = re.compile(r"\bc7score:\s*+ignore(-page)?(?:[ \t]*+\[([^][]*+)\]|(?![\w-]|[ \t]*+\[))")


class CodeComment(NamedTuple):
    text: str
    line: int
    alone: bool
    """No code stands before it on its line."""


def comments_in(code: str) -> Iterator[CodeComment]:
    line, counted = 1, 0
    for token in tokens(code, Dialect.ANY) if re.search(r"#|/[/*]", code) else ():
        if token.is_comment and (text := _COMMENT_MARKS.sub(r"\1", token.text, 1)):
            at = token.start
            start = code.rfind("\n", counted, at) + 1
            line += code.count("\n", counted, at)
            alone = bool((start or not counted) and _NO_CODE.fullmatch(code, start, at))
            counted = at
            yield CodeComment(text.strip(), line, alone)


def switched_off(comments: Iterable[str], *, page: bool) -> frozenset[str]:
    """The rules that `c7score: ignore` names or, with `page`, `c7score: ignore-page`."""
    rules: set[str] = set()
    for comment in comments:
        for switch in _SWITCH.finditer(comment):
            if bool(switch[1]) == page:
                rules.update(SWITCHABLE if switch[2] is None else re.findall(r"[\w-]++", switch[2]))
    return SWITCHABLE & rules
