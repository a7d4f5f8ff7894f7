"""Find the Python examples that misuse a library. Nothing of either is run."""

import ast
import tempfile
from collections.abc import Sequence
from pathlib import Path

from c7score.languages.examples import Example
from c7score.languages.model import Package, listed, unused_note
from c7score.languages.outcomes import Outcome
from c7score.languages.python.coverage import public_api
from c7score.languages.python.inference import record_answers, run_ty
from c7score.languages.python.library import LibraryIndex, UnreadableError
from c7score.languages.python.pages import read_units
from c7score.languages.python.probes import SUPPORT, Probe, support_module, write_module
from c7score.languages.python.returns import write_annotated
from c7score.languages.python.units import Unit
from c7score.languages.python.unparsed import Unparsed
from c7score.languages.python.verdicts import Verdicts
from c7score.snippets.violations import Use


def check(examples: Sequence[Example], packages: Sequence[Package]) -> Outcome:
    with tempfile.TemporaryDirectory(prefix="c7score-python-") as name:
        scratch = Path(name).resolve()
        (folder := scratch / "examples").mkdir()
        library = LibraryIndex(packages, folder)
        units = read_units(examples, library)
        probes: list[Probe] = []
        modules = {unit.module: write_module(unit, probes) for unit in units}
        for module, text in modules.items():
            (folder / f"{module}.py").write_text(text, "utf-8", "replace")
        (folder / f"{SUPPORT}.pyi").write_text(support_module(library.class_names), "utf-8")
        (annotated := scratch / "annotated").mkdir()
        write_annotated(library, _used_names(units), annotated)
        record_answers(run_ty(scratch, folder, [annotated, *library.folders]), modules, probes)
        return _outcome(library, units, probes)


def _used_names(units: list[Unit]) -> set[str]:
    nodes = (node for unit in units for node in unit.nodes)
    attributes = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    imported = {path.rpartition(".")[2] for unit in units for path in unit.imports.values()}
    return attributes.union(imported, *(unit.used for unit in units))


def _outcome(library: LibraryIndex, units: list[Unit], probes: list[Probe]) -> Outcome:
    public, verdicts, unparsed = public_api(library), Verdicts(library, probes), Unparsed(library)
    outcome = Outcome(public=set(public.values()))
    for unit in units:
        verdicts.note_names(unit)
        if why := unparsed.in_imports(unit):
            outcome.verdicts[unit.example].obstacle = why
    undecided: set[Example] = set()
    missing: set[str] = set()
    for probe in probes:
        try:
            outcome.verdicts[probe.unit.example].violations.extend(verdicts.of(probe))
        except UnreadableError as error:
            if why := unparsed.behind(error.module):
                outcome.verdicts[probe.unit.example].obstacle = why
            else:
                undecided.add(probe.unit.example)
                missing.add(error.module)
    for violations in outcome.violations.values():
        violations.sort(key=lambda each: each.line_in_block)
    resolved = {each.example for each in verdicts.touching - verdicts.dynamic if each.is_whole}
    for each in resolved - undecided:
        outcome.verdicts[each].resolved.add(Use(1, ""))
        outcome.verdicts[each].shown = {public[path] for path in verdicts.used & public.keys()}
    undecided -= outcome.checked
    is_used = verdicts.touching or any(v.mistakes or v.obstacle for v in outcome.verdicts.values())
    if undecided:
        outcome.notes.append(_note(library, missing, len(undecided)))
    elif not is_used and any(unit.is_tagged for unit in units):
        outcome.notes.append(unused_note("Python", library.packages))
    return outcome


def _note(library: LibraryIndex, modules: set[str], count: int) -> str:
    tops = {name.partition(".")[0] for name in modules}
    absent = {top for top in tops if not library.exists(top)}
    unreadable = {name for name in modules if name.partition(".")[0] not in absent}
    note = f"{count} Python block{' is' if count == 1 else 's are'} unchecked."
    if absent:
        note += (
            f" The library needs {listed(absent)}, which could not be found: install its"
            " dependencies beside c7score or in the project's .venv."
        )
    if unreadable:
        note += f" No source or stub (.pyi) could be read for {listed(unreadable)}."
    return note
