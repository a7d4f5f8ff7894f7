"""Make a section of a Python object, and one of each member that is asked for."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from c7score.readers.docstrings.lookup import Found, Lookup
from c7score.readers.docstrings.modules import Definition, Module
from c7score.readers.docstrings.styles import read_docstring
from c7score.readers.includes import Includes
from c7score.readers.parts import MAX_DEPTH, Documented, Part, Text


def is_public(name: str) -> bool:
    return not name.startswith("_")


@dataclass(frozen=True)
class Members:
    """Which members to document. By default, the public ones that have a docstring."""

    every: bool = True
    named: tuple[str, ...] = ()
    """These are documented whatever the rest says, but not their members."""
    is_wanted: Callable[[str], bool] = is_public
    undocumented: bool = False
    inherited: bool = False
    imported: bool = False
    submodules: bool = False
    constructor: bool = False
    """Whether the docstring of `__init__` is shown with its class."""
    follows_all: bool = True


class Expansion:
    """The work of one directive, which is on `line` of its page."""

    def __init__(self, includes: Includes, line: int, is_markdown: bool) -> None:
        self._includes, self._line, self._is_markdown = includes, line, is_markdown
        self.sources, self.page = includes.origin()
        self.state = self.sources.state(self.page)
        self.lookup = Lookup(self.sources, self.page)
        self._visited: set[Definition] = set()

    def report_missing(self, name: str) -> None:
        self.sources.report_missing(name, self.page, self._line)

    def document(self, name: str, found: Found, members: Members, depth: int = 0) -> Iterator[Part]:
        definition = found.definition
        if definition in self._visited:
            return
        self._visited.add(definition)
        if depth + self.state.depth > MAX_DEPTH:
            self._includes.warn(self._line, f"{name[:200]} is nested too deeply, and was not read.")
            return
        if definition.is_documented or (
            definition.kind != "module" and self._shows(members, depth)
        ):
            yield from self._section(name, found)
        inner = replace(members, named=(), every=members.every or bool(members.named))
        for key in members.named:
            if member := self.lookup.member(found, key):
                shown = (
                    replace(inner, undocumented=True) if not member.definition.members else inner
                )
                yield from self.document(f"{name}.{key}", member, shown, depth + 1)
            else:
                self.report_missing(f"{name}.{key}")
        for key, member in self._members(found, members):
            yield from self.document(f"{name}.{key}".lstrip("."), member, inner, depth + 1)

    @staticmethod
    def _shows(members: Members, depth: int) -> bool:
        return members.undocumented or not depth

    def _members(self, owner: Found, members: Members) -> Iterator[tuple[str, Found]]:
        module, definition = owner
        constructor = definition.members.get("__init__")
        if (
            constructor
            and constructor.is_documented
            and (members.constructor or constructor.parameters)
        ):
            yield "__init__", Found(module, constructor)
        if not members.every:
            return
        names = list(definition.members)
        listed = definition.kind == "module" and members.follows_all and module.exported is not None
        if listed:
            names = list(module.exported or ())
        elif definition.kind == "module" and members.imported:
            names += [*module.imports, *self.lookup.starred(module)]
        elif members.inherited:
            names += [key for base in self.lookup.bases(owner) for key in base.definition.members]
        for name in filter(members.is_wanted, dict.fromkeys(names)):
            found = self.lookup.member(owner, name) if name.isidentifier() else None
            if found and found.definition.kind != "module":
                yield name, found
            elif listed and not found:
                self.report_missing(f"{name} in {self.sources.shown(module.path)}")
        if members.submodules and definition.kind == "module":
            yield from self.lookup.submodules(module)

    def _section(self, name: str, found: Found) -> Iterator[Part]:
        module, definition = found
        key = (module.path, definition.first)
        if key in self.state.documented:
            return
        self.state.documented.add(key)
        files = self.sources.files
        if files and not files.may_include(_raw(module, definition)):
            cause = "the pages already repeat far more text than the docs hold"
            self._includes.warn(self._line, f"docstrings were not read: {cause}.")
            return
        self.state.depth += 1
        with self.sources.warnings_moved(self.page, module.path):
            parts = object_parts(name, found, self._is_markdown, self._includes)
        self.state.depth -= 1
        yield parts[0]._replace(path=self.sources.shown(module.path), line=self._line)
        yield from parts[1:]


def object_parts(
    name: str, found: Found, is_markdown: bool, includes: Includes
) -> list[Documented]:
    """Its section, then those that directives in its docstring ask for."""
    module, definition = found
    parts: list[Part] = []
    if definition.kind != "module":
        parts.append(Text(f"`{_signature(name, definition)}`", definition.first))
    if definition.doc:
        parts += read_docstring(definition.doc, is_markdown, includes)
    for parameter, doc in definition.parameters:
        parts += [Text(f"`{parameter}`:", doc.line), *read_docstring(doc, True, includes)]
    own = tuple(part for part in parts if not isinstance(part, Documented))
    first = definition.first
    section = Documented(name, "", first, _raw(module, definition), own, first)
    return [section, *(part for part in parts if isinstance(part, Documented))]


def _signature(name: str, definition: Definition) -> str:
    if definition.kind != "class":
        return name + definition.signature
    constructor = definition.members.get("__init__") or definition.members.get("__new__")
    return f"class {name}{constructor.signature.removesuffix(' -> None') if constructor else ''}"


def _raw(module: Module, definition: Definition) -> str:
    """Without the docstring's own quotes, or the advisory rules would take it for a quotation."""
    return "\n".join(module.lines[definition.first - 1 : definition.last]).replace('"""', "   ")
