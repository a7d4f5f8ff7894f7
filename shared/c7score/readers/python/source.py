"""Parse a Python file as far as possible, and read its nodes as they were written."""

import ast
import re
import warnings
from itertools import accumulate
from textwrap import dedent
from typing import NamedTuple

from c7score.code.lexer import Dialect, replace_tokens, tokens
from c7score.code.python_versions import oldest_syntax
from c7score.limits import MEGABYTE
from c7score.snippets.places import Span, spans_of

# Escapes that stand for a line break or a tab are left, so that lines keep their numbers.
_ESCAPE = re.compile(r"""\\([\\'"])|\A\\(?=\n)|\\[bf]$""", re.MULTILINE)
_JOIN = re.compile(r"(?<!\A)(?<!\\)((?:\\\\)*+)\\\n")
_OPENING, _CLOSING = re.compile(rb"\(\s*+\Z"), re.compile(rb"\s*+\)")
_INDENT = re.compile(rb"[ \t]*+")
_COMMENT_ABOVE, _COMMENT_BESIDE = re.compile(r"\s*+#: ?(.*+)"), re.compile(rb"[ \t]*+#: ?(.*+)")
_MAX_INDENT = 100
# A syntax tree takes up to 300 times the memory of its source.
_MAX_PARSED = 2 * MEGABYTE
_MAX_ATTEMPTS = 8

Located = ast.stmt | ast.expr
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


class Docstring(NamedTuple):
    text: str
    line: int
    spans: tuple[Span, ...] = ()
    """Where a backslash joins lines: the file's true lines, for a text counted from `line`."""


class Source:
    """Syntax that is too new for this interpreter is rewritten, and a broken end is cut off."""

    def __init__(self, text: str) -> None:
        self.lines = text.split("\n")
        code, self.tree, self.unread_from = _parse_start(text)
        # The columns in a syntax tree count bytes.
        self._bytes = code.encode()
        self._starts = [0, *(found.end() for found in re.finditer(b"\n", self._bytes))]

    def start(self, node: Located) -> int:
        return self._starts[node.lineno - 1] + node.col_offset

    def end(self, node: Located) -> int:
        return self._starts[last_line(node) - 1] + (node.end_col_offset or 0)

    def between(self, start: int, end: int) -> str:
        """The code between two offsets, without its comments."""
        code = self._bytes[start:end].decode()
        return replace_tokens(
            code, Dialect.PYTHON, lambda token: "" if token.is_comment else token.text
        )

    def one_line(self, node: Located) -> str:
        return " ".join(self.between(self.start(node), self.end(node)).split())

    def bracketed(self, node: ast.expr) -> str:
        """On one line, with any brackets around it, which are not part of the node."""
        start, end = self.start(node), self.end(node)
        opening = _OPENING.search(self._bytes, max(0, start - _MAX_INDENT), start)
        if opening and (closing := _CLOSING.match(self._bytes, end)):
            start, end = opening.start(), closing.end()
        return " ".join(self.between(start, end).split())

    def doc_comment(self, node: ast.stmt) -> Docstring | None:
        """Sphinx documents a variable by `#:` comments beside it or above it."""
        if beside := _COMMENT_BESIDE.match(self._bytes, self.end(node)):
            return Docstring(beside[1].decode(), last_line(node))
        if not _INDENT.fullmatch(self._bytes, self._starts[node.lineno - 1], self.start(node)):
            return None
        first, written = node.lineno, []
        while first > 1 and (above := _COMMENT_ABOVE.match(self.lines[first - 2])):
            written.append(above[1])
            first -= 1
        return Docstring("\n".join(reversed(written)), first) if written else None

    def docstring(self, node: ast.expr) -> Docstring | None:
        """From the file's text, since the node's value has other lines once escapes are applied."""
        if not (isinstance(node, ast.Constant) and isinstance(node.value, str)):
            return None
        rows = self.between(self.start(node), self.end(node)).split("\n")
        rows[1:-1] = self.lines[node.lineno : last_line(node) - 1]
        written = "\n".join(rows)
        string = written.lstrip("rRuU")
        spans: tuple[Span, ...] = ()
        if [token.text for token in tokens(string, Dialect.PYTHON)] != [string]:
            text = node.value  # Several strings in a row.
        else:
            width = 3 if string.startswith(('"""', "'''")) else 1
            text = string[width:-width]
            if written[0] not in "rR":
                text = _JOIN.sub("\\1\0", text)
                if "\0" in text:
                    heights = (row.count("\0") + 1 for row in text.split("\n"))
                    numbers = accumulate(heights, initial=node.lineno)
                    spans = (Span("", 1, node.lineno - 1), *spans_of("", numbers))
                text = _ESCAPE.sub(lambda escape: escape[1] or "", text.replace("\0", ""))
        opening, _, rest = text.expandtabs().partition("\n")
        text = f"{opening.strip()}\n{dedent(rest)}".rstrip()
        return Docstring(text, node.lineno, spans) if text else None


def last_line(node: Located) -> int:
    return node.end_lineno or node.lineno


def definition_lines(text: str, name: str) -> range | None:
    """The lines of the function or class with this dotted name, with its decorators."""
    body = Source(text).tree.body
    for part in name.split("."):
        definitions = (each for each in body if isinstance(each, (ast.ClassDef, *FUNCTIONS)))
        found = next((each for each in definitions if each.name == part), None)
        if found is None:
            return None
        first = min(each.lineno for each in (found, *found.decorator_list))
        body, lines = found.body, range(first, last_line(found) + 1)
    return lines


def _parse_start(text: str) -> tuple[str, ast.Module, int]:
    """The code that parses, its tree, and the first line that was left out, or else 0."""
    cut = text.count("\n", 0, _MAX_PARSED) + 1 if len(text) > _MAX_PARSED else 0
    for attempt in range(_MAX_ATTEMPTS):
        code = _before(text, cut) if cut else f"{text}\n"
        try:
            with warnings.catch_warnings(action="ignore"):
                return code, ast.parse(code), cut
        except SyntaxError as error:
            if attempt == 0:
                text = oldest_syntax(text[: _MAX_PARSED + 1])
            elif error.lineno and (not cut or error.lineno < cut):
                cut = min(error.lineno, text.count("\n") + 1)
            else:
                # The cut lies inside a statement, such as a `try`, that cannot end there.
                above = enumerate(code.split("\n")[: cut - 1], 1)
                cut = max((number for number, line in above if line[:1].isalpha()), default=1)
        except (ValueError, RecursionError, MemoryError):
            break
    return "", ast.parse(""), 1


def _before(text: str, line: int) -> str:
    """The lines above this one. `pass` takes its place, as a block may not be empty."""
    *above, last = text.split("\n")[:line]
    return "\n".join([*above, last.removesuffix(last.lstrip()) + "pass\n"])
