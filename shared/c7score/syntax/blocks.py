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
from collections.abc import Iterator
from dataclasses import dataclass

from c7score.snippets.model import Block, Snippet

_PYTHON = frozenset({"python", "py", "python3"})
_SCRIPT = frozenset({"cjs", "javascript", "js", "mjs", "ts", "typescript"})
_C_FAMILY = _SCRIPT | (
    {"c", "c++", "cpp", "cs", "csharp", "dart", "go", "java", "kotlin", "php", "scala", "swift"}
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
_PYTHON_TEXT = re.compile(
    r"""\#[^\n]*+ | (?P<long>"{3}|'{3})(?:\\.|.)*?(?:(?P=long)|\Z)
    | "(?:[^"\\\n]|\\.)*+" | '(?:[^'\\\n]|\\.)*+' | (?P<unknown>["'`].*+)""",
    re.DOTALL | re.VERBOSE,
)
# At `unknown` a regular expression, a nested template or a macro starts, and may hold anything.
_C_TEXT = re.compile(
    r"""//[^\n]*+ | /\*.*?(?:\*/|\Z) | "(?:[^"\\\n]|\\.)*+" | '(?:[^'\\\n]|\\.)*+'
    | `(?:[^`$\\]|\\[^`]|\$\{[^`{}]*+\}|\$(?!\{))*+`
    | (?P<unknown>(?:["'`\#]|(?<![\w)\]][ ])/|/(?![ ])).*+)""",
    re.DOTALL | re.VERBOSE,
)
_UNREAD = "\0"
_C_ELISION = re.compile(r"\.\.\.(?![\w\[(])|…|\{\{|\{%|(?<!\w)<[\w -]++>|^[-+] ", re.MULTILINE)
_PYTHON_STATEMENT = re.compile(
    r"\s*+(?:def|class|import|return|raise|while|with|elif|try:|pass$)(?![\w=]| ?[=:,])"
)
_SCRIPT_STATEMENT = re.compile(
    r"\s*+(?:(?:const|let|var|export|import|throw) [\w{\[]|return\b(?!:))"
)
_DOUBLED_OPERATOR = re.compile(r"(?<=[\w\])\"] )(?:==?|[-+*]) ==?(?= [\w\"(\[{])")
_NO_OPERAND = re.compile(r"[\w\])\"] ?, ?,|\w\( ?,|[\w\])\"] [-+] (?:[*/%] |\))")
_LOOP_HEAD = re.compile(r"\bfor(?: await)? ?$")
_LABEL = re.compile(r"\s*+(?:case\b|\w++:$)")
_MARK = re.compile(r"[][(){};]")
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
    if "\n" not in code and _ESCAPED_LINES.search(_C_TEXT.sub(_drop_strings, code)):
        return "the program is on one line, with a literal \\n for each line break"
    return _python_error(code) if language in _PYTHON else _c_error(code, language in _SCRIPT)


def error_line(snippet: Snippet) -> int:
    """The line of the first block with a sure error, or 0 if a parser sees none."""
    return next((snippet.line_of(block) for block in snippet.blocks if syntax_error(block)), 0)


def _drop_strings(token: re.Match[str]) -> str:
    return "" if token[0][0] in "\"'`" and not token["unknown"] else token[0]


def _bare_lines(code: str, text: re.Pattern[str]) -> list[str]:
    """The code without its comments and with its strings emptied, each line at its number."""

    def blank(token: re.Match[str]) -> str:
        if token["unknown"]:
            return _UNREAD
        breaks = "\n" * token[0].count("\n")
        return breaks if token[0][0] in "#/" else f'"{breaks}"'

    return text.sub(blank, code).expandtabs(4).split("\n")


def _at(number: int, fault: str) -> str:
    return f"{fault} (line {number} of the block)"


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
        if _is_sure(error.msg, lines[number - 1 :]) or _is_misindented(error.msg, lines, number):
            return _at(number, f"Python: {error.msg}")
        return next(_python_faults(_bare_lines("\n".join(lines), _PYTHON_TEXT)), None)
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


def _is_misindented(message: str, lines: list[str], number: int) -> bool:
    if not 1 < number <= len(lines) or _ELISION.search(lines[number - 1]):
        return False
    if message.startswith("unindent does not match"):
        return True
    # A list of signatures has no bodies, and a comment may stand in for one.
    return (
        message.startswith("expected an indented block")
        and bool(_BLOCK_HEAD.match(lines[number - 2]))
        and lines[number - 2].endswith(":")
        and bool(re.match(r"\s*+(?:return\b|raise\b|await |[\w.]++(?: = |\())", lines[number - 1]))
    )


def _python_faults(lines: list[str]) -> Iterator[str]:
    """Where the parser says only "invalid syntax", as it does of a signature too."""
    opened: list[str] = []
    outside = False  # Whether a statement has shown that no bracket was open before the block.
    for number, line in enumerate(lines, 1):
        if _ELISION.search(line):
            return
        statement = bool(_PYTHON_STATEMENT.match(line))
        outside |= statement
        if statement and opened:
            yield _at(number, f"Python: '{opened[-1]}' is still open at a new statement")
        if found := _DOUBLED_OPERATOR.search(line) or _NO_OPERAND.search(line):
            yield _at(number, f"Python: a value is missing in '{found[0].strip()}'")
        for mark in _MARK.findall(line):
            if mark in "([{":
                opened.append(mark)
            elif mark in _OPENERS and opened:
                opened.pop()
            elif mark in _OPENERS and outside:
                yield _at(number, f"Python: '{mark}' closes nothing")
        if opened == ["("] and _BLOCK_HEAD.match(line) and line.rstrip().endswith(":"):
            yield _at(number, "Python: '(' was never closed")


def _json_error(code: str) -> str | None:
    if not code.startswith(("{", "[")) or _ELISION.search(code) or re.search(r"//|/\*|#", code):
        return None
    try:
        json.loads(code)
    except json.JSONDecodeError as error:
        # Several documents in one block, or the start of one, are fragments.
        if error.msg != "Extra data" and error.pos < len(code):
            return _at(error.lineno, f"JSON: {error.msg}")
    except (ValueError, RecursionError):
        pass
    return None


@dataclass(slots=True)
class _Bracket:
    mark: str
    number: int
    indent: int
    heads_loop: bool
    has_body: bool = False
    left: bool = False
    """The indentation has come back out of it."""


def _c_error(code: str, script: bool) -> str | None:
    return None if _C_ELISION.search(code) else next(_c_faults(code, script), None)


def _c_faults(code: str, script: bool) -> Iterator[str]:
    """A fragment may stop inside brackets or close earlier ones.

    It cannot cross them, or go on past the end of one that it never closes.
    """
    lines = _bare_lines(code, _C_TEXT)
    opened: list[_Bracket] = []
    for number, line in enumerate(lines, 1):
        if _DOUBLED_OPERATOR.search(line):
            yield _at(number, "two operators have no value between them")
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
            elif opened and (last := opened.pop().mark) != _OPENERS[mark]:
                yield _at(number, f"'{mark}' closes '{last}'")
        _follow_indentation(opened, line, number, indent)
    if _UNREAD not in lines[-1]:
        yield from (_never_closed(bracket) for bracket in opened if bracket.left)


def _interrupted(bracket: _Bracket) -> Iterator[str]:
    """In JavaScript a statement can stand in braces or a loop's head, and in no other bracket."""
    if bracket.mark != "{" and not bracket.heads_loop:
        yield _never_closed(bracket)


def _follow_indentation(opened: list[_Bracket], line: str, number: int, indent: int) -> None:
    # A line that opens with a quote may be the end of a long string, whose margin means nothing.
    if line.strip()[:1] in ("", '"') or _LABEL.match(line):
        return
    bracket = next((each for each in reversed(opened) if each.number < number), None)
    if bracket is None:
        return
    if indent > bracket.indent:
        bracket.has_body = True
    elif bracket.has_body and bracket.mark == "{":
        bracket.left = True


def _never_closed(bracket: _Bracket) -> str:
    return _at(bracket.number, f"'{bracket.mark}' is never closed")
