"""Check the TypeScript and JavaScript examples against the library's types."""

import re
import tempfile
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

from c7score.errors import C7ScoreError
from c7score.languages.check_cache import Memory
from c7score.languages.examples import EVERY_PAGE, Example
from c7score.languages.javascript import names
from c7score.languages.javascript.calls import misused_calls
from c7score.languages.javascript.compiler import Compiler, Json, RefusedError, start_compiler
from c7score.languages.javascript.download import find_compiler
from c7score.languages.javascript.exports import Exports
from c7score.languages.javascript.fragments import is_script, parse
from c7score.languages.javascript.guesses import Guesses
from c7score.languages.javascript.layout import Layout
from c7score.languages.javascript.misuses import misused_names
from c7score.languages.javascript.pages import Unit, link
from c7score.languages.javascript.preamble import suggest_declarations
from c7score.languages.javascript.results import misused_results
from c7score.languages.javascript.review import INCOMPLETE, Context, Review
from c7score.languages.javascript.shapes import Shapes
from c7score.languages.javascript.syntax import syntax_error
from c7score.languages.javascript.undefined import undefined_names
from c7score.languages.javascript.uses import count_uses
from c7score.languages.javascript.workspace import Workspace
from c7score.languages.model import Package, listed, unused_note
from c7score.languages.outcomes import DOES_NOT_PARSE, Outcome, mark_inferred

_PLATFORMS = ("node", "browser")


def check(examples: Sequence[Example], packages: Sequence[Package], _memory: Memory) -> Outcome:
    examples = list(filter(is_script, examples))
    if not examples:
        return Outcome()
    try:
        executable = find_compiler()
        with tempfile.TemporaryDirectory(prefix="c7score-") as scratch:
            workspace = Workspace(Path(scratch).resolve(), packages)

            def under(conditions: list[str], pages: set[str]) -> Outcome:
                with start_compiler(executable, workspace.folder) as compiler:
                    return _check(compiler, workspace, examples, conditions, pages)

            outcome = under([], {each.page for each in examples})
            for platform in _PLATFORMS:
                is_offered = any(each.has_condition(platform) for each in workspace.layouts)
                if is_offered and (pages := {e.page for e in _with_unknown_import(outcome)}):
                    _take_what_imports(outcome, under([platform], pages | {EVERY_PAGE}))
            return outcome
    except C7ScoreError as error:
        cause = f"TypeScript and JavaScript examples cannot be checked: {error}"
        return _give_up(cause, examples, packages)


def _take_what_imports(outcome: Outcome, elsewhere: Outcome) -> None:
    """Exports may differ by platform. An example's imports say which it is for."""
    imported = elsewhere.checked - _with_unknown_import(elsewhere) if elsewhere.public else set()
    for example in _with_unknown_import(outcome) & imported:
        outcome.verdicts[example] = elsewhere.verdicts[example]


def _with_unknown_import(outcome: Outcome) -> set[Example]:
    found = outcome.violations.items()
    return {example for example, its in found if any(v.rule == "unknown-import" for v in its)}


def _give_up(cause: str, examples: Sequence[Example], packages: Sequence[Package]) -> Outcome:
    """If no example names the package, its package.json may be there only for tools."""
    modules = [name for each in packages for name in (*each.modules, *each.removed_modules)]
    named = re.compile(rf"""["'](?:npm:)?(?:{"|".join(map(re.escape, modules))})["'/]""")
    outcome = Outcome()
    for each in examples:
        if named.search(each.code):
            outcome.verdicts[each].obstacle = cause
    outcome.notes = [] if outcome.verdicts else [cause]
    return outcome


def _check(
    compiler: Compiler,
    workspace: Workspace,
    examples: Sequence[Example],
    conditions: list[str],
    pages: set[str],
) -> Outcome:
    fragments = parse(compiler, examples)
    nodes = (node for fragment in fragments for node in fragment.nodes.values())
    imported = {node.text for node in nodes if names.is_module_name(node)}
    exports = Exports(compiler, workspace, imported, conditions)
    packages = [layout.package for layout in workspace.layouts]
    if not exports.typed:
        return _give_up(_untyped_note([each.name for each in packages]), examples, packages)

    def open_program(name: str, units: list[Unit]) -> Context:
        files = {unit.file: unit.text for unit in units}
        program = compiler.open(name, files | workspace.ambient, exports.options)
        return Context(program, workspace, exports, Shapes(program, workspace))

    def check_strictly(doubted: set[str]) -> Outcome:
        strict = link([each for each in fragments if each.example.page in doubted], exports, None)
        wrong = [
            e for e in strict if e.example in guessing and outcome.verdicts[e.example].mistakes
        ]
        return _review_strictly(open_program("strict", strict), wrong)

    guesses = Guesses(fragments, exports)
    units = link([each for each in fragments if each.example.page in pages], exports, guesses)
    outcome = Outcome(public=set(exports.public.values()))
    guessing = {unit.example for unit in units if unit.is_guessing}
    if units:
        _review(open_program("examples", units), units, outcome)
        mark_inferred(outcome, guessing, check_strictly)
    for example in set(examples) - {each.example for each in fragments}:
        outcome.verdicts[example].reason = "it is too long"
    for fragment in fragments:
        if not fragment.parses:
            verdict = outcome.verdicts[fragment.example]
            verdict.reason = DOES_NOT_PARSE
            verdict.syntax_error = verdict.syntax_error or syntax_error(fragment)
    with suppress(RefusedError):
        suggest_declarations(exports, workspace, outcome)
    modules = imported.union(*(unit.modules for unit in units))
    if not (outcome.violations or any(map(workspace.provider, modules))):
        outcome.notes.append(unused_note("TypeScript or JavaScript", packages))
    return outcome


def _review(context: Context, units: list[Unit], outcome: Outcome) -> None:
    program, files = context.program, [unit.file for unit in units]
    errors, hints = (program.diagnostics(kind, files) for kind in ("Semantic", "Suggestion"))
    missing = context.workspace.missing_dependencies(program)
    unparsed = context.workspace.unparsed(program)
    untyped: set[str] = set()
    for unit in units:
        example, verdict = unit.example, outcome.verdicts[unit.example]
        review = Review(context, unit, verdict)
        try:
            _find_mistakes(review, errors[unit.file] + hints[unit.file])
            verdict.violations.extend(undefined_names(review, errors[unit.file]))
            count_uses(review, errors[unit.file], lacks_dependencies=bool(missing))
        except RefusedError as error:
            if not unit.modules.isdisjoint(context.exports.typed):
                verdict.obstacle = (
                    f"An example in {example.page} cannot be checked: {error} "
                    "Simplify it, or mark it with the comment `c7score: ignore`."
                )
        owners = map(context.workspace.provider, sorted(unit.modules))
        causes = [unparsed[each] for each in owners if each in unparsed]
        if modules := _untyped_modules(context, unit):
            verdict.reason = "its module has no types"
            causes += (_untyped_note([name]) for name, of in modules if of.promises_types(name))
            untyped.update(name for name, of in modules if not of.promises_types(name))
        verdict.obstacle = next(iter(causes), verdict.obstacle)
        attributes = {node.text for node in review.nodes if names.is_attribute(node)}
        verdict.shown.update(context.exports.shown(unit.imports, attributes))
    if untyped:
        outcome.notes.append(_untyped_note(untyped))
    if any(each.why_unchecked == INCOMPLETE for each in outcome.verdicts.values()):
        outcome.notes.append(
            "Some examples are unchecked, because the library's types need "
            f"{listed(missing) or 'files that were not found'}. Install its dependencies, "
            "and give the project's folder or the installed package as --package."
        )


def _review_strictly(context: Context, units: list[Unit]) -> Outcome:
    outcome = Outcome()
    errors = context.program.diagnostics("Semantic", [unit.file for unit in units])
    for unit in units:
        with suppress(RefusedError):
            _find_mistakes(Review(context, unit, outcome.verdicts[unit.example]), errors[unit.file])
    return outcome


def _find_mistakes(review: Review, diagnostics: list[Json]) -> None:
    review.verdict.violations.extend(misused_names(review, diagnostics))
    review.verdict.violations.extend(misused_calls(review, diagnostics))
    review.verdict.violations.extend(misused_results(review, diagnostics))


def _untyped_modules(context: Context, unit: Unit) -> list[tuple[str, Layout]]:
    return [
        (module, layout)
        for module, _ in sorted(unit.imports)
        if module not in context.exports.typed
        and (layout := context.workspace.provider(module))
        and not layout.lacks(module)
    ]


def _untyped_note(modules: Collection[str]) -> str:
    return (
        f"No type declarations were found for {listed(modules) or 'the package'}, so the examples "
        "that use it are unchecked. Build the package, or install its @types package beside it."
    )
