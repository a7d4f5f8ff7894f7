"""Check a code block in its language.

Documentation is full of fragments, signatures, elisions and output, which no grammar accepts. So
only errors that no surrounding code could fix are reported. Other languages are not checked.
"""

import re

from c7score.code.syntax.c_family import TEXT, c_error
from c7score.code.syntax.json import json_error
from c7score.code.syntax.mistakes import Mistake
from c7score.code.syntax.python import python_error
from c7score.snippets.model import Block

SYNTAX_REVISION = 3
"""Raise it with any change to a verdict or a message: it keys the cached snippet reviews."""

_PYTHON = frozenset({"python", "py", "python3"})
_SCRIPT = frozenset({"cjs", "javascript", "js", "mjs", "ts", "typescript"})
_C_FAMILY = _SCRIPT | (
    {"c", "c++", "cpp", "cs", "csharp", "dart", "go", "java", "kotlin", "php", "scala", "swift"}
)
_MAX_LENGTH = 20_000
_ESCAPED_LINES = re.compile(r"[;{}):]\\n")


def syntax_error(block: Block) -> Mistake | None:
    language, code = block.language.lower(), block.code
    if len(code) > _MAX_LENGTH:
        return None
    if language == "json":
        return json_error(code)
    if language not in _PYTHON and language not in _C_FAMILY:
        return None
    if "\n" not in code and _ESCAPED_LINES.search(TEXT.sub(_drop_strings, code)):
        message = "the program is on one line, with a literal \\n for each line break"
        return Mistake(message, 1, whole_block=True)
    return python_error(code) if language in _PYTHON else c_error(code, language in _SCRIPT)


def _drop_strings(token: re.Match[str]) -> str:
    return "" if token[0][0] in "\"'`" and not token["unknown"] else token[0]
