"""From an expression in an example to the definitions that it may stand for."""

import ast
import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache

from griffe import Class, Function, Module, Object

from c7score.languages.python.library import LibraryIndex, UnreadableError
from c7score.languages.python.probes import Probe
from c7score.languages.python.units import PREFIX, Unit
from c7score.languages.python.walking import bindings, dotted

_ONE_TYPE = re.compile(r"(?:<(?:class|module) '|type\[)?([\w.]+)(?:\[[^&]*\])?(?:'>|\])?")


def subject(library: LibraryIndex, probe: Probe, node: ast.expr) -> Object | None:
    """The module, class or function that an expression is, or the class of its value."""
    if (path := dotted(node, probe.unit.imports)) and library.owns(path):
        found = library.resolve(path)
        if isinstance(found, Module | Class | Function):
            return found
    if probe.type.startswith("<super"):
        own = _enclosing_class(library, probe.unit, node)
        is_single = isinstance(own, Class) and len(own.bases) == 1
        return next(library.bases(own), None) if isinstance(own, Class) and is_single else None
    if probe.type.startswith("Self@"):
        return _enclosing_class(library, probe.unit, node)
    if not (single := _ONE_TYPE.fullmatch(probe.type)) or _is_union(probe.type):
        return None
    if library.owns(path := single[1]) or path.startswith(PREFIX):
        return library.resolve(path)
    definers = probe.unit.page.subclasses.get(path, [])
    if count := bisect_right(definers, probe.unit.number, key=lambda unit: unit.number):
        return library.resolve(f"{definers[count - 1].module}.{path}")
    return None


def library_class(library: LibraryIndex, owner: Class) -> Class | None:
    """The class itself, or the library's class that an example's own derives from."""
    with suppress(UnreadableError):
        for each in library.ancestors(owner):
            if not is_own(each):
                return each if library.owns(each.path) else None
    return None


def is_own(defined: Object) -> bool:
    """Whether an example defines it."""
    return defined.path.startswith(PREFIX)


def _enclosing_class(library: LibraryIndex, unit: Unit, node: ast.expr) -> Object | None:
    classes = [each for each in unit.nodes if isinstance(each, ast.ClassDef)]
    around = [each for each in classes if each.lineno <= node.lineno <= (each.end_lineno or 0)]
    if len(around) != 1 or sum(each.name == around[0].name for each in classes) > 1:
        return None
    return library.resolve(f"{unit.module}.{around[0].name}") if around[0].bases else None


def _is_union(written: str) -> bool:
    count = 1
    while count:
        written, count = re.subn(r"\[[^][]*\]", "", written)
    return "|" in written


class Subclasses:
    """A value that is typed as a class may be of a subclass, the library's or the page's."""

    def __init__(self, library: LibraryIndex, probes: Mapping[ast.AST, Probe]) -> None:
        self._library, self._probes = library, probes
        self._direct = cache(lambda base: list(self._deriving(base)))

    def may_supply(self, probe: Probe, value: ast.expr, owner: Class, name: str) -> bool:
        """Whether `value` may be of a subclass of `owner` that has the attribute."""
        below = self._below(owner) if self._library.owns(owner.path) else []
        is_offered = name in probe.unit.page.methods or any(
            name in self._library.names(each) for each in below
        )
        return is_offered and not self._is_exact(probe, value)

    def _is_exact(self, probe: Probe, value: ast.expr) -> bool:
        """Whether it is the class itself, or comes straight from its constructor."""
        if probe.type.startswith("<class"):
            return True
        source = last_value(probe.unit, value) if isinstance(value, ast.Name) else value
        if source is None:
            # The page never defines it: it is an object that the rest of the docs construct.
            return isinstance(value, ast.Name) and value.id not in probe.unit.imports
        return self._constructor_call(source) is not None

    def constructed(self, probe: Probe, value: ast.expr, typed: Class) -> Class:
        """The class that was called to make a value. An inherited `__new__` may name its base."""
        if "__new__" not in typed.members:
            return typed
        source = last_value(probe.unit, value) if isinstance(value, ast.Name) else value
        call = self._constructor_call(source)
        called = call and subject(self._library, self._probes[call], call.func)
        if isinstance(called, Class) and typed in self._library.ancestors(called):
            return called
        return typed

    def _constructor_call(self, node: ast.AST | None) -> ast.Call | None:
        if isinstance(node, ast.Call) and node in self._probes:
            return node if self._probes[node].type.startswith("<class") else None
        return None

    def _below(self, owner: Class) -> list[Class]:
        found = [owner]
        for each in found:
            found += [one for one in self._direct(each) if one not in found]
        return found[1:]

    def _deriving(self, base: Class) -> Iterator[Class]:
        library = self._library
        for file, text in library.texts.items():
            if base.name in text and "class " in text:
                name = ".".join(file.with_suffix("").parts).removesuffix(".__init__")
                with suppress(UnreadableError):
                    members = library.module(name).members.values()
                    classes = [each for each in members if isinstance(each, Class)]
                    yield from (each for each in classes if self._derives(each, base))

    def _derives(self, derived: Class, base: Class) -> bool:
        with suppress(UnreadableError):
            return any(each.path == base.path for each in self._library.bases(derived))
        return False


def with_binders(unit: Unit) -> Iterator[Unit]:
    """The unit, and those in which `last_value` may find a value for one of its names."""
    yield unit
    names = {each.id for each in unit.nodes if isinstance(each, ast.Name)}
    for earlier in reversed(unit.page.units[: unit.number]):
        stores = (e for e in earlier.nodes if isinstance(e, ast.Name) and type(e.ctx) is ast.Store)
        if bound := names.intersection(each.id for each in stores):
            yield earlier
            names -= bound


def last_value(unit: Unit, name: ast.Name) -> ast.AST | None:
    """What the page last assigned to a name, or else the node that binds it in another way."""
    for earlier in reversed(unit.page.units[: unit.number + 1]):
        binders = [
            (line, node)
            for node in earlier.nodes
            if any(bound == name.id for bound, _ in bindings(node))
            and ((line := getattr(node, "lineno", 0)) <= name.lineno or earlier is not unit)
        ]
        if binders:
            _, last = max(binders, key=lambda each: each[0])
            for node in earlier.nodes:
                match node:
                    case (
                        ast.Assign([target], value)
                        | ast.AnnAssign(target, _, value)
                        | ast.withitem(value, target)
                    ) if target is last and value:
                        return value
            return last
    return None
