"""Turn ty's answers into verdicts, where the library defines the thing that is used."""

import ast
from collections.abc import Sequence
from contextlib import suppress

from griffe import Class, Module

from c7score.languages.python.attributes import check_attribute
from c7score.languages.python.calls import check_call
from c7score.languages.python.containers import check_operation
from c7score.languages.python.coroutines import report_dropped, report_unawaited
from c7score.languages.python.imports import check_import, check_in_module
from c7score.languages.python.library import STANDARD, LibraryIndex, UnreadableError
from c7score.languages.python.probes import Probe
from c7score.languages.python.subjects import Subclasses, library_class, subject
from c7score.languages.python.units import Unit
from c7score.languages.python.walking import root_of
from c7score.snippets.violations import Use


class Verdicts:
    def __init__(self, library: LibraryIndex, probes: Sequence[Probe]) -> None:
        self._library = library
        self._probes: dict[ast.AST, Probe] = {probe.node: probe for probe in probes}
        self._subclasses = Subclasses(library, self._probes)

    def judge(self, probe: Probe) -> None:
        """Raises UnreadableError if the verdict depends on something that is missing."""
        library, node = self._library, probe.node
        if isinstance(node, ast.alias):
            check_import(library, probe, node)
        elif isinstance(node, ast.Call):
            if check_call(library, probe, node, method := self._probes.get(node.func)):
                report_dropped(library, probe, node, method)
            else:
                self._elsewhere(probe, node.func)
        elif report_unawaited(library, probe, node, self._probes):
            return
        elif probe.operation:
            check_operation(library, probe, node.value, probe.operation, self._subclasses)
        elif isinstance(owner := subject(library, probe, node.value), Module) and library.owns(
            owner.path
        ):
            check_in_module(library, probe, owner)
        elif isinstance(owner, Class) and library_class(library, owner):
            check_attribute(library, probe, node, owner, self._subclasses)
        else:
            self._elsewhere(probe, node.value)

    def note_names(self, unit: Unit) -> None:
        """Record the library's names that a block uses, whoever imported them."""
        owners = {node.value for node in unit.nodes if isinstance(node, ast.Attribute)}
        for node in unit.nodes:
            if isinstance(node, ast.Name) and self._library.owns(unit.imports.get(node.id, "")):
                with suppress(UnreadableError):
                    if (found := self._library.resolve(unit.imports[node.id])) is not None:
                        unit.definitions.add(found.path)
                        if node not in owners and node.id not in unit.bound:
                            unit.verdict.resolved.add(Use(node.lineno, node.id))

    def _elsewhere(self, probe: Probe, owner: ast.expr) -> None:
        """Count a use that was not traced to the library, unless it is plainly another's."""
        unit, root = probe.unit, root_of(owner)
        name = root.id if isinstance(root, ast.Name) else ""
        path = unit.imports.get(name, name if name in unit.undefined and name in STANDARD else None)
        if path and not self._library.owns(path):
            return
        if any(isinstance(each, ast.arg) and each.arg == name for each in unit.nodes):
            unit.verdict.on_parameters.add(probe.use)
        if isinstance(probe.node, ast.Attribute):
            is_ours = any(f"{each}." in probe.type for each in self._library.modules)
            if probe.is_open or is_ours:
                unit.verdict.unresolved.add(probe.use)
        elif owner is root and not probe.type:
            unit.verdict.unresolved.add(probe.use)
        if owner is root and name in unit.undefined and not probe.type:
            read = unit.verdict.undefined.setdefault(name, set())
            read.update([probe.use.name] if isinstance(probe.node, ast.Attribute) else [])
