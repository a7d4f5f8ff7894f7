"""From an expression in an example to the definition that it stands for."""

import ast
import re
from bisect import bisect_right
from contextlib import suppress

from griffe import Class, Function, Module, Object

from c7score.languages.python.library import LibraryIndex, UnreadableError
from c7score.languages.python.pages import dotted
from c7score.languages.python.probes import Probe
from c7score.languages.python.units import PREFIX, Unit

_ONE_TYPE = re.compile(r"(?:<(?:class|module) '|type\[)?([\w.]+)(?:\[[^&]*\])?(?:'>|\])?")


def subject(library: LibraryIndex, probe: Probe, node: ast.expr) -> Object | None:
    """The module, class or function that an expression is, or the class of its value."""
    if (path := dotted(node, probe.unit.imports)) and library.owns(path):
        found = library.resolve(path)
        if isinstance(found, Module | Class | Function):
            return found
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
