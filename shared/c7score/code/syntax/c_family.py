"""Syntax errors in JavaScript and other languages with C's brackets, strings and comments."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from c7score.code.lexer import UNREAD, Dialect, bare_lines
from c7score.code.python_source import OPENERS
from c7score.code.syntax.mistakes import ESCAPED_LINE_BREAK, ESCAPED_LINE_MESSAGE, Mistake

_DOUBLED_OPERATOR = re.compile(r" (?<=[\w\])\"] )(?:==?|[-+*]) ==?(?= [\w\"(\[{])")
_ELISION = re.compile(r"\.\.\.(?![\w\[(])|…|\{\{|\{%|(?<!\w)<[\w -]++>|^[-+] ", re.MULTILINE)
_SCRIPT_STATEMENT = re.compile(
    r"\s*+(?:(?:const|let|var|export|import|throw) [\w{\[]|return\b(?!:))"
)
_LOOP_HEAD = re.compile(r"\bfor(?: await)? ?$")
_LABEL = re.compile(r"\s*+(?:case\b|\w++:$)")
_MARK = re.compile(r"[][(){};]")


@dataclass(slots=True)
class _Bracket:
    mark: str
    number: int
    indent: int
    heads_loop: bool
    has_body: bool = False
    dedented: bool = False  # A later line is indented no deeper than the bracket's own.


def c_error(code: str, script: bool) -> Mistake | None:
    return None if _ELISION.search(code) else next(_mistakes(code, script), None)


def _mistakes(code: str, script: bool) -> Iterator[Mistake]:
    """A fragment may stop inside brackets or close earlier ones.

    It cannot cross them, or go on past the end of one that it never closes.
    """
    lines = bare_lines(code, Dialect.C_FAMILY)
    opened: list[_Bracket] = []
    for number, line in enumerate(lines, 1):
        if _DOUBLED_OPERATOR.search(line):
            yield Mistake("two operators have no value between them", number)
        if ESCAPED_LINE_BREAK.search(line):
            yield Mistake(ESCAPED_LINE_MESSAGE, number)
        if script and opened and opened[-1].mark != "{" and _SCRIPT_STATEMENT.match(line):
            yield from _interrupted(opened[-1])
        indent = len(line) - len(line.lstrip())
        for found in _MARK.finditer(line):
            mark, at = found[0], found.start()
            if mark in "([{":
                loop = bool(_LOOP_HEAD.search(line, max(0, at - 12), at))
                opened.append(_Bracket(mark, number, indent, loop))
            elif opened and mark == ";":
                yield from _interrupted(opened[-1]) if script else ()
            elif opened and (last := opened.pop().mark) != OPENERS[mark]:
                yield Mistake(f"'{mark}' closes '{last}'", number)
        _follow_indentation(opened, line, number, indent)
    if UNREAD not in lines[-1]:
        yield from (_never_closed(bracket) for bracket in opened if bracket.dedented)
        yield from _left_open(opened, lines) if script else ()


def _left_open(opened: list[_Bracket], lines: list[str]) -> Iterator[Mistake]:
    """A fragment does not close a call's last argument at the margin, and stop short of its `)`."""
    last = next((each.rstrip() for each in reversed(lines) if each.strip()), "")
    if [each.mark for each in opened] == ["("] and last == " " * opened[0].indent + "}":
        yield _never_closed(opened[0])


def _interrupted(bracket: _Bracket) -> Iterator[Mistake]:
    """In JavaScript a statement can appear in braces or a loop's head, and in no other bracket."""
    if bracket.mark != "{" and not bracket.heads_loop:
        yield _never_closed(bracket)


def _follow_indentation(opened: list[_Bracket], line: str, number: int, indent: int) -> None:
    # A line that opens with a quote may be the end of a long string, whose margin means nothing.
    if line.strip()[:1] in ("", '"', "\\") or _LABEL.match(line):
        return
    bracket = next((each for each in reversed(opened) if each.number < number), None)
    if bracket is None:
        return
    if indent > bracket.indent:
        bracket.has_body = True
    elif bracket.has_body and bracket.mark == "{":
        bracket.dedented = True


def _never_closed(bracket: _Bracket) -> Mistake:
    return Mistake(f"'{bracket.mark}' is never closed", bracket.number)
