"""Find the Python examples that misuse a library. Nothing of either is run."""

import ast
import tempfile
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from griffe import Class

from c7score.languages.check_cache import Memory
from c7score.languages.declarations import find_declarations
from c7score.languages.examples import Example
from c7score.languages.model import Package, listed, unused_note
from c7score.languages.outcomes import DOES_NOT_PARSE, Outcome, mark_inferred
from c7score.languages.python.coverage import public_api
from c7score.languages.python.inference import record_answers, run_ty
from c7score.languages.python.library import LibraryIndex, UnreadableError
from c7score.languages.python.outlines import Outlines
from c7score.languages.python.page_memory import judge_changed_pages
from c7score.languages.python.pages import read_units
from c7score.languages.python.probes import SUPPORT, Probe, support_module, write_module
from c7score.languages.python.returns import write_annotated
from c7score.languages.python.subjects import with_binders
from c7score.languages.python.undefined import report_undefined
from c7score.languages.python.units import Unit
from c7score.languages.python.unparsed import Imports, Unparsed
from c7score.languages.python.verdicts import Verdicts

_DECLARATION = "from {module} import {type}; {name}: {type}"


def check(examples: Sequence[Example], packages: Sequence[Package], memory: Memory) -> Outcome:
    with tempfile.TemporaryDirectory(prefix="c7score-python-") as name:
        scratch = Path(name).resolve()
        (scratch / "examples").mkdir()
        (scratch / "annotated").mkdir()
        library = LibraryIndex(packages, scratch / "examples", memory.shared(Outlines))
        units = read_units(examples, library, infer=True)
        annotations = write_annotated(library, _used_names(units), scratch / "annotated")
        report_undefined(library, units)
        public = memory.recall("python-public", dict[str, str], partial(public_api, library))

        def judge(changed: list[Unit]) -> None:
            _check_units(library, changed, set(changed), scratch, memory)
            _mark_inferred(library, changed, scratch, memory)
            for unit in changed:
                unit.verdict.shown = {public[path] for path in unit.definitions & public.keys()}

        judge_changed_pages(units, annotations, memory, judge)
        outcome = _outcome(units)
        outcome.notes, outcome.public = _notes(library, units), set(public.values())
        classes = partial(_classes, library, public)
        recall = partial(memory.recall, "python-classes", dict[str, set[str]], classes)
        find_declarations(outcome, recall, _DECLARATION)
        return outcome


def _used_names(units: list[Unit]) -> set[str]:
    nodes = (node for unit in units for node in unit.nodes)
    attributes = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    paths = (path for unit in units for path in unit.imports.values())
    return attributes | {path.rpartition(".")[2] for path in paths}


def _classes(library: LibraryIndex, public: dict[str, str]) -> dict[str, set[str]]:
    found = {}
    for path, name in public.items():
        with suppress(UnreadableError):
            if isinstance(defined := library.resolve(path), Class):
                found[name] = library.names(defined)
    return found


def _mark_inferred(library: LibraryIndex, units: list[Unit], scratch: Path, memory: Memory) -> None:
    doubted = {each.example for each in units if each.is_guessing and each.verdict.mistakes}

    def check_strictly(pages: set[str]) -> Outcome:
        chosen = [each.example for each in units if each.example.page in pages]
        strict = read_units(chosen, library, infer=False)
        asked = {e for unit in strict if unit.example in doubted for e in with_binders(unit)}
        _check_units(library, strict, asked, scratch, memory)
        return _outcome(strict)

    mark_inferred(_outcome(units), doubted, check_strictly)


def _check_units(
    library: LibraryIndex, units: list[Unit], asked: Collection[Unit], scratch: Path, memory: Memory
) -> None:
    """Only those that are `asked` about get verdicts."""
    folder = scratch / "examples"
    for file in folder.glob("*.py"):
        file.unlink()
    probes: list[Probe] = []
    modules = {e.module: write_module(e, probes if e in asked else None) for e in units}
    for module, text in modules.items():
        (folder / f"{module}.py").write_text(text, "utf-8", "replace")
    (folder / f"{SUPPORT}.pyi").write_text(support_module(library.class_names), "utf-8")
    home = Path(tempfile.mkdtemp(dir=scratch))
    record_answers(run_ty(home, folder, [scratch / "annotated", *library.folders]), modules, probes)
    with memory.table("python-imports", Imports) as known:
        _judge(library, [each for each in units if each in asked], probes, Unparsed(library, known))


def _judge(
    library: LibraryIndex, units: list[Unit], probes: list[Probe], unparsed: Unparsed
) -> None:
    verdicts = Verdicts(library, probes)
    for unit in units:
        verdicts.note_names(unit)
        unit.verdict.obstacle = unparsed.in_imports(unit)
        unit.verdict.reason = "" if unit.is_whole else DOES_NOT_PARSE
    for probe in probes:
        try:
            verdicts.judge(probe)
        except UnreadableError as error:
            probe.unit.verdict.resolved.discard(probe.use)
            probe.give_up(f"it needs `{error.module}`, which is missing or has no source")
            if why := unparsed.behind(error.module):
                probe.unit.verdict.obstacle = why
            else:
                probe.unit.missing = error.module
    for unit in units:
        unit.verdict.violations.sort(key=lambda each: each.line_in_block)


def _outcome(units: list[Unit]) -> Outcome:
    outcome = Outcome()
    for unit in units:
        # Output and other languages often parse as Python.
        if unit.is_tagged or unit.verdict.resolved or unit.verdict.obstacle or unit.missing:
            outcome.verdicts[unit.example] = unit.verdict
    return outcome


def _notes(library: LibraryIndex, units: list[Unit]) -> list[str]:
    shown = [unit for unit in units if not unit.example.is_setup]
    if undecided := [unit for unit in shown if unit.missing and unit.verdict.why_unchecked]:
        return [_note(library, {each.missing for each in undecided}, len(undecided))]
    if any(unit.is_tagged for unit in shown) and not any(map(partial(_uses, library), shown)):
        return [unused_note("Python", library.packages)]
    return []


def _uses(library: LibraryIndex, unit: Unit) -> bool:
    return bool(unit.verdict.resolved) or any(map(library.owns, unit.imports.values()))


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
