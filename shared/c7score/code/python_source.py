"""Split Python source into statements. `ast` accepts only the running interpreter's grammar."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from c7score.code.lexer import UNREAD, Dialect, Token, bare_lines, replace_tokens

__all__ = ["OPENERS", "UNREAD", "Statement", "definition", "masked", "statements"]

OPENERS = {")": "(", "]": "[", "}": "{"}
_MARK = re.compile(r"[][(){}:]")


@dataclass(slots=True)
class Statement:
    line: int
    indent: int
    text: str = ""
    has_colon: bool = False  # Outside brackets.
    unclosed: list[tuple[str, int]] = field(default_factory=list)  # Each bracket, and its line.
    stray: tuple[str, int] | None = None  # A closing bracket that does not match, and its line.

    def line_at(self, offset: int | None = None) -> int:
        return self.line + self.text.count("\n", 0, offset)


def masked(code: str) -> str:
    """The code with the inside of its strings and comments blanked. Offsets stay as they are."""

    def blank(token: Token) -> str:
        text = token.text
        is_open = text[:3] in ('"""', "'''") and not text.endswith(text[:3], 3)
        if token.is_unknown or is_open:
            return UNREAD
        return " " * len(text) if token.is_comment else f'"{"_" * (len(text) - 2)}"'

    return replace_tokens(code, Dialect.PYTHON, blank)


def statements(code: str) -> Iterator[Statement]:
    """Join the lines that a bracket, a string or a backslash continues."""
    lines, current = bare_lines(code, Dialect.PYTHON), None
    for number, line in enumerate(lines, 1):
        if current is None and not line.strip():
            continue
        current = current or Statement(number, len(line) - len(line.lstrip()))
        for mark in _MARK.findall(line):
            if mark == ":":
                current.has_colon |= not current.unclosed
            elif mark not in OPENERS:
                current.unclosed.append((mark, number))
            elif current.unclosed and current.unclosed[-1][0] == OPENERS[mark]:
                current.unclosed.pop()
            else:
                current.stray = (mark, number)
                break
        if current.stray or number == len(lines) or not (current.unclosed or line.endswith("\\")):
            current.text = "\n".join(lines[current.line - 1 : number]).strip()
            yield current
            current = None


def definition(code: str, name: str) -> list[str] | None:
    """The lines of the function or class with this dotted name, with its decorators."""
    body = list(statements(code))
    for part in name.split("."):
        head = re.compile(rf"(?:(?:async\s++)?def|class)\s++{re.escape(part)}\b")
        siblings = [at for at, each in enumerate(body) if each.indent <= body[0].indent]
        start = next((at for at in siblings if head.match(body[at].text)), None)
        if start is None:
            return None
        first, end = start, next((at for at in siblings if at > start), len(body))
        while first - 1 in siblings and body[first - 1].text.startswith("@"):
            first -= 1
        span, body = slice(body[first].line - 1, body[end - 1].line_at()), body[start + 1 : end]
    return code.split("\n")[span]
