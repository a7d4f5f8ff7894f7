"""Loops, indexes and `len` on instances of the library's classes."""

import ast

from griffe import Class

from c7score.languages.python import dynamic
from c7score.languages.python.library import LibraryIndex
from c7score.languages.python.operations import ASYNC_LOOP, Operation
from c7score.languages.python.probes import Probe
from c7score.languages.python.subjects import Subclasses, subject


def check_operation(
    library: LibraryIndex, probe: Probe, value: ast.expr, done: Operation, subclasses: Subclasses
) -> None:
    is_instance = not probe.type.startswith(("<", "type[", "Self@"))
    typed = subject(library, probe, value) if is_instance else None
    # Docs of a library's asynchronous twin often share their set-up with the other.
    if not isinstance(typed, Class) or done is ASYNC_LOOP:
        return
    owner = subclasses.constructed(probe, value, typed)
    if not library.owns(owner.path):
        return
    refusals = sum(rule == "missing-attribute" for rule, _ in probe.errors)
    is_inherited = refusals < len(done.methods) and not probe.is_open
    if is_inherited or not library.names(owner).isdisjoint(done.methods):
        probe.resolve()
    elif probe.is_open or any(
        subclasses.may_supply(probe, value, owner, name)
        or dynamic.may_make_attribute(library, [*library.ancestors(owner)], name, ())
        for name in done.methods
    ):
        probe.unit.verdict.unresolved.add(probe.use)
    else:
        probe.report("not-a-collection", f"`{owner.name}` cannot be {done.wording}")
