"""Find the Python examples that misuse a library. Nothing of either is run."""

import ast
import tempfile
from collections.abc import Sequence
from pathlib import Path

from c7score.languages.model import Example, Language, Misuse, Outcome, Package, unused_note
from c7score.languages.python.blocks import Block, read_blocks
from c7score.languages.python.coverage import public_api
from c7score.languages.python.inference import record_answers, running_ty
from c7score.languages.python.library import Library, UnreadableError
from c7score.languages.python.probes import SUPPORT, Probe, support_module, write_module
from c7score.languages.python.returns import write_annotated
from c7score.languages.python.unparsed import Unparsed
from c7score.languages.python.verdicts import Verdicts

_MOST_NAMED = 5


def check(examples: Sequence[Example], packages: Sequence[Package]) -> Outcome:
    packages = [each for each in packages if each.language is Language.PYTHON]
    if not packages:
        return Outcome()
    with tempfile.TemporaryDirectory(prefix="c7score-python-") as name:
        scratch = Path(name).resolve()
        (folder := scratch / "examples").mkdir()
        library = Library(packages, folder)
        blocks = read_blocks(examples, library)
        probes: list[Probe] = []
        modules = {block.module: write_module(block, probes) for block in blocks}
        for module, text in modules.items():
            (folder / f"{module}.py").write_text(text, "utf-8", "replace")
        (folder / f"{SUPPORT}.pyi").write_text(support_module(library.class_names), "utf-8")
        verdicts, unparsed = Verdicts(library, probes), Unparsed(library)
        (annotated := scratch / "annotated").mkdir()
        write_annotated(library, _used_names(blocks), annotated)
        with running_ty(scratch, folder, [annotated, *library.folders]) as has_finished:
            public = public_api(library)
            for block in blocks:
                verdicts.note_names(block)
                unparsed.in_imports(block)  # Read while ty is still at work.
            library.read_ahead(has_finished)
        record_answers(scratch, modules, probes)
        return _outcome(verdicts, unparsed, blocks, probes, public)


def _used_names(blocks: list[Block]) -> set[str]:
    nodes = (node for block in blocks for node in block.nodes)
    attributes = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    imported = {path.rpartition(".")[2] for block in blocks for path in block.imports.values()}
    return attributes.union(imported, *(block.used for block in blocks))


def _outcome(
    verdicts: Verdicts,
    unparsed: Unparsed,
    blocks: list[Block],
    probes: list[Probe],
    public: dict[str, str],
) -> Outcome:
    found: dict[Misuse, None] = {}
    undecided: set[Example] = set()
    missing: set[str] = set()
    obstacles = {block.example: why for block in blocks if (why := unparsed.in_imports(block))}
    for probe in probes:
        try:
            for misuse in verdicts.of(probe):
                found[misuse] = None
        except UnreadableError as error:
            if why := unparsed.behind(error.module):
                obstacles[probe.block.example] = why
            else:
                undecided.add(probe.block.example)
                missing.add(error.module)
    resolved = {
        each.example for each in verdicts.touching - verdicts.dynamic if each.fragment.whole
    }
    broken = {each.example for each in found if each.rule != "deprecated-api"}
    undecided -= broken
    notes = [_note(verdicts.library, missing, len(undecided))] if undecided else []
    is_used = verdicts.touching or found or undecided or obstacles
    if not is_used and any(block.fragment.tagged for block in blocks):
        notes = [unused_note("Python", verdicts.library.packages)]
    order = {block.example: at for at, block in enumerate(blocks)}
    return Outcome(
        checked=(resolved - undecided - obstacles.keys()) | broken,
        misuses=sorted(found, key=lambda each: (order[each.example], each.line)),
        notes=notes,
        public=set(public.values()),
        shown={public[path] for path in verdicts.used & public.keys()},
        obstacles=obstacles,
    )


def _note(library: Library, modules: set[str], count: int) -> str:
    tops = {name.partition(".")[0] for name in modules}
    absent = {top for top in tops if not library.exists(top)}
    unreadable = {name for name in modules if name.partition(".")[0] not in absent}
    note = f"{count} Python block{' is' if count == 1 else 's are'} unchecked."
    if absent:
        note += (
            f" The library needs {_listed(absent)}, which could not be found: install its"
            " dependencies beside c7score or in the project's .venv."
        )
    if unreadable:
        note += f" No source or stub (.pyi) could be read for {_listed(unreadable)}."
    return note


def _listed(names: set[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(sorted(names)[:_MOST_NAMED]) + more
