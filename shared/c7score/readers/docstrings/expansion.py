"""Replace a page's requests for docstrings with a section for each object that they show."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from c7score.readers.docstrings import autodoc, mkdocstrings
from c7score.readers.docstrings.members import Members
from c7score.readers.docstrings.styles import object_section, raw_text
from c7score.readers.includes import Includes
from c7score.readers.parts import MAX_DEPTH, MKDOCSTRINGS, DocstringRequest, Documented, Part, Text
from c7score.readers.python.modules import Definition
from c7score.readers.python.names import NameResolver
from c7score.readers.rst.reader import plain
from c7score.snippets.model import LostTarget

_NAME = re.compile(r"\s*+~?([\w.]*+)")


def expand_docstrings(parts: Iterable[Part], includes: Includes) -> Iterator[Part]:
    page = _Page(NameResolver(includes.python, includes.path))
    return page.expand(parts, includes, includes.path, 0)


@dataclass
class _Page:
    """What a page's earlier directives mean for its later ones."""

    names: NameResolver
    module: str = ""
    shown: set[tuple[str, int]] = field(default_factory=set)

    def expand(
        self, parts: Iterable[Part], includes: Includes, path: str, depth: int
    ) -> Iterator[Part]:
        """`path` is the file that the parts are from: the page, or a module that it shows."""
        for part in parts:
            if isinstance(part, DocstringRequest):
                directive = _Directive(self, part, includes, path, depth)
                yield from directive.parts()
                yield from () if depth else directive.lost
            else:
                yield part


@dataclass
class _Directive:
    page: _Page
    request: DocstringRequest
    includes: Includes
    path: str
    depth: int
    """How many docstrings it is nested in."""
    visited: set[Definition] = field(default_factory=set)
    lost: list[LostTarget] = field(default_factory=list)

    def parts(self) -> Iterator[Part]:
        directive, argument = self.request.directive, self.request.argument
        if directive in ("module", "currentmodule"):
            self.page.module = "" if argument == "None" else argument
        elif directive == MKDOCSTRINGS:
            members = mkdocstrings.chosen_members(self.request, self.includes)
            if members and (found := self._find([argument], argument)):
                yield from self._document(*found, members)
        elif directive == "autosummary":
            yield from self._summary()
        elif directive == "automodule":
            name = self.page.module = _name(argument)
            if found := self._find([name], name):
                yield from self._document(*found, self._autodoc_members())
        elif found := self._find_in_scope(_name(argument)):
            yield from self._document(*found, self._autodoc_members())

    def _summary(self) -> Iterator[Part]:
        """With `toctree` Sphinx writes a page for each name. Without, it shows first lines."""
        members = self._autodoc_members()
        rows = [self.request.argument, *self.request.body.split("\n")]
        names = filter(None, (_name(row).strip(".") for row in rows))
        for name, definition in filter(None, map(self._find_in_scope, names)):
            if "toctree" in self.request.options:
                yield from self._document(name, definition, members)
            elif definition.doc:
                summary = " ".join(definition.doc.text.strip().partition("\n\n")[0].split())
                yield Text(f"`{name}`: {plain(summary)}", self.request.line)

    def _autodoc_members(self) -> Members:
        conf = self.includes.python.nearest_text(self.includes.path, "conf.py")
        return autodoc.chosen_members(self.request, conf)

    def _find_in_scope(self, name: str) -> tuple[str, Definition] | None:
        """A name may be given from the class around it, from the current module, or in full."""
        module, owner = self.page.module, self.request.owner
        prefixes = [(module, owner), (owner,)] if owner else []
        prefixes += [(module,), ()]
        names = [".".join(filter(None, (*prefix, name))) for prefix in prefixes]
        return self._find(names, name if "." in name else names[0])

    def _find(self, names: list[str], reported: str) -> tuple[str, Definition] | None:
        for name in dict.fromkeys(names):
            if found := self.page.names.find(name):
                return name, found
        self._report_missing(reported or self.request.directive)
        scopes = (each.removesuffix(f".{names[-1]}") for each in names[:-1] if each != names[-1])
        self.lost.append(LostTarget(names[-1], self.request.line, tuple(scopes)))
        return None

    def _report_missing(self, name: str) -> None:
        self.includes.python.report_missing(name, self.path, self.request.line)

    def _document(
        self, name: str, definition: Definition, members: Members, depth: int = 0
    ) -> Iterator[Part]:
        if definition in self.visited:
            return
        self.visited.add(definition)
        if depth + self.depth > MAX_DEPTH:
            message = f"{name[:200]} is nested too deeply, and was not read."
            self.includes.warn(self.request.line, message)
            return
        is_wanted = definition.kind != "module" and (members.undocumented or not depth)
        if definition.is_documented or is_wanted:
            yield from self._section(name, definition)
        inner = replace(members, named=(), every=members.every or bool(members.named))
        for key in members.named:
            if member := self.page.names.member(definition, key):
                shown = inner if member.members else replace(inner, undocumented=True)
                yield from self._document(f"{name}.{key}", member, shown, depth + 1)
            else:
                self._report_missing(f"{name}.{key}")
                self.lost.append(LostTarget(key, self.request.line, (name,)))
        for key, member in self._members(definition, members):
            yield from self._document(f"{name}.{key}".lstrip("."), member, inner, depth + 1)

    def _members(self, owner: Definition, members: Members) -> Iterator[tuple[str, Definition]]:
        init = owner.members.get("__init__")
        if init and (init.parameters or (init.doc and members.constructor)):
            yield "__init__", init
        if not members.every:
            return
        resolver, module, is_module = self.page.names, owner.module, owner.kind == "module"
        exported = module.exported if is_module and members.follows_all else None
        names = list(owner.members)
        if exported is not None:
            names = exported
        elif is_module and members.imported:
            names += [*module.imports, *resolver.starred(module)]
        elif members.inherited:
            names += [key for base in resolver.bases(owner) for key in base.members]
        for name in filter(members.is_wanted, dict.fromkeys(names)):
            found = resolver.member(owner, name) if name.isidentifier() else None
            if found and found.kind != "module":
                yield name, found
            elif exported and not found:
                self._report_missing(f"{name} in {self.includes.python.shown(module.path)}")
        if members.submodules and is_module:
            yield from resolver.submodules(module)

    def _section(self, name: str, definition: Definition) -> Iterator[Part]:
        """Its section, then those that directives in its docstring ask for."""
        path, sources = definition.module.path, self.includes.python
        if (path, definition.first) in self.page.shown:
            return
        self.page.shown.add((path, definition.first))
        if sources.files and not sources.files.may_include(raw_text(definition)):
            cause = "the pages already repeat far more text than the docs hold"
            self.includes.warn(self.request.line, f"docstrings were not read: {cause}.")
            return
        includes = self.includes.for_docstrings(path)
        is_markdown = self.request.directive in (MKDOCSTRINGS, "autodoc2-object")
        section = object_section(name, definition, is_markdown, includes)
        parts = list(self.page.expand(section.parts, includes, path, self.depth + 1))
        own = tuple(part for part in parts if not isinstance(part, Documented))
        yield section._replace(path=sources.shown(path), parts=own)
        yield from (part for part in parts if isinstance(part, Documented))


def _name(argument: str) -> str:
    found = _NAME.match(argument.replace("::", "."))
    return found[1] if found else ""
