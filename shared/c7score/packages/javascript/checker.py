"""Check the TypeScript and JavaScript examples against the library's types."""

import tempfile
from collections.abc import Collection, Sequence
from pathlib import Path

from c7score.errors import C7ScoreError
from c7score.packages.javascript import names
from c7score.packages.javascript.calls import misused_calls
from c7score.packages.javascript.compiler import Compiler, RefusedError, start_compiler
from c7score.packages.javascript.download import find_compiler
from c7score.packages.javascript.exports import Exports
from c7score.packages.javascript.fragments import is_script, parse
from c7score.packages.javascript.misuses import misused_names
from c7score.packages.javascript.pages import Unit, link
from c7score.packages.javascript.review import Context, Review
from c7score.packages.javascript.shapes import Shapes
from c7score.packages.javascript.workspace import Workspace
from c7score.packages.model import Example, Language, Outcome, Package, unused_note

_MAX_LISTED = 5


def check(examples: Sequence[Example], packages: Sequence[Package]) -> Outcome:
    packages = [package for package in packages if package.language is Language.JAVASCRIPT]
    examples = list(filter(is_script, examples))
    if not packages or not examples:
        return Outcome()
    try:
        executable = find_compiler()
        with tempfile.TemporaryDirectory(prefix="c7score-") as scratch:
            workspace = Workspace(Path(scratch).resolve(), packages)
            with start_compiler(executable, workspace.folder) as compiler:
                return _check(compiler, workspace, examples)
    except (C7ScoreError, OSError) as error:
        return Outcome(notes=[f"TypeScript and JavaScript examples are unchecked: {error}"])


def _check(compiler: Compiler, workspace: Workspace, examples: Sequence[Example]) -> Outcome:
    fragments = parse(compiler, examples)
    nodes = (node for fragment in fragments for node in fragment.nodes.values())
    imported = {node.text for node in nodes if names.is_module_name(node)}
    exports = Exports(compiler, workspace, imported)
    if not exports.typed:
        return Outcome(notes=[_untyped_note([layout.name for layout in workspace.layouts])])
    units = link(fragments, exports)
    files = {unit.file: unit.text for unit in units}
    program = (
        compiler.open("examples", files | workspace.ambient, exports.options) if files else None
    )
    outcome = Outcome(public=set(exports.public.values()))
    if program:
        _review(Context(program, workspace, exports, Shapes(program, workspace)), units, outcome)
    modules = imported | {module for unit in units for module, _ in unit.imports}
    if outcome.checked and not (outcome.misuses or any(map(workspace.provider, modules))):
        outcome.checked = set()
        packages = [layout.package for layout in workspace.layouts]
        outcome.notes.append(unused_note("TypeScript or JavaScript", packages))
    return outcome


def _review(context: Context, units: list[Unit], outcome: Outcome) -> None:
    program, files = context.program, [unit.file for unit in units]
    errors, hints = (program.diagnostics(kind, files) for kind in ("Semantic", "Suggestion"))
    missing = context.workspace.missing_dependencies(program)
    program.load(files)
    unknown = context.shapes.with_missing_types(files) if missing else set()
    untyped: set[str] = set()
    incomplete: set[Example] = set()
    unchecked: set[Example] = set()
    for unit in units:
        example, review = unit.fragment.example, Review(context, unit)
        try:
            outcome.misuses += dict.fromkeys(
                misused_names(review, errors[unit.file] + hints[unit.file])
            )
            outcome.misuses += dict.fromkeys(misused_calls(review, errors[unit.file]))
            if review.incomplete or unit.file in unknown:
                incomplete.add(example)
        except RefusedError:
            unchecked.add(example)
        if modules := _untyped_modules(context, unit):
            untyped |= modules
            unchecked.add(example)
        attributes = {node.text for node in review.nodes if names.is_attribute(node)}
        outcome.shown.update(context.exports.shown(unit.imports, attributes))
    outcome.checked = {unit.fragment.example for unit in units} - unchecked - incomplete
    outcome.checked |= {misuse.example for misuse in outcome.misuses}
    if untyped:
        outcome.notes.append(_untyped_note(untyped))
    if incomplete - outcome.checked:
        outcome.notes.append(
            "Some examples are unchecked, because the library's types need "
            f"{_listed(missing) or 'files that were not found'}. Install its dependencies, "
            "and give the project's folder or the installed package as --package."
        )


def _untyped_modules(context: Context, unit: Unit) -> set[str]:
    return {
        module
        for module, _ in unit.imports
        if module not in context.exports.typed
        and (layout := context.workspace.provider(module))
        and not layout.lacks(module)
    }


def _untyped_note(modules: Collection[str]) -> str:
    return (
        f"No type declarations were found for {_listed(modules) or 'the package'}, so the examples "
        "that use it are unchecked. Build the package, or install its @types package beside it."
    )


def _listed(items: Collection[str]) -> str:
    more = f" and {len(items) - _MAX_LISTED} more" if len(items) > _MAX_LISTED else ""
    return ", ".join(sorted(items)[:_MAX_LISTED]) + more
