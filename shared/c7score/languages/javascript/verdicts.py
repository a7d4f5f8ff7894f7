"""Judge examples by what the compiler says of their program."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from c7score.languages.examples import Example
from c7score.languages.javascript import names
from c7score.languages.javascript.calls import misused_calls
from c7score.languages.javascript.compiler import Json, RefusedError
from c7score.languages.javascript.fragments import Fragment
from c7score.languages.javascript.layout import Layout
from c7score.languages.javascript.misuses import misused_names
from c7score.languages.javascript.pages import Unit
from c7score.languages.javascript.results import misused_results
from c7score.languages.javascript.review import Context, Review
from c7score.languages.javascript.syntax import assignment_in_object, syntax_error
from c7score.languages.javascript.undefined import undefined_names
from c7score.languages.javascript.uses import count_uses
from c7score.languages.model import listed
from c7score.languages.outcomes import DOES_NOT_PARSE, Outcome, mark_inferred


def judge(context: Context, units: list[Unit], strict: list[Unit]) -> Outcome:
    """`strict` are the same examples with every inferred name left unknown."""
    outcome = _review(context, units)
    guessing = {unit.example for unit in units if unit.is_guessing}

    def check_strictly(_pages: set[str]) -> Outcome:
        doubted = (each for each in strict if each.example in guessing)
        return _review_strictly(
            context, [e for e in doubted if outcome.verdicts[e.example].mistakes]
        )

    mark_inferred(outcome, guessing, check_strictly)
    return outcome


def mark_unread(
    outcome: Outcome, examples: Sequence[Example], fragments: Sequence[Fragment]
) -> None:
    for example in set(examples) - {each.example for each in fragments}:
        outcome.verdicts[example].reason = "it is too long"
    for fragment in fragments:
        if not fragment.parses:
            verdict = outcome.verdicts[fragment.example]
            verdict.reason = DOES_NOT_PARSE
            verdict.syntax_error = verdict.syntax_error or syntax_error(fragment)


def _review(context: Context, units: list[Unit]) -> Outcome:
    program, files = context.program, [unit.file for unit in units]
    errors, hints = (program.diagnostics(kind, files) for kind in ("Semantic", "Suggestion"))
    unparsed = context.workspace.unparsed(program)
    outcome = Outcome()
    for unit in units:
        example, verdict = unit.example, outcome.verdicts[unit.example]
        review = Review(context, unit, verdict)
        try:
            _find_mistakes(review, errors[unit.file] + hints[unit.file])
            verdict.violations.extend(undefined_names(review, errors[unit.file]))
            verdict.syntax_error = verdict.syntax_error or assignment_in_object(
                review, errors[unit.file]
            )
            count_uses(review, errors[unit.file], lacks_dependencies=bool(context.missing))
        except RefusedError as error:
            if not unit.modules.isdisjoint(context.exports.typed):
                verdict.obstacle = (
                    f"An example in {example.page} cannot be checked: {error} "
                    "Simplify it, or mark it with the comment `c7score: ignore`."
                )
        owners = map(context.workspace.provider, sorted(unit.modules))
        causes = [unparsed[each] for each in owners if each in unparsed]
        if modules := untyped_modules(context, unit):
            verdict.reason = "its module has no types"
            causes += (untyped_note([name]) for name, of in modules if of.promises_types(name))
        verdict.obstacle = next(iter(causes), verdict.obstacle)
        attributes = {node.text for node in review.nodes if names.is_attribute(node)}
        verdict.shown.update(context.exports.shown(unit.imports, attributes))
    return outcome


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


def untyped_modules(context: Context, unit: Unit) -> list[tuple[str, Layout]]:
    return [
        (module, layout)
        for module, _ in sorted(unit.imports)
        if module not in context.exports.typed
        and (layout := context.workspace.provider(module))
        and not layout.lacks(module)
    ]


def untyped_note(modules: Collection[str]) -> str:
    return (
        f"No type declarations were found for {listed(modules) or 'the package'}, so the examples "
        "that use it are unchecked. Build the package, or install its @types package beside it."
    )
