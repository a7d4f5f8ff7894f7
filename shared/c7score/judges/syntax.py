"""Syntax errors that a parser can be sure of.

Documentation is full of fragments, signatures, elisions and output, which no grammar accepts. So
only faults that no missing context could mend are reported, and other languages get the benefit
of the doubt.
"""

import ast
import json
import re
import textwrap
import warnings

from c7score.snippets.model import Block, Snippet

_PYTHON = frozenset({"python", "py", "python3"})
_C_FAMILY = frozenset(
    {"c", "c++", "cpp", "cs", "csharp", "dart", "go", "java", "kotlin", "php", "scala", "swift"}
    | {"cjs", "javascript", "js", "mjs", "ts", "typescript"}
)
_MAX_LENGTH = 20_000
_ELISION = re.compile(r"\.\.\.|…|\{\{|\{%|<[\w -]++>")
_NOT_PLAIN_PYTHON = re.compile(r"^[ \t]*+(?:>>>|[$%!>]|In \[|pip |python3? |uv )", re.MULTILINE)
_SURE_PYTHON = (
    "does not match opening parenthesis",
    "unterminated string literal",
    "Missing parentheses in call to",
    "Perhaps you forgot a comma",
    "Maybe you meant '=='",
)
_BLOCK_HEAD = re.compile(r"\s*+(?:if|elif|else|for|while|with|try|except|def|class)\b")
_C_TOKEN = re.compile(
    r"""//[^\n]*+|/\*.*?(?:\*/|\Z)|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`[^`$]*+`|[][(){}"'`/#]""",
    re.DOTALL,
)
_OPENERS = {")": "(", "]": "[", "}": "{"}
_ESCAPED_LINES = re.compile(r"[;{}):]\\n")


def syntax_error(block: Block) -> str | None:
    language, code = block.language.lower(), block.code
    if len(code) > _MAX_LENGTH:
        return None
    if language == "json":
        return _json_error(code)
    if language not in _PYTHON and language not in _C_FAMILY:
        return None
    if "\n" not in code and _ESCAPED_LINES.search(_C_TOKEN.sub(_drop_strings, code)):
        return "the program is on one line, with a literal \\n for each line break"
    return _python_error(code) if language in _PYTHON else _bracket_error(code)


def error_line(snippet: Snippet) -> int:
    """The line of the first block with a sure error, or 0 if a parser sees none."""
    return next((snippet.line_of(block) for block in snippet.blocks if syntax_error(block)), 0)


def _drop_strings(token: re.Match[str]) -> str:
    return "" if token[0][0] in "\"'`" else token[0]


def _python_error(code: str) -> str | None:
    if _NOT_PLAIN_PYTHON.search(code):
        return None
    lines = textwrap.dedent(code).split("\n")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            ast.parse("\n".join(lines))
    except SyntaxError as error:
        number = error.lineno or 1
        if _is_sure(error.msg, lines[number - 1 :]):
            return f"Python: {error.msg} (line {number} of the block)"
    except (ValueError, RecursionError, MemoryError):
        pass
    return None


def _is_sure(message: str, rest: list[str]) -> bool:
    """`rest` is the code from the faulty line on."""
    if not rest or _ELISION.search("\n".join(rest[:2])):
        return False
    if message == "expected ':'":
        # With no body under it, the line is a signature.
        return bool(_BLOCK_HEAD.match(rest[0])) and len(rest) > 1 and rest[1][:1].isspace()
    if "was never closed" in message:
        # A fragment may stop inside a bracket, but cannot go on with new statements.
        return any(re.match(r"[\w.]++ ?[=(]", line) for line in rest[1:])
    return any(sure in message for sure in _SURE_PYTHON) and bool(re.search(r"[=(]", rest[0]))


def _json_error(code: str) -> str | None:
    if not code.startswith(("{", "[")) or _ELISION.search(code) or re.search(r"//|/\*|#", code):
        return None
    try:
        json.loads(code)
    except json.JSONDecodeError as error:
        # Several documents in one block, or the start of one, are fragments.
        if error.msg != "Extra data" and error.pos < len(code):
            return f"JSON: {error.msg} (line {error.lineno} of the block)"
    except (ValueError, RecursionError):
        pass
    return None


def _bracket_error(code: str) -> str | None:
    """A fragment may leave brackets open or close earlier ones, but cannot cross them."""
    if _ELISION.search(code):
        return None
    opened: list[str] = []
    for token in _C_TOKEN.finditer(code):
        text = token[0]
        if text in ("(", "[", "{"):
            opened.append(text)
        elif text in _OPENERS:
            if opened and (last := opened.pop()) != _OPENERS[text]:
                line = code.count("\n", 0, token.start()) + 1
                return f"'{text}' closes '{last}' (line {line} of the block)"
        elif len(text) == 1:
            # A regular expression, a template or a macro starts here, and may hold anything.
            return None
    return None
