"""Document attributes, the conditions on them, and the attribute lists of blocks and macros."""

import operator
import re
from collections.abc import Mapping

REFERENCE = re.compile(r"(\\?)\{(\w[\w-]*+)\}")
_BUILT_IN = {
    "empty": "",
    "blank": "",
    "zwsp": "",
    "wj": "",
    "sp": " ",
    "nbsp": " ",
    "vbar": "|",
    "plus": "+",
    "pp": "++",
    "cpp": "C++",
    "cxx": "C++",
    "amp": "&",
    "lt": "<",
    "gt": ">",
    "startsb": "[",
    "endsb": "]",
    "caret": "^",
    "asterisk": "*",
    "tilde": "~",
    "deg": "°",
    "backslash": "\\",
    "backtick": "`",
    "apos": "'",
    "quot": '"',
    "two-colons": "::",
    "backend": "html5",
    "backend-html5": "",
    "basebackend-html": "",
    "asciidoctor": "",
    "docdir": ".",
}
# These describe other ways to show the page, so they are known to be unset on a web site.
_RENDERERS = ("env-", "backend-", "basebackend-")
_ITEM = re.compile(r""" *+(?:([\w-]++) *+= *+)?(?:"([^"]*+)"|'([^']*+)'|([^,]*+))[^,]*+,?""")
_COMPARISON = re.compile(r"([^=!<>]*+)([=!]=|[<>]=?)([^=!<>]*+)")
_OPERATORS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_MAX_VALUE = 2000
# An attribute can double another, so what a page gains from them in all is bounded.
_MAX_GROWTH = 2_000_000


class Attributes:
    def __init__(self, site: Mapping[str, str]) -> None:
        """`site` wins over the page, but for the values that end in `@`."""
        self._values: dict[str, str | None] = dict(_BUILT_IN)
        self._growth = 0
        self._locked: set[str] = set()
        for name, value in site.items():
            self.define(name, None if value in ("false", "~") else value.removesuffix("@"))
        self._locked = {name for name, value in site.items() if not re.search("@$|^false$", value)}

    def get(self, name: str) -> str:
        return self._values.get(name) or ""

    def define(self, name: str, value: str | None) -> None:
        if name.lower() not in self._locked:
            self._values[name.lower()] = value and self.expand(value)[:_MAX_VALUE]

    def expand(self, text: str) -> str:
        return REFERENCE.sub(self._value, text)

    def _value(self, found: re.Match[str]) -> str:
        if found[1]:
            return found[0][1:]
        value = self._values.get(found[2].lower())
        if value is None or self._growth > _MAX_GROWTH:
            return found[0]
        self._growth += len(value)
        return value

    def are_set(self, names: str) -> bool:
        """`a,b` asks for either, and `a+b` for both."""
        found = (self._values.get(name) is not None for name in re.split("[,+]", names.lower()))
        return all(found) if "+" in names else any(found)

    def are_known(self, names: str) -> bool:
        """Whether the docs set or unset them. The build may set any other."""
        return all(
            name in self._values or name.startswith(_RENDERERS)
            for name in re.split("[,+]", names.lower())
        )

    def evaluate(self, expression: str) -> bool | None:
        """None if the comparison is not understood, or rests on an unknown attribute."""
        expanded = self.expand(expression)
        found = _COMPARISON.fullmatch(expanded)
        if not found or REFERENCE.search(expanded):
            return None
        left, right = (side.strip().strip("\"'") for side in (found[1], found[3]))
        compare = _OPERATORS[found[2]]
        try:
            return bool(compare(float(left), float(right)))
        except ValueError:
            return bool(compare(left, right))


def attribute_list(text: str) -> dict[str, str]:
    """Read `source,java,indent=0`. A value with no name has its position, from "1"."""
    found = {}
    for position, item in enumerate(_ITEM.finditer(text), 1):
        value = (item[2] or item[3] or item[4] or "").strip()
        if value or item[1]:
            found[item[1] or str(position)] = value
    return found
