"""Turn users' code and prose into markup: escaped, highlighted, and with parts of it marked."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

from markupsafe import Markup, escape
from pygments.lexers import get_lexer_by_name
from pygments.token import Token
from pygments.util import ClassNotFound

from c7score.text.escaping import escape_controls

_CODE_SPAN = re.compile(r"(?<!`)(`{1,3})(?!`)([^`]{1,300}?)\1(?!`)")
# A line break that only wraps a paragraph, and starts no list item, table row or indented line.
_WRAP = re.compile(r"(?<=\S)\n(?![\s|>]|[-*+] |\d+[.)] )")
# Some lexers take quadratic time over one long line.
_LONGEST_LEXED_LINE = 1_000
_COLOURS = {
    Token.Comment: "c",
    Token.Generic.Prompt: "c",
    Token.Generic.Output: "c",
    Token.Keyword: "k",
    Token.Operator.Word: "k",
    Token.Name.Tag: "k",
    Token.Literal.String: "s",
    Token.Literal.Number: "n",
    Token.Name.Builtin: "f",
    Token.Name.Class: "f",
    Token.Name.Decorator: "f",
    Token.Name.Function: "f",
    Token.Name.Attribute: "f",
}


class Span(NamedTuple):
    start: int
    end: int
    kind: str
    """A class of page.css."""


def highlighted(code: str, language: str, marks: Sequence[Span] = ()) -> Markup:
    return _markup(code, list(_colours(code, language)), marks)


def inline(text: str, marks: Sequence[Span] = ()) -> Markup:
    """Text between backticks is set as code."""
    if "`" not in text and not marks:
        return escape(escape_controls(text))
    spans = []
    for found in _CODE_SPAN.finditer(text):
        start, end = found.span(2)
        spans += [Span(found.start(), start, "tick"), Span(start, end, "code")]
        spans.append(Span(end, found.end(), "tick"))
    return _markup(text, spans, marks)


def paragraphs(text: str, marks: Sequence[Span] = ()) -> Markup:
    return inline(_WRAP.sub(" ", text), marks)


@cache
def _lexer(language: str) -> Any:
    try:
        return get_lexer_by_name(language)
    except ClassNotFound:
        return None


def _colours(code: str, language: str) -> Iterator[Span]:
    is_session = code.startswith(">>> ") and language in ("", "py", "python")
    lexer = _lexer("pycon" if is_session else language.lower())
    if not lexer or max(map(len, code.split("\n"))) > _LONGEST_LEXED_LINE:
        return
    at = 0
    for _, token, text in lexer.get_tokens_unprocessed(code + "\n"):
        start, at = at, at + len(text)
        if kind := next((name for parent, name in _COLOURS.items() if token in parent), ""):
            yield Span(start, at, kind)


def _markup(text: str, spans: Sequence[Span], marks: Sequence[Span]) -> Markup:
    """`spans` do not overlap each other. `marks` may overlap anything."""
    kinds = [""] * len(text)
    for start, end, kind in spans:
        kinds[start:end] = [kind] * len(kinds[start:end])
    edges = sorted({at for span in spans for at in span[:2]})
    pieces = []
    for start, end in pairwise(sorted({0, len(text), *(at for m in marks for at in m[:2])})):
        cuts = pairwise([start, *(at for at in edges if start < at < end), end])
        inner = "".join(_piece(text[a:b], kinds[a]) for a, b in cuts)
        over = " ".join(sorted({each.kind for each in marks if each.start <= start < each.end}))
        pieces.append(f'<mark class="{over}">{inner}</mark>' if over else inner)
    return Markup("".join(pieces))


def _piece(text: str, kind: str) -> str:
    safe = escape(escape_controls(text))
    if kind == "tick":
        return ""
    if kind == "code":
        return f"<code>{safe}</code>"
    return f'<span class="{kind}">{safe}</span>' if kind else str(safe)
