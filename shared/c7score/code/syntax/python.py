"""Syntax errors in Python, found from its tokens so that every interpreter gives one verdict."""

import keyword
import re
from collections.abc import Iterator

from c7score.code.python_source import UNREAD, Statement, statements
from c7score.code.syntax.mistakes import (
    DOUBLED_OPERATOR,
    ELISION,
    ESCAPED_LINE_BREAK,
    ESCAPED_LINE_MESSAGE,
    Mistake,
)

_SESSION = re.compile(r"^[ \t]*+(?:>>>|[$%!>]|In \[|pip |python3? |uv )", re.MULTILINE)
_HEAD = re.compile(r"(?:async )?(if|elif|else|for|while|with|try|except|def|class)\b")
_KEYWORD = r"(?:def|class|import|return|raise|while|with|elif|try:|pass$)(?![\w=]| ?[=:,])"
_ACTION = re.compile(
    r"(?:return|raise|await|assert|from [\w.]++ import)\b|@?[\w.]++(?:, \w++)*+(?: ?=|[(\[])"
)
_ADJACENT = re.compile(r'(\b\w++|[])}"])\s++(?=(\w++"?|"))')
_WORDS = {*keyword.kwlist, "match", "case", "type", "lazy"} - {"True", "False", "None"}
_NO_OPERAND = re.compile(r"[\w\])\"](?: ?, ?,|(?<=\w)\( ?,| [-+] (?:[*/%] |\)))")
_PRINT = re.compile(r'print (?!(?:if|in|is|or|and|not)\b)[\w"].*[=(]')
_ASSIGNED_CONDITION = re.compile(r"(?:if|elif|while) [\w.]++ ?=(?!=)")
# A backtick is markup, and an f-string may nest deeper than the tokenizer follows.
_UNCERTAIN_QUOTE = re.compile(r"""`|\br?[ft]r?["'].*\{[^}]*(?:["'{]|$)""", re.IGNORECASE)
_BODIES = {"def": "function definition", "class": "class definition"}


def python_error(code: str) -> Mistake | None:
    found = None if _SESSION.search(code) else next(_mistakes(code), None)
    return found and Mistake(f"Python: {found.message}", found.line)


def _mistakes(code: str) -> Iterator[Mistake]:
    previous, indents = Statement(0, 0), [0]
    outside = False  # Whether a statement has shown that no bracket was open before the block.
    for each in statements(code):
        if _PRINT.match(each.text):
            message = "Missing parentheses in call to 'print'. Did you mean print(...)?"
            yield Mistake(message, each.line)
        gap = next(filter(_lacks_operator, _ADJACENT.finditer(each.text)), None)
        is_code = _ACTION.match(each.text) or _HEAD.match(each.text)
        if is_code and (escaped := ESCAPED_LINE_BREAK.search(each.text)):
            yield Mistake(ESCAPED_LINE_MESSAGE, each.line_at(escaped.start()))
        if each.text[0] in "+-" or (gap and not (is_code and _in_brackets(gap))):
            return  # The rest may be a diff, prose or output.
        outside |= bool(re.match(_KEYWORD, each.text))
        yield from _indentation(previous, each, indents)
        if each.text.endswith(UNREAD):
            number = each.line_at()
            line = code.split("\n")[number - 1]
            if is_code and not _UNCERTAIN_QUOTE.search(line) and not ELISION.search(line):
                yield Mistake(f"unterminated string literal (detected at line {number})", number)
            return
        yield from _brackets(each, outside)
        yield from _operators(each, None if ELISION.search(each.text) else gap)
        previous = each


def _lacks_operator(pair: re.Match[str]) -> bool:
    """Whether two neighbouring tokens are both values. Two strings are joined into one."""
    return not (pair[1] in _WORDS or pair[2] in _WORDS or pair[1] == pair[2][-1] == '"')


def _in_brackets(gap: re.Match[str]) -> bool:
    before = gap.string[: gap.end(1)]
    return sum(map(before.count, "([{")) > sum(map(before.count, ")]}"))


def _operators(statement: Statement, gap: re.Match[str] | None) -> Iterator[Mistake]:
    text, line_at = ELISION.split(statement.text, 1)[0], statement.line_at
    if _ASSIGNED_CONDITION.match(text):
        yield Mistake("invalid syntax. Maybe you meant '==' or ':=' instead of '='?", line_at(0))
    if found := DOUBLED_OPERATOR.search(text) or _NO_OPERAND.search(text):
        yield Mistake(f"a value is missing in '{found[0].strip()}'", line_at(found.start()))
    # Two names on a line are a placeholder or a typed signature, as in `run(int count)`.
    if gap and ("\n" in gap[0] or not (gap[1].isidentifier() and gap[2].isidentifier())):
        yield Mistake("invalid syntax. Perhaps you forgot a comma?", line_at(gap.start()))


def _brackets(statement: Statement, outside: bool) -> Iterator[Mistake]:
    text, *elided = ELISION.split(statement.text, 1)
    if statement.stray and not elided:
        mark, line = statement.stray
        if statement.unclosed:
            message = f"closing parenthesis '{mark}' does not match opening parenthesis"
            yield Mistake(f"{message} '{statement.unclosed[-1][0]}'", line)
        elif outside:
            yield Mistake(f"'{mark}' closes nothing", line)
    elif statement.unclosed:
        # A fragment may stop inside a bracket, but cannot go on with new statements.
        mark, line = statement.unclosed[-1]
        first, _, rest = text.partition("\n")
        action = rf"^ {{0,{statement.indent}}}[\w.]++ ?[=(].*(?<!,)$"
        head = mark == "(" and _HEAD.match(first) and first.rstrip().endswith(":")
        if head or re.search(rf"^ *+{_KEYWORD}|{action}", rest, re.MULTILINE):
            yield Mistake(f"'{mark}' was never closed", line)


def _indentation(previous: Statement, current: Statement, indents: list[int]) -> Iterator[Mistake]:
    """Check a statement against the one before it, and update the open levels in `indents`."""
    head, deeper = _HEAD.match(previous.text), current.indent > previous.indent
    opens, elided = previous.text.endswith(":"), ELISION.match(current.text)
    if head and not (previous.stray or elided):
        # A head with no body is a signature, and a comment may take the place of a body.
        follows = current.line == previous.line_at() + 1 and current.text[0] != "@"
        if deeper and not previous.has_colon and not ELISION.search(previous.text):
            yield Mistake("expected ':'", previous.line_at())
        if opens and not deeper and follows and _ACTION.match(current.text):
            kind = _BODIES.get(head[1], f"'{head[1]}' statement")
            message = f"expected an indented block after {kind} on line {previous.line}"
            yield Mistake(message, current.line)
    if (deeper and not opens) or previous.stray or current.indent < indents[0]:
        indents.clear()  # A fragment, whose outer levels are unknown.
    elif not (deeper or elided or current.indent in indents):
        yield Mistake("unindent does not match any outer indentation level", current.line)
    indents[:] = [*(each for each in indents if each < current.indent), current.indent]
