"""What a search of the library's text can tell, which is far quicker than parsing it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, cached_property

from c7score.languages.prose.claims import Parameter
from c7score.languages.prose.signatures import parameters_in, ways_to_list
from c7score.languages.python.files import LibraryFiles
from c7score.text.spelling import has_word

_COMMENTARY = re.compile(r"""\n[ \t]*+(?:r?("{3}|'{3})(?s:.*?)\1|#.*+)""")
_DEFINITION = re.compile(r"(?:class|def) (\w++)")
_HEADER = re.compile(r"def (\w++)\(|class (\w++)(?=((?:.*+\n)+?(?: ++def __init__\(|(?=\S))))")
_LONGEST_HEADER = 5000
_WORD = re.compile(r"\w++")


class Words:
    def __init__(self, files: LibraryFiles) -> None:
        self._files = files
        self.code = cache(self._code)
        self.in_module = cache(lambda module: set(_WORD.findall(self.code(module))))
        self.in_class = cache(self._in_class)
        self._headers = cache(self._find_headers)
        self._taken = cache(self._list_parameters)

    @cached_property
    def _texts(self) -> dict[str, str]:
        found: dict[str, str] = defaultdict(str)
        for path, text in self._files.texts.items():
            found[".".join(path.with_suffix("").parts).removesuffix(".__init__")] += f"\n{text}"
        return found

    @cached_property
    def modules_defining(self) -> dict[str, dict[str, None]]:
        """By the name of a class, a function or a method."""
        found: dict[str, dict[str, None]] = defaultdict(dict)
        for module, text in self._texts.items():
            for name in _DEFINITION.findall(text):
                found[name][module] = None
        return dict(found)

    def has(self, text: str, then: str = "") -> bool:
        """Whether it stands in the code, outside docstrings and comments."""
        holders = (self.code(module) for module, source in self._texts.items() if text in source)
        if not then:
            return text in self.modules_defining or any(has_word(each, text) for each in holders)
        pattern = re.compile(rf"{re.escape(text)}(?<!\w{re.escape(text)}){then}")
        return any(map(pattern.search, holders))

    def may_be_path(self, name: str) -> bool:
        """Whether each part of a dotted name stands in the module or the class before it."""
        parts = name.split(".")
        return all(self._may_hold(".".join(parts[:at]), parts[at]) for at in range(1, len(parts)))

    def may_take(self, name: str, given: Sequence[Parameter]) -> bool:
        """Whether every function or class of that name writes out these parameters."""
        wanted = {(each.name, each.default) for each in given}
        return not wanted or all(wanted <= each for each in self._taken(name) or [set()])

    def _may_hold(self, owner: str, name: str) -> bool:
        return (
            f"{owner}.{name}" in self._texts
            or name in self.in_module(owner)
            or name in self.in_class(owner.rpartition(".")[2])
            or (name in self.modules_defining and " import *" in self.code(owner))
        )

    def _list_parameters(self, name: str) -> list[set[tuple[str, str]]]:
        return [
            ways_to_list(parameters_in(code[end : end + _LONGEST_HEADER], 0))
            for module in self.modules_defining.get(name, ())
            for code in [self.code(module)]
            for end in self._headers(module).get(name, ())
        ]

    def _find_headers(self, module: str) -> dict[str, list[int]]:
        """Where the parameters of each function and class start."""
        found = defaultdict(list)
        for each in _HEADER.finditer(self.code(module)):
            found[each[1] or each[2]].append(max(each.end(), each.end(3)))
        return found

    def _code(self, module: str) -> str:
        return _COMMENTARY.sub("", self._texts.get(module, ""))

    def _in_class(self, name: str) -> set[str]:
        body = re.compile(rf"\nclass {re.escape(name)}\b.*+(?:\n(?![^\s)]).*+)*+")
        codes = map(self.code, self.modules_defining.get(name, ()))
        return set(_WORD.findall("".join(each for code in codes for each in body.findall(code))))
