"""Make a module of each block, which imports what it uses from earlier blocks and the library.

Imports are hoisted, so they go after the code and move none of its lines.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from c7score.languages.examples import EVERY_PAGE, Example
from c7score.languages.javascript import names
from c7score.languages.javascript.exports import Exports
from c7score.languages.javascript.fragments import STEM, Fragment
from c7score.languages.javascript.guesses import Guesses
from c7score.languages.javascript.names import REQUIRED, UNKNOWN, Import
from c7score.languages.javascript.tree import Kind, Node
from c7score.languages.scope import Origin, origins

_MERGING = (Kind.FUNCTION, Kind.INTERFACE, Kind.TYPE_ALIAS)


@dataclass
class Page:
    """What holds for all the blocks of a page. The preamble counts as one of them."""

    units: list["Unit"] = field(default_factory=list)
    variables: set[str] = field(default_factory=set)
    invented: set[str] = field(default_factory=set)
    """The attributes that it assigns, and the keys and strings of blocks that do not parse."""
    declared: set[str] = field(default_factory=set)
    defined: set[str] = field(default_factory=set)
    """Every name that it defines or imports, in any scope."""
    guessed: dict[str, Import | None] = field(default_factory=dict)
    """What the other pages say of the names that it leaves open."""


@dataclass(eq=False)
class Unit:
    """A file of a block, or a part of one that ends where a name is defined again."""

    fragment: Fragment
    page: Page
    file: str
    code: str
    words: list[Node]
    """Its names and strings."""
    variables: list[Node]
    own: dict[str, Import | None]
    additions: list[str] = field(default_factory=list)
    imports: set[Import] = field(default_factory=set)
    """Those that its code uses."""
    modules: set[str] = field(default_factory=set)
    """Those that it names, or that its names come from, through earlier blocks too."""
    lent_imports: set[str] = field(default_factory=set)
    """The names that it takes from another block's import."""
    foreign: set[str] = field(default_factory=set)
    """Its names for other packages' things."""
    is_guessing: bool = False
    """It rests on an inferred name, itself or through an earlier block."""

    def __post_init__(self) -> None:
        self.example: Example = self.fragment.example
        self.references = dict.fromkeys(n.text for n in self.words if names.is_reference(n))
        self.used = self.references.keys() - self.own
        self.bound = {name: source and source.meaning for name, source in self.own.items()}

    @property
    def text(self) -> str:
        return "\n;".join([self.code, *dict.fromkeys(self.additions)])

    def is_foreign(self, value: Node, exports: Exports) -> bool:
        root = names.root(value)
        return root.text in self.foreign or exports.is_foreign(names.required(root))


@dataclass
class _Part:
    start: int
    end: int
    code: str = ""
    own: dict[str, Import | None] = field(default_factory=dict)

    def of(self, nodes: list[Node]) -> list[Node]:
        return [each for each in nodes if self.start < each.end <= self.end]


def link(fragments: Sequence[Fragment], exports: Exports, guesses: Guesses | None) -> list[Unit]:
    """Without `guesses`, every inferred name is left unknown."""
    pages: dict[str, Page] = defaultdict(Page)
    folder = "guessed" if guesses else "strict"
    units = [unit for each in fragments for unit in _cut(each, pages[each.example.page], folder)]
    everywhere = pages.pop(EVERY_PAGE, Page())
    for page in pages.values():
        page.units[:0] = everywhere.units
        page.invented |= everywhere.invented
        page.declared |= everywhere.declared
        page.defined |= everywhere.defined
    for unit, found in origins(units):
        if unit.fragment.parses:
            _supply(unit, found, exports, guesses)
    return [unit for unit in units if unit.fragment.parses]


def _cut(fragment: Fragment, page: Page, folder: str) -> Iterator[Unit]:
    words = fragment.words
    page.invented.update(names.assigned(words))
    page.declared.update(names.declared(fragment.nodes.values()))
    page.defined.update(word.text for word in words if names.is_definition(word))
    if not fragment.parses:
        page.invented.update(word.text for word in words if names.is_key_or_string(word))
    variables = [node for node in fragment.nodes.values() if node.kind == Kind.VARIABLE]
    parts = _parts(fragment, page)
    for part in parts:
        # The other files of the block import the last part.
        stem = fragment.stem if part is parts[-1] else f"{fragment.stem}_{part.start}"
        code = "\n" * fragment.code.count("\n", 0, part.start) + part.code
        file = f"{folder}/{stem}{fragment.suffix}"
        unit = Unit(fragment, page, file, code, part.of(words), part.of(variables), part.own)
        page.units += [unit] * fragment.parses
        yield unit


def _parts(fragment: Fragment, page: Page) -> list[_Part]:
    parts, variables = [_Part(0, 0)], set[str]()
    declared = {name for each in fragment.statements for name, _ in names.defined(each)}
    for statement in fragment.statements:
        code = fragment.code[parts[-1].end : statement.end]
        new = {name: source for name, source in names.defined(statement) if name}
        if new and all(_is_from_above(name, source, page) for name, source in new.items()):
            code, new = re.sub(r".", " ", code), {}
        elif (target := names.reassigned(statement)) and target.text not in declared:
            at = target.end - len(target.text) - parts[-1].end
            code, new = f"{code[:at]}var {code[at:]}", {target.text: None}
        if statement.kind not in _MERGING:
            if variables & new.keys():
                parts.append(_Part(parts[-1].end, parts[-1].end))
                variables = set()
            variables |= new.keys()
        parts[-1].end, parts[-1].code = statement.end, parts[-1].code + code
        parts[-1].own |= new
        page.variables.update(name for name, source in new.items() if not source)
    return parts


def _is_from_above(name: str, source: Import | None, page: Page) -> bool:
    """Whether it comes from a file of the reader's, and an earlier block defines it."""
    if not source or source.name != name or STEM in source.module:
        return False
    return names.is_local(source.module) and name in page.variables


def _supply(
    unit: Unit, found: dict[str, Origin[Unit]], exports: Exports, guesses: Guesses | None
) -> None:
    unit.modules.update(word.text for word in unit.words if names.is_module_name(word))
    unit.is_guessing = any(STEM in module for module in unit.modules)
    bound = {*unit.own, *names.set_variables(unit.words)}
    for name in unit.references:
        source = unit.own.get(name)
        if name not in unit.own and (origin := found.get(name)):
            is_far = _is_far(origin.code, unit)
            is_certain = origin.is_certain and not (is_far and len(exports.meanings(name)) > 1)
            unit.is_guessing |= not is_certain
            source = origin.code.own[name] if is_certain or guesses else UNKNOWN
            unit.lent_imports |= {name} if source and not origin.code.example.is_setup else set()
            source = source or _share(name, origin.code, unit)
            # One section may import the library's `Node`, and another use the DOM's.
            if is_far and exports.is_global(name):
                source = UNKNOWN
        elif name not in bound and not unit.example.is_setup:
            source = _documented(name, unit, exports) or _guessed(name, unit, guesses)
        if source:
            unit.imports.add(source)
            unit.modules.add(source.module)
            unit.additions += [] if name in unit.own else [source.statement(name)]
            if exports.is_foreign(source.module):
                unit.foreign.add(name)
    for node in unit.variables:
        if unit.is_foreign(node.children[-1], exports):
            unit.foreign.update(name for name, _ in names.bound(node.children[0], ""))
    if "require" in unit.used:
        _type_require(unit, exports)


def _documented(name: str, unit: Unit, exports: Exports) -> Import | None:
    """In a JSDoc example, the name of what it documents means that very thing."""
    snippet = unit.example.snippet
    is_its_name = name == snippet.title.partition(".")[0]
    return exports.declared_in(name, snippet.path) if is_its_name else None


def _guessed(name: str, unit: Unit, guesses: Guesses | None) -> Import | None:
    source = unit.page.guessed.setdefault(name, guesses.guess(name)) if guesses else None
    unit.is_guessing |= bool(source)
    return source


def _is_far(origin: Unit, unit: Unit) -> bool:
    """Whether it stands in another section, or further down."""
    source, user = origin.example, unit.example
    return not source.is_setup and (source.snippet is not user.snippet or source.index > user.index)


def _share(name: str, origin: Unit, unit: Unit) -> Import:
    if not origin.fragment.parses:
        return UNKNOWN
    unit.modules |= origin.modules
    unit.foreign |= origin.foreign & {name}
    unit.is_guessing |= origin.is_guessing
    origin.additions.append(f"export {{ {name} as __{name} }}")
    return Import(f"../{origin.file}", f"__{name}")


def _type_require(unit: Unit, exports: Exports) -> None:
    """The compiler follows `require` only in JavaScript files, where it lets unknown names pass."""
    unit.additions = [each for each in unit.additions if " as require }" not in each]
    for node in filter(names.is_module_name, unit.words):
        if node.parent.kind == Kind.CALL and (node.text in exports.typed or STEM in node.text):
            module = json.dumps(node.text)
            whole = f"typeof import({module})"
            # Many packages set `module.exports` to their default export, and declare only that.
            if Import(node.text, "default") in exports.public:
                whole += f" & {whole}.default" * (Import(node.text, REQUIRED) not in exports.public)
            unit.additions.append(f"declare function require(_: {module}): {whole}")
            if node.parent.parent.kind != Kind.VARIABLE:
                unit.imports.add(Import(node.text, REQUIRED))
    unit.additions.append("declare function require(_: any): any")
