"""Find the object that a dotted name refers to, through imports, aliases and base classes."""

import posixpath
from collections.abc import Iterator, Sequence

from c7score.readers.python.modules import Definition, Module
from c7score.readers.python.repository import PythonSources

_MAX_DEPTH, _MAX_STEPS, _MAX_BASES = 40, 2000, 50
_MAX_NAME = 300


class NameResolver:
    """Imports may form cycles and fan out, so the search for one name is bounded."""

    def __init__(self, sources: PythonSources, page: str) -> None:
        self._sources, self._near = sources, posixpath.dirname(page)
        self._open: set[tuple[Definition, str]] = set()
        self._stars: dict[tuple[Module, str], Definition | None] = {}
        self._steps = 0

    def find(self, name: str) -> Definition | None:
        self._steps = 0
        is_name = len(name) < _MAX_NAME and all(map(str.isidentifier, name.split(".")))
        return self._absolute(name, self._near) if is_name else None

    def member(self, owner: Definition, name: str) -> Definition | None:
        self._steps = 0
        return self._descend(owner, name.split("."))

    def bases(self, derived: Definition) -> list[Definition]:
        """Every class above it that is in the repository, nearest first."""
        self._steps = 0
        found = [derived]
        for each in found:
            for base in self._direct_bases(each):
                if base not in found and len(found) < _MAX_BASES:
                    found.append(base)
        return found[1:]

    def starred(self, module: Module) -> list[str]:
        """The names that its `import *` lines bring in."""
        modules, names = [module], list[str]()
        for each in modules:
            for origin in each.stars:
                self._steps = 0
                found = self._imported(each, origin)
                if found and found.module not in modules:
                    source = found.module
                    names += source.exported or [*source.top.members, *source.imports]
                    modules += [] if source.exported else [source]
        return names

    def submodules(self, package: Module) -> Iterator[tuple[str, Definition]]:
        folder = posixpath.dirname(package.path)
        folders, files = self._sources.children(folder) if _is_package(package) else ([], [])
        for name in sorted({*folders, *(name[:-3] for name in files if name.endswith(".py"))}):
            if name.isidentifier() and name[0] != "_" and (found := self._below(folder, [name])):
                yield name, found

    def _absolute(self, name: str, near: str) -> Definition | None:
        root = self._sources.root(name, near)
        return None if root is None else self._below(root, name.split("."))

    def _below(self, folder: str, names: Sequence[str]) -> Definition | None:
        """Folders without `__init__.py` on the way are namespace packages."""
        for count in range(1, len(names) + 1):
            if module := self._sources.module(posixpath.join(folder, *names[:count])):
                return self._descend(module.top, names[count:])
        return None

    def _descend(self, start: Definition, names: Sequence[str]) -> Definition | None:
        found: Definition | None = start
        for at, name in enumerate(names):
            if found is None:
                break
            in_package = found.kind == "module" and _is_package(found.module)
            folder = posixpath.dirname(found.module.path)
            # `from .fire import fire` hides the module `fire`, but `fire.name` still looks in it.
            has_more = in_package and at + 1 < len(names)
            if has_more and (inner := self._below(folder, names[at:])):
                return inner
            found = self._member(found, name)
            if found is None and in_package and not has_more:
                return self._below(folder, [name])
        return found

    def _member(self, owner: Definition, name: str) -> Definition | None:
        key = (owner, name)
        self._steps += 1
        if key in self._open or len(self._open) > _MAX_DEPTH or self._steps > _MAX_STEPS:
            return None
        self._open.add(key)
        try:
            return next(filter(None, self._candidates(owner, name)), None)
        finally:
            self._open.remove(key)

    def _candidates(self, owner: Definition, name: str) -> Iterator[Definition | None]:
        module, own = owner.module, owner.members.get(name)
        if own and (own.doc or own.kind != "attribute"):
            yield own
        if owner.kind == "module" and name in module.imports:
            yield self._imported(module, module.imports[name])
        if own:
            for start in (owner, module.top) if own.alias else ():
                target = self._descend(start, own.alias.split("."))
                yield target if target and target.kind != "attribute" else None
            yield own
        if owner.kind == "module":
            for origin in reversed(module.stars):
                source = self._stars.get((module, origin)) or self._imported(module, origin)
                self._stars[module, origin] = source
                yield source and self._member(source, name)
        for base in self._direct_bases(owner):
            yield self._member(base, name)

    def _direct_bases(self, derived: Definition) -> Iterator[Definition]:
        module = derived.module
        for name in derived.bases:
            base = self._descend(module.top, name.split("."))
            if base == derived and name in module.imports:
                base = self._imported(module, module.imports[name])
            if base and base.kind == "class":
                yield base

    def _imported(self, module: Module, origin: str) -> Definition | None:
        name = origin.lstrip(".")
        folder = posixpath.dirname(module.path)
        if len(origin) > _MAX_NAME:
            return None
        if name == origin:
            # Within a package, a sibling that has the name of another library is not that library.
            while folder and self._sources.module(folder):
                folder = posixpath.dirname(folder)
            return self._absolute(name, folder)
        for _ in range(len(origin) - len(name) - 1):
            folder = posixpath.dirname(folder)
        names = name.split(".") if name else []
        if found := self._below(folder, names):
            return found
        package = self._sources.module(folder)
        return self._descend(package.top, names) if package else None


def _is_package(module: Module) -> bool:
    return posixpath.basename(module.path).startswith("__init__.")
