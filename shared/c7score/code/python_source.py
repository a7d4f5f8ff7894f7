"""Split Python source into statements. `ast` accepts only the running interpreter's grammar."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from c7score.code.lexer import Dialect, bare_lines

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
