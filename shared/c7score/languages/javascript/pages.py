"""Make a module of each block, which imports what it uses from earlier blocks and the library.

Imports are hoisted, so they go after the code and move none of its lines.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache

from c7score.languages.javascript import names
from c7score.languages.javascript.exports import Exports
from c7score.languages.javascript.fragments import Fragment
from c7score.languages.javascript.names import Import
from c7score.languages.javascript.tree import Kind, Node

_USUAL_SHARE = 0.9
_MERGING = (Kind.FUNCTION, Kind.INTERFACE)
_PLUGIN = re.compile(
    r"\.(?:use|register|extend|plugin|addPlugin|mixin)\(\s*+(?:[\w$]+[,)]|require|import)"
)


@dataclass
class Page:
    scope: dict[str, "Import | Unit | None"] = field(default_factory=dict)
    """Where each name was last defined. None if that was in a block that does not parse."""
    units: list["Unit"] = field(default_factory=list)
    invented: set[str] = field(default_factory=set)
    """The attributes that it assigns, and the keys and strings of blocks that do not parse."""
    declared: set[str] = field(default_factory=set)
    has_plugins: bool = False


@dataclass(eq=False)
class Unit:
    """A block, or a part of one that ends where a name is defined again."""

    fragment: Fragment
    page: Page
    stem: str
    code: str
    additions: list[str] = field(default_factory=list)
    imports: set[Import] = field(default_factory=set)
    """Those that its code uses."""
    modules: set[str] = field(default_factory=set)
    """Those that it names, or that its names come from, through earlier blocks too."""
    guessed: set[str] = field(default_factory=set)
    """Names taken for the library's, though the page never imports them."""

    @property
    def file(self) -> str:
        return self.stem + self.fragment.suffix

    @property
    def text(self) -> str:
        return "\n;".join([self.code, *dict.fromkeys(self.additions)])


def link(fragments: Sequence[Fragment], exports: Exports) -> list[Unit]:
    pages: dict[str, Page] = defaultdict(Page)
    guesses = _Guesses(fragments, exports)
    units: list[Unit] = []
    for fragment in fragments:
        page, nodes = pages[fragment.example.page], fragment.nodes.values()
        page.invented.update(names.assigned(nodes))
        if not fragment.parses:
            page.invented.update(node.text for node in nodes if names.is_key_or_string(node))
        page.declared.update(names.declared(nodes))
        page.has_plugins |= bool(_PLUGIN.search(fragment.code))
        continued = _continued(fragment, page)
        text = _without(fragment.code, continued)
        statements = [each for each in fragment.nodes[1].items if each not in continued]
        for start, end, own in _parts(statements, len(text)):
            unit = None
            if fragment.parses:
                code = "\n" * text.count("\n", 0, start) + text[start:end]
                unit = Unit(fragment, page, f"__example{len(units)}", code)
                _supply(unit, [node for node in nodes if start < node.end <= end], own, guesses)
                units.append(unit)
                page.units.append(unit)
            page.scope.update({name: source or unit for name, source in own.items()})
    return units


class _Guesses:
    """What a name means on a page that never defines it."""

    def __init__(self, fragments: Sequence[Fragment], exports: Exports) -> None:
        self.exports = exports
        self._meanings: dict[str, list[Import | None]] = defaultdict(list)
        self.guess = cache(self._guess)
        for fragment in fragments:
            for statement in fragment.nodes[1].items if fragment.parses else ():
                for name, source in names.defined(statement):
                    self._meanings[name].append(source)

    def _guess(self, name: str) -> Import | None:
        meanings = self._meanings[name]
        ours = sorted(each for each in meanings if each and each.module in self.exports.typed)
        # The package's own name is safe even where the docs also use it for an instance.
        if len(ours) < _USUAL_SHARE * len(meanings) and name not in self.exports.typed:
            return None
        found = self.exports.find(name) or (ours[0] if len({m for m, _ in ours}) == 1 else None)
        return None if found and self.exports.is_global(name) else found


def _continued(fragment: Fragment, page: Page) -> list[Node]:
    """Imports from the reader's own files of names that earlier blocks define."""
    return [
        statement
        for statement in fragment.nodes[1].items
        if (found := list(names.defined(statement)))
        and all(
            source
            and source.module.startswith((".", "@/", "~/"))
            and source.name == name
            and isinstance(page.scope.get(name), Unit)
            for name, source in found
        )
    ]


def _without(code: str, statements: list[Node]) -> str:
    for each in statements:
        blank = re.sub(r".", " ", code[each.start : each.end])
        code = code[: each.start] + blank + code[each.end :]
    return code


def _parts(statements: list[Node], end: int) -> Iterator[tuple[int, int, dict[str, Import | None]]]:
    start = 0
    own: dict[str, Import | None] = {}
    variables: set[str] = set()
    for statement in statements:
        new = {name: source for name, source in names.defined(statement) if name}
        if statement.kind not in (*_MERGING, Kind.TYPE_ALIAS):
            if variables & new.keys():
                yield start, statement.start, own
                start, own, variables = statement.start, {}, set()
            variables |= new.keys()
        own |= new
    yield start, end, own


def _supply(
    unit: Unit, nodes: list[Node], own: dict[str, Import | None], guesses: _Guesses
) -> None:
    used = dict.fromkeys(node.text for node in nodes if names.is_reference(node))
    unit.modules.update(node.text for node in nodes if names.is_module_name(node))
    for name in used:
        source: Import | Unit | None
        if name in own:
            source = own[name]
        elif name in unit.page.scope:
            source = unit.page.scope[name]
        elif source := guesses.guess(name):
            unit.guessed.add(name)
        if isinstance(source, Unit):
            unit.modules |= source.modules
            source.additions.append(f"export {{ {name} as __{name} }}")
            unit.additions.append(f'import {{ __{name} as {name} }} from "./{source.stem}"')
        elif source:
            unit.imports.add(source)
            unit.modules.add(source.module)
            unit.additions += [] if name in own else [_import(name, source)]
    if "require" in used and "require" not in own:
        _type_require(unit, nodes, guesses.exports)


def _type_require(unit: Unit, nodes: list[Node], exports: Exports) -> None:
    """The compiler follows `require` only in JavaScript files, where it lets unknown names pass."""
    unit.additions = [each for each in unit.additions if " as require }" not in each]
    for node in filter(names.is_module_name, nodes):
        if node.parent.kind == Kind.CALL and node.text in exports.typed:
            module = json.dumps(node.text)
            unit.additions.append(f"declare function require(_: {module}): typeof import({module})")
            if node.parent.parent.kind != Kind.VARIABLE:
                unit.imports.add(Import(node.text, names.REQUIRED))
    unit.additions.append("declare function require(_: any): any")


def _import(name: str, source: Import) -> str:
    module = json.dumps(source.module)
    if source.name == names.REQUIRED:
        return f"import {name} = require({module})"
    if source.name == names.WHOLE:
        return f"import * as {name} from {module}"
    return f"import {{ {json.dumps(source.name)} as {name} }} from {module}"
