"""Syntax errors in the statements of an interactive Python session."""

import re
from collections.abc import Iterator

from c7score.code.syntax.blocks import syntax_error
from c7score.code.syntax.mistakes import Mistake
from c7score.snippets.model import Block

PROMPT = re.compile(r"[ \t]*+(?:>>>|In \[\d*+\]:)(?: |$)")
_CONTINUATION = re.compile(r"[ \t]*+\.{3,}+:?(?: |$)")
_TAGS = frozenset(
    {"", "text", "python", "py", "python3", "pycon", "python-console", "python-repl", "doctest"}
    | {"ipython", "ipython3"}
)
_LINE_NUMBER = re.compile(r"(?<=\bline )\d++")


def is_session(block: Block) -> bool:
    return block.language.lower() in _TAGS and any(map(PROMPT.match, block.code.split("\n")))


def session_error(code: str) -> Mistake | None:
    """Each statement is checked alone: what lacks a prompt may be output, or its next line."""
    for first, lines in _inputs(code):
        if mistake := syntax_error(Block("python", "\n".join(lines))):
            return _shifted(mistake, first - 1)
    return None


def _shifted(mistake: Mistake, lines: int) -> Mistake:
    message = _LINE_NUMBER.sub(lambda number: str(int(number[0]) + lines), mistake.message)
    return Mistake(message, mistake.line + lines)


def _inputs(code: str) -> Iterator[tuple[int, list[str]]]:
    first, lines = 0, list[str]()
    for number, line in enumerate([*code.split("\n"), ""], 1):
        if lines and (more := _CONTINUATION.match(line)):
            lines.append(line[more.end() :])
            continue
        if lines:
            yield first, lines
        prompt = PROMPT.match(line)
        first, lines = number, [line[prompt.end() :]] if prompt else []
