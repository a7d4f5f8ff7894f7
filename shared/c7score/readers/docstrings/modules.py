"""The outline of a Python file: what it defines and imports, and where each docstring is.

It does not use `ast`, whose grammar is the running interpreter's: scores must not depend on that.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from textwrap import dedent
from typing import Literal, NamedTuple

from c7score.code.python_source import UNREAD, masked

Kind = Literal["module", "class", "function", "attribute"]

_BREAK = re.compile(r"[][(){}]|\\\n|\n")
_MARK = re.compile(r"[][(){},:=]")
_HEAD = re.compile(r"(async\s++)?(def|class)\s++(\w++)")
_STRING = re.compile(r'([rRuU]?)"_*+"')
_ASSIGNMENT = re.compile(r"(self\.)?(\w++)\s*+(?::(?=\s*+\S)|\+?=(?!=))")
_CHAINED = re.compile(r"\s*+(\w++)\s*+=(?!=)")
_ALIAS = re.compile(r"\s*+([^\W\d][\w.]*+)\s*+")
_IMPORT = re.compile(r"(?:from\s++([\w.]++)\s++)?import\b(.*+)", re.DOTALL)
_IMPORTED = re.compile(r"([\w.*]++)(?:\s++as\s++(\w++))?")
_ASKED = re.compile(r"""(?:el)?if \w++ == ["'](\w++)["']:""")
_BASE = re.compile(r"\s*+([\w.]++)(?!\s*+=)")
_ANNOTATED = re.compile(r"\s*+(?:\w++\.)?Annotated\[")
_DOC = re.compile(r'\bDoc\(\s*+([rRuU]?"_*+")')
_DOC_COMMENT = re.compile(r"\s*+#: ?(.*+)")
# Escapes that stand for a line break or a tab are left, so that lines keep their numbers.
_ESCAPE = re.compile(r"""\\([\\'"])|\A\\(?=\n)|\\[bf]$""", re.MULTILINE)
_KEYWORDS = frozenset({"else", "try", "finally", "except", "lambda"})
_MAX_VALUE, _MAX_SIGNATURE = 80, 4000


class Docstring(NamedTuple):
    text: str
    line: int


@dataclass(eq=False)
class Definition:
    name: str
    kind: Kind
    first: int
    last: int
    """The last line of its signature and docstring."""
    signature: str = ""
    """What follows its name."""
    doc: Docstring | None = None
    parameters: list[tuple[str, Docstring]] = field(default_factory=list)
    """Those that are documented in their annotation, with `Doc`."""
    members: dict[str, "Definition"] = field(default_factory=dict)
    bases: list[str] = field(default_factory=list)
    alias: str = ""
    """The dotted name that is assigned to it."""
    is_overload: bool = False

    @property
    def is_documented(self) -> bool:
        return bool(self.doc or self.parameters)


@dataclass(eq=False)
class Module:
    path: str
    lines: list[str]
    top: Definition
    imports: dict[str, str] = field(default_factory=dict)
    """Each name's dotted origin, with leading dots if it is relative."""
    stars: list[str] = field(default_factory=list)
    exported: list[str] | None = None
    """Its `__all__`."""
    unread: int = 0
    """The line from which it could not be read."""


def read_module(text: str, path: str) -> Module:
    return _Reader(text, path).read()


class _Reader:
    def __init__(self, text: str, path: str) -> None:
        self.text, self.bare = text, masked(text)
        self.starts = [0, *(found.end() for found in re.finditer("\n", text))]
        self.module = Module(path, text.split("\n"), Definition("", "module", 1, 1))
        self._asked = ""

    def read(self) -> Module:
        scopes = [(-1, self.module.top)]
        previous: Definition | None = self.module.top
        is_overload = False
        for indent, start, end in self._statements():
            while scopes[-1][0] >= indent:
                if scopes.pop()[1] is previous:
                    previous = None
            scope, code = scopes[-1][1], self.bare[start:end]
            if previous and _STRING.fullmatch(code):
                previous.doc, previous.last = self._string(start, end), self._line(end)
            previous = None
            if scope.kind == "function":
                previous = self._in_function(scope.name, scopes[-2][1], start, end)
            elif code[0] == "@":
                is_overload |= code.endswith("overload")
            elif head := _HEAD.match(self.bare, start, end):
                previous = self._define(scope, head, end)
                previous.is_overload, is_overload = is_overload, False
                scopes.append((indent, previous))
            else:
                previous = self._bind(scope, start, end)
        return self.module

    def _in_function(self, name: str, owner: Definition, start: int, end: int) -> Definition | None:
        """A constructor gives attributes, and a module's `__getattr__` names that load lazily."""
        if name == "__init__" and self.bare.startswith("self.", start):
            return self._assign(owner, start, end)
        if name == "__getattr__" and owner.kind == "module":
            imports = self.module.imports
            if asked := _ASKED.fullmatch(self.text, start, end):
                self._asked = asked[1]
            elif imported := _IMPORT.match(self.bare, start, end):
                self._import(imported[1], imported[2])
            elif origin := imports.get(self.bare[start:end].removeprefix("return ")):
                imports.setdefault(self._asked, origin)
        return None

    def _bind(self, scope: Definition, start: int, end: int) -> Definition | None:
        if imported := _IMPORT.match(self.bare, start, end):
            self._import(imported[1], imported[2])
        elif self.bare.startswith("__all__", start):
            self._export(start, end)
        else:
            return self._assign(scope, start, end)
        return None

    def _statements(self) -> Iterator[tuple[int, int, int]]:
        """Each one's indent, start and end."""
        start = depth = 0
        for mark in _BREAK.finditer(self.bare + "\n"):
            if mark[0] != "\n":
                depth = max(0, depth + (mark[0] in "([{") - (mark[0] in ")]}"))
            elif not depth:
                written = self.bare[start : mark.start()].rstrip()
                if code := written.lstrip():
                    indent = len(written) - len(code)
                    yield indent, start + indent, start + len(written)
                start = mark.end()
        if depth or self.bare.endswith(UNREAD):
            # A string that lacks its closing quotes ends at the next one's opening quotes.
            strings = _STRING.finditer(self.bare)
            overrun = (at.start() for at in strings if self.bare[at.end() : at.end() + 1].isalpha())
            self.module.unread = self._line(next(overrun, start if depth else len(self.bare) - 1))

    def _define(self, scope: Definition, head: re.Match[str], end: int) -> Definition:
        kind: Kind = "class" if head[2] == "class" else "function"
        made = Definition(head[3], kind, self._line(head.start()), self._line(end))
        colon = self._find(":", head.end(), end)
        opening = self.bare.find("(", head.end(), colon)
        if opening >= 0:
            closing = self._find(")", opening + 1, colon)
            items = list(self._items(opening + 1, closing))
            if kind == "class":
                made.bases = [base[1] for at in items if (base := _BASE.match(self.bare, *at))]
            else:
                written = [self._parameter(made, *at) for at in items]
                skip = scope.kind == "class" and written[:1] in (["self"], ["cls"])
                returns = self._code(closing + 1, colon)
                made.signature = f"({', '.join(written[skip:])}) {returns}".strip()[:_MAX_SIGNATURE]
        if inline := _STRING.fullmatch(self.bare[colon + 1 : end].lstrip()):
            made.doc = self._string(end - len(inline[0]), end)
        known = scope.members.get(made.name)
        # A property's setter, or a fallback under `else`, does not replace what is documented.
        if not (known and known.doc and not known.is_overload):
            scope.members[made.name] = made
            made.doc = made.doc or (known.doc if known else None)
        return made

    def _parameter(self, owner: Definition, start: int, end: int) -> str:
        equals = self._find("=", start, end)
        colon = self._find(":", start, equals)
        annotated = _ANNOTATED.match(self.bare, colon + 1, equals)
        if not annotated:
            return self._code(start, end)
        name = self._code(start, colon)
        doc = _DOC.search(self.bare, annotated.end(), equals)
        if doc and (text := self._string(*doc.span(1))):
            owner.parameters.append((name, text))
        annotation = self._code(annotated.end(), self._find(",]", annotated.end(), equals))
        return f"{name}: {annotation} {self._code(equals, end)}".strip()

    def _assign(self, scope: Definition, start: int, end: int) -> Definition | None:
        target = _ASSIGNMENT.match(self.bare, start, end)
        if not target or target[2] in _KEYWORDS:
            return None
        made = Definition(target[2], "attribute", self._line(start), self._line(end))
        equals = self._find("=", target.end(2), end)
        names, value = [made.name], equals + 1
        while chained := _CHAINED.match(self.bare, value, end):
            names.append(chained[1])
            value = chained.end()
        is_short = not target[1] and end - equals <= _MAX_VALUE
        written = self._code(target.end(2), end if is_short else equals)[:_MAX_SIGNATURE]
        made.signature = f" {written}" if written.startswith("=") else written
        if not target[1] and (alias := _ALIAS.fullmatch(self.bare, min(value, end), end)):
            made.alias = alias[1]
        self._read_comment(made, end)
        for name in names:
            known = scope.members.get(name)
            if not known or (known.kind == "attribute" and not known.doc):
                scope.members[name] = made
        return made

    def _read_comment(self, made: Definition, end: int) -> None:
        """Sphinx documents a variable by `#:` comments above it or beside it."""
        lines, written = self.module.lines, []
        if beside := _DOC_COMMENT.match(lines[made.last - 1], end - self.starts[made.last - 1]):
            made.doc = Docstring(beside[1], made.last)
            return
        while made.first > 1 and (above := _DOC_COMMENT.match(lines[made.first - 2])):
            written.append(above[1])
            made.first -= 1
        if written:
            made.doc = Docstring("\n".join(reversed(written)), made.first)

    def _import(self, origin: str | None, names: str) -> None:
        for name, alias in _IMPORTED.findall(names):
            if origin is None:
                top = name.partition(".")[0]
                self.module.imports.setdefault(alias or top, name if alias else top)
            elif name == "*":
                self.module.stars.append(origin)
            else:
                dot = "" if origin.endswith(".") else "."
                self.module.imports.setdefault(alias or name, origin + dot + name)

    def _export(self, start: int, end: int) -> None:
        """A computed `__all__` is as good as none."""
        if re.search(r"\bfor\b|\.__all__", self.bare[start:end]):
            self.module.exported = None
        elif self.module.exported is not None or _ASSIGNMENT.match(self.bare, start, end):
            strings = _STRING.finditer(self.bare, start, end)
            self.module.exported = self.module.exported or []
            self.module.exported += (self.text[at.end(1) + 1 : at.end() - 1] for at in strings)

    def _string(self, start: int, end: int) -> Docstring | None:
        written = self.text[start:end]
        quoted = written.lstrip("rRuU")
        width = 3 if quoted[:3] in ('"""', "'''") else 1
        text = quoted[width:-width]
        if written[0] not in "rR":
            text = _ESCAPE.sub(lambda escape: escape[1] or "", text)
        opening, _, rest = text.expandtabs().partition("\n")
        text = f"{opening.strip()}\n{dedent(rest)}".rstrip()
        return Docstring(text, self._line(start)) if text else None

    def _find(self, marks: str, start: int, end: int) -> int:
        """The first of these marks outside brackets, or else `end`."""
        depth = 0
        for mark in _MARK.finditer(self.bare, start, end):
            if not depth and mark[0] in marks:
                return mark.start()
            depth += (mark[0] in "([{") - (mark[0] in ")]}")
        return end

    def _items(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        while start < end:
            comma = self._find(",", start, end)
            if self.bare[start:comma].strip():
                yield start, comma
            start = comma + 1

    def _code(self, start: int, end: int) -> str:
        """On one line, with its strings and without its comments."""

        def restore(string: re.Match[str]) -> str:
            return self.text[start + string.start() : start + string.end()]

        return " ".join(_STRING.sub(restore, self.bare[start:end]).split())

    def _line(self, offset: int) -> int:
        return bisect_right(self.starts, offset)
