"""From an expression in an example to the definition that it stands for."""

import ast
import re
from bisect import bisect_right
from contextlib import suppress

from griffe import Class, Function, Module, Object

from c7score.languages.python.blocks import PREFIX, Block, dotted
from c7score.languages.python.library import Library, UnreadableError
from c7score.languages.python.probes import Probe

_ONE_TYPE = re.compile(r"(?:<(?:class|module) '|type\[)?([\w.]+)(?:\[[^&]*\])?(?:'>|\])?")


def subject(library: Library, probe: Probe, node: ast.expr) -> Object | None:
    """The module, class or function that an expression is, or the class of its value."""
    if (path := dotted(node, probe.block.imports)) and library.owns(path):
        found = library.resolve(path)
        if isinstance(found, Module | Class | Function):
            return found
    if probe.type.startswith("Self@"):
        return _enclosing_class(library, probe.block, node)
    if not (single := _ONE_TYPE.fullmatch(probe.type)) or _is_union(probe.type):
        return None
    if library.owns(path := single[1]) or path.startswith(PREFIX):
        return library.resolve(path)
    definers = probe.block.page.subclasses.get(path, [])
    if count := bisect_right(definers, probe.block.number, key=lambda block: block.number):
        return library.resolve(f"{definers[count - 1].module}.{path}")
    return None


def library_class(library: Library, owner: Class) -> Class | None:
    """The class itself, or the library's class that an example's own derives from."""
    with suppress(UnreadableError):
        for each in library.ancestors(owner):
            if not is_own(each):
                return each if library.owns(each.path) else None
    return None


def is_own(defined: Object) -> bool:
    """Whether an example defines it."""
    return defined.path.startswith(PREFIX)


def _enclosing_class(library: Library, block: Block, node: ast.expr) -> Object | None:
    classes = [each for each in block.nodes if isinstance(each, ast.ClassDef)]
    around = [each for each in classes if each.lineno <= node.lineno <= (each.end_lineno or 0)]
    if len(around) != 1 or sum(each.name == around[0].name for each in classes) > 1:
        return None
    return library.resolve(f"{block.module}.{around[0].name}") if around[0].bases else None


def _is_union(written: str) -> bool:
    count = 1
    while count:
        written, count = re.subn(r"\[[^][]*\]", "", written)
    return "|" in written
