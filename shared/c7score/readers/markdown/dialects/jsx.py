"""Read JSX elements and JavaScript's string literals, without evaluating anything."""

import html
import re
from typing import NamedTuple

TEMPLATE = r"`(?:[^`\\$]++|\\[\s\S]|\$\{[^{}]*+\}|\$)*+`"
STRING = rf"""{TEMPLATE}|"(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'"""
_LITERAL = re.compile(rf"(String\.raw|dedent|outdent)?({STRING})(?:\.trim\w*+\(\))?")
_ESCAPE = re.compile(r"\\(?:u([\da-fA-F]{4})|x([\da-fA-F]{2})|([\s\S]))")
_ESCAPED = {"n": "\n", "t": "\t", "r": "", "\n": ""}
_NAME = re.compile(r"<([A-Za-z][\w.]*+)")
_ATTRIBUTE = re.compile(
    r"""\s*+(?:(/?>)|(?=\{)|([\w:@.-]++)"""
    r"""(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|(?=\{)()|([\w.-]++)))?)"""
)
# Strings and comments are matched too, so that the braces inside them are skipped. An open one
# runs to its end, so that nothing is searched twice.
_BRACE = re.compile(
    rf"""[{{}}]|\\.|{TEMPLATE}?|"(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?"""
    r"|(?<!:)//[^\n]*+|/\*[\s\S]*?(?:\*/|\Z)"
)
_CHILD = re.compile(r"\\.|[{<]|```|~~~")
_MAX_WRAPPED = 20_000


class Value(NamedTuple):
    text: str
    line: int
    """How many lines below the start of the element."""
    is_expression: bool = False


class Element(NamedTuple):
    name: str
    attributes: dict[str, Value]
    children: list[Value] | None
    """Its text and expressions. None if it holds tags or fences, and then only the tag is read."""
    end: int

    def word(self, *names: str) -> str:
        """The first of these attributes that is written out as a string."""
        for value in filter(None, map(self.attributes.get, names)):
            if text := literal(value.text) if value.is_expression else value.text:
                return text
        return ""


class BrokenTagError(Exception):
    def __init__(self, position: int) -> None:
        self.position = position


def literal(expression: str) -> str | None:
    """The text of a string. A template's `${...}` stays as it is written."""
    found = _LITERAL.fullmatch(expression.strip())
    if found is None:
        return None
    return found[2][1:-1] if found[1] == "String.raw" else _ESCAPE.sub(_unescape, found[2][1:-1])


def _unescape(found: re.Match[str]) -> str:
    if found[3]:
        return _ESCAPED.get(found[3], found[3])
    character = chr(int(found[1] or found[2], 16))
    return character if character.isprintable() else found[0]


class Scanner:
    """Reads the element that starts at `start`."""

    def __init__(self, text: str, start: int, end: int) -> None:
        self._text, self._at, self._end = text, start, end
        self._counted, self._lines = start, 0

    def element(self) -> Element:
        name = self._take(_NAME)[1]
        attributes: dict[str, Value] = {}
        while not (found := self._take(_ATTRIBUTE))[1]:
            if found[2] is None or found[5] is not None:
                attributes[found[2] or "..."] = self._expression()
            else:
                text = html.unescape(found[3] or found[4] or found[6] or "")
                attributes[found[2]] = self._value(found.start(2), text)
        after_tag = self._at
        children = [] if found[1] == "/>" else self._children(name)
        return Element(name, attributes, children, after_tag if children is None else self._at)

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str]:
        found = pattern.match(self._text, self._at, self._end)
        if found is None:
            raise BrokenTagError(self._at)
        self._at = found.end()
        return found

    def _value(self, start: int, text: str, is_expression: bool = False) -> Value:
        self._lines += self._text.count("\n", self._counted, start)
        self._counted = start
        return Value(text, self._lines, is_expression)

    def _expression(self) -> Value:
        depth = 0
        for found in _BRACE.finditer(self._text, self._at, self._end):
            depth += (found[0] == "{") - (found[0] == "}")
            if not depth:
                text = self._text[self._at + 1 : found.start()].lstrip()
                self._at = found.end()
                return self._value(found.start() - len(text), text.rstrip(), True)
        raise BrokenTagError(self._end)

    def _is_closed(self, name: str) -> bool:
        end = min(self._end, self._at + _MAX_WRAPPED)
        closing = self._text.find(f"</{name}>", self._at, end)
        return closing >= 0 and self._text.find(f"<{name}", self._at, closing) < 0

    def _children(self, name: str) -> list[Value] | None:
        children: list[Value] = []
        start = self._at
        while found := _CHILD.search(self._text, self._at, self._end):
            self._at = found.end()
            if found[0].startswith("\\"):
                continue
            children.append(self._value(start, self._text[start : found.start()]))
            if found[0] == "{":
                self._at = found.start()
                children.append(self._expression())
                start = self._at
            elif self._text.startswith(f"</{name}>", found.start(), self._end):
                self._at += len(name) + 2
                return children
            elif len(children) > 1 or (
                children[0].text.strip() and (found[0] == "<" or not self._is_closed(name))
            ):
                raise BrokenTagError(self._at)
            else:
                return None
        if children or self._text[start : self._end].strip():
            raise BrokenTagError(self._end)
        return None
