"""Check code blocks, each in its language.

Documentation is full of fragments, signatures, elisions and output, which no grammar accepts. So
only errors that no surrounding code could fix are reported. Other languages are not checked.
"""

import re
from collections.abc import Sequence
from functools import cached_property

from c7score.code.lexer import Dialect, replace_tokens
from c7score.code.sessions import is_session, session_inputs
from c7score.code.syntax.c_family import c_error
from c7score.code.syntax.json import json_error
from c7score.code.syntax.mistakes import Mistake
from c7score.code.syntax.python import python_errors
from c7score.snippets.model import Block

SYNTAX_REVISION = 5
"""Raise it with any change to a verdict or a message: it keys the cached snippet reviews."""

_PYTHON = frozenset({"python", "py", "python3"})
_SCRIPT = frozenset({"cjs", "javascript", "js", "mjs", "ts", "typescript"})
_C_FAMILY = _SCRIPT | (
    {"c", "c++", "cpp", "cs", "csharp", "dart", "go", "java", "kotlin", "php", "scala", "swift"}
)
_MAX_LENGTH = 20_000
_ESCAPED_LINES = re.compile(r"[;{}):]\\n")


class SyntaxCheck:
    """All the blocks are checked when the first is asked about, so that ty runs at most once."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self._blocks = blocks

    def error_in(self, block: Block) -> Mistake | None:
        language, code = block.language.lower(), block.code
        if len(code) <= _MAX_LENGTH and not is_session(block):
            if language == "json":
                return json_error(code)
            if language in _PYTHON | _C_FAMILY and _is_on_one_line(code):
                return Mistake(
                    "the program is on one line, with a literal \\n for each line break", 1
                )
            if language in _C_FAMILY:
                return c_error(code, language in _SCRIPT)
        for first, source in _python_in(block):
            if mistake := self._python_errors[source]:
                return mistake._replace(line=first + mistake.line - 1)
        return None

    @cached_property
    def _python_errors(self) -> dict[str, Mistake | None]:
        sources = list({source for block in self._blocks for _, source in _python_in(block)})
        return dict(zip(sources, python_errors(sources), strict=True))


def _python_in(block: Block) -> list[tuple[int, str]]:
    """Each piece of Python that stands alone, with its first line."""
    whole = [(1, block.code)] if block.language.lower() in _PYTHON else []
    pieces = session_inputs(block.code) if is_session(block) else whole
    return [(first, source) for first, source in pieces if len(source) <= _MAX_LENGTH]


def _is_on_one_line(code: str) -> bool:
    if "\n" in code:
        return False
    without_strings = replace_tokens(
        code, Dialect.C_FAMILY, lambda token: token.text * (token.is_comment or token.is_unknown)
    )
    return bool(_ESCAPED_LINES.search(without_strings))
