"""Count the uses of the library in a block, and say which were compared with its API."""

from collections.abc import Iterator

from c7score.languages.examples import Role
from c7score.languages.javascript import names
from c7score.languages.javascript.calls import CALLS
from c7score.languages.javascript.compiler import Json
from c7score.languages.javascript.fragments import ELIDED
from c7score.languages.javascript.review import INCOMPLETE, Review
from c7score.languages.javascript.shapes import is_any, is_unresolved
from c7score.languages.javascript.tree import Kind, Node

# The compiler's error codes.
_UNDEFINED = {2304, 2552}


def count_uses(review: Review, diagnostics: list[Json], *, lacks_dependencies: bool) -> None:
    """Call it after the mistakes have been found."""
    verdict, words = review.verdict, review.words.values()
    attributes = [word for word in words if names.owner(word) and word.text != ELIDED]
    functions = [node.children[0] for node in review.nodes if node.kind in CALLS]
    review.program.load_types([*filter(None, map(names.owner, attributes)), *functions])
    symbols = review.program.at_each("getSymbolsAtLocations", attributes)
    for node, is_resolved in (
        *_imports(review),
        *_attributes(review, attributes, symbols),
        *_calls(review, functions),
    ):
        use = review.use(node)
        (verdict.resolved if is_resolved and use not in review.spared else verdict.unresolved).add(
            use
        )
    verdict.resolved.update(each.use for each in verdict.mistakes)
    verdict.unresolved -= verdict.resolved
    owners = {each.parent for each in attributes}
    for each in diagnostics:
        word = review.words.get(each["end"])
        if not word or each["code"] not in _UNDEFINED:
            continue
        if review.unit.example.role is Role.PREAMBLE or word.parent in owners:
            verdict.undefined.setdefault(word.text, set()).add(word.parent.children[-1].text)
    if lacks_dependencies and _uses_missing_type(review):
        verdict.reason = INCOMPLETE


def _imports(review: Review) -> Iterator[tuple[Node, bool]]:
    for module in filter(names.is_module_name, review.nodes):
        if review.workspace.provider(module.text):
            imported = [
                node.children[0]
                for node in review.nodes
                if module.parent.start < node.end <= module.start
                and node.kind in (Kind.IMPORT_CLAUSE, Kind.IMPORT_SPECIFIER, Kind.EXPORT_SPECIFIER)
            ]
            words = [each for each in imported if each.text not in ("", ELIDED)] or [module]
            is_typed = module.text in review.exports.typed
            yield from ((each, is_typed) for each in words)


def _attributes(
    review: Review, words: list[Node], symbols: dict[Node, Json]
) -> Iterator[tuple[Node, bool]]:
    program, shapes = review.program, review.shapes
    for word in words:
        owner = names.owner(word) or word
        type_, symbol = program.type_at(owner), symbols.get(word, {})
        if word.parent.kind == Kind.BINDING:
            symbol = program.ask("getPropertyOfType", type=type_["id"], name=word.text) or {}
        is_found = symbol.get("name") == word.text
        if is_found and (review.workspace.definer(symbol) or shapes.is_ours(type_)):
            yield word, True
        elif not is_found and shapes.is_ours(type_):
            yield word, False
            if shapes.receiver(type_).incomplete:
                review.verdict.reason = INCOMPLETE
        elif not is_found and is_any(type_) and not review.unit.is_foreign(owner, review.exports):
            yield word, False


def _calls(review: Review, functions: list[Node]) -> Iterator[tuple[Node, bool]]:
    for function in functions:
        type_ = review.program.type_at(function)
        is_exported = any(function.text in its for its in review.exports.typed.values())
        if review.shapes.overloads(function) or (function.text and review.shapes.is_ours(type_)):
            yield function, True
        elif is_any(type_) and function.text not in review.unit.foreign and is_exported:
            yield function, False


def _uses_missing_type(review: Review) -> bool:
    """Whether it has a value that the library gets from a missing package."""
    program = review.program
    values = [
        node
        for node in review.nodes
        if node.kind in (Kind.CALL, Kind.ACCESS)
        and node.parent.kind in (Kind.VARIABLE, Kind.ACCESS)
    ]
    program.load_types(values)
    sources = [
        node.children[0] if node.kind == Kind.CALL else node
        for node in values
        if is_unresolved(program.type_at(node))
    ]
    symbols = program.at_each("getSymbolsAtLocations", sources)
    return any(map(review.workspace.definer, symbols.values()))
