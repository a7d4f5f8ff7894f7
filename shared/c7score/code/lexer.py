"""The one lexer: find the strings and comments in code, which need not be complete or valid."""

import re
from collections.abc import Callable, Iterator
from enum import Enum
from typing import NamedTuple

UNREAD = "\0"
"""Replaces the rest of the code from the point where strings can't be told from code."""

_SHORT = r""" "(?:[^"\\\n]|\\.)*+" | '(?:[^'\\\n]|\\.)*+' """
_ANY_STRING = rf"""(?P<long>\"\"\"|''').*?(?:(?P=long)|\Z) | {_SHORT} | `[^`]*+`"""
# The fields of an f-string or t-string may hold line breaks and the string's own quotes.
_FIELD = r"""\{(?:[^{}"']|"[^"\n]*+"|'[^'\n]*+'|\{[^{}]*+\})*+\}"""
_PYTHON_STRING = rf"""
    (?P<long>\"\"\"|''')(?:\\.|.)*?(?:(?P=long)|\Z)
    | (?P<quote>["'])(?i:(?<=\b[ft].)|(?<=\b(?:r[ft]|[ft]r).))
      (?:\\[^{{]|\{{\{{|{_FIELD}|(?!(?P=quote))[^{{\n])*+(?P=quote)
    | {_SHORT}
"""


def _grammar(string: str, comment: str, unknown: str = "(?!)") -> re.Pattern[str]:
    """From `unknown` on, the code cannot be followed."""
    pattern = f"{string} | (?P<comment>{comment}) | (?P<unknown>(?:{unknown}).*+)"
    return re.compile(pattern, re.VERBOSE | re.DOTALL | re.MULTILINE)


class Dialect(Enum):
    PYTHON = _grammar(_PYTHON_STRING, comment=r"\#[^\n]*+", unknown=r"""["'`]""")
    C_FAMILY = _grammar(
        _SHORT + r"| `(?:[^`$\\]|\\[^`]|\$\{[^`{}]*+\}|\$(?!\{))*+`",
        comment=r"//[^\n]*+ | /\*.*?(?:\*/|\Z)",
        # A regular expression, a nested template or a macro may hold anything.
        unknown=r"""["'`\#] | (?<![\w)\]][ ])/ | /(?![ ])""",
    )
    ANY = _grammar(_ANY_STRING, comment=r"(?<![\w.:])(?:\#|//)[^\n]*+ | (?<![\w.])/\*.*?(?:\*/|\Z)")
    """Any language, with everything that may be a comment."""
    CAUTIOUS = _grammar(
        _ANY_STRING,
        comment=r"""
        (?:^[ \t]*+(?:\#(?![!\[]|include|define|[\w-]++[ ]*+\{)|//|--[ ])|(?<=\s)(?:\#|//)[ ])
        [^\n]*+ | (?<![\w./*])/\*(?!/).{0,4000}?\*/ | <!--.{0,4000}?-->
        """,
    )
    """Any language, with only what is surely a comment. Hashes in answer keys depend on it."""


class Token(NamedTuple):
    text: str
    start: int
    is_comment: bool
    is_unknown: bool


def tokens(code: str, dialect: Dialect) -> Iterator[Token]:
    for found in dialect.value.finditer(code):
        yield Token(found[0], found.start(), bool(found["comment"]), bool(found["unknown"]))


def replace_tokens(code: str, dialect: Dialect, replace: Callable[[Token], str]) -> str:
    pieces, done = [], 0
    for token in tokens(code, dialect):
        pieces += [code[done : token.start], replace(token)]
        done = token.start + len(token.text)
    return "".join(pieces) + code[done:]


def bare_lines(code: str, dialect: Dialect) -> list[str]:
    """The code without its comments and with its strings emptied. Lines keep their numbers."""

    def blank(token: Token) -> str:
        if token.is_unknown:
            return UNREAD
        breaks = token.text.count("\n")
        return "\n" * breaks if token.is_comment else '"' + "\\\n" * breaks + '"'

    return replace_tokens(code, dialect, blank).expandtabs(4).split("\n")
