"""Keep the compiler's complaints about a promise or an object that the library gave."""

from collections.abc import Iterator

from c7score.languages.javascript import names
from c7score.languages.javascript.additions import is_tested
from c7score.languages.javascript.compiler import Json
from c7score.languages.javascript.review import Review, label_of
from c7score.languages.javascript.shapes import Shape, Sort
from c7score.languages.javascript.tree import Kind, Node
from c7score.snippets.violations import Violation

# The compiler's error codes.
_NO_MEMBER = {2339, 2551}
_NOT_ITERABLE = {2488, 2504}
_NO_INDEX = {7052, 7053}
_ALWAYS_TRUE = 2801

_ITERATORS = ("__@iterator", "__@asyncIterator")


def misused_results(review: Review, diagnostics: list[Json]) -> Iterator[Violation]:
    for each in diagnostics:
        word = review.words.get(each["end"])
        if each["code"] in _NO_MEMBER and word and (owner := names.owner(word)):
            yield from _unawaited(review, owner, word)
        elif each["code"] == _ALWAYS_TRUE and (node := _at(review, each)):
            yield from _tested(review, node)
        elif each["code"] in _NOT_ITERABLE | _NO_INDEX and (node := _at(review, each)):
            if each["code"] in _NOT_ITERABLE:
                yield from _collection(review, node, "cannot be iterated")
            elif node.kind == Kind.ELEMENT_ACCESS and node.children[-1].kind == Kind.NUMBER:
                yield from _collection(review, node.children[0], "cannot be indexed")


def _at(review: Review, diagnostic: Json) -> Node | None:
    """The innermost node that it covers."""
    ending = (each for each in reversed(review.nodes) if each.end == diagnostic["end"])
    return next((each for each in ending if each.start <= diagnostic["pos"]), None)


def _unawaited(review: Review, owner: Node, word: Node) -> Iterator[Violation]:
    result = review.shapes.promised(review.program.type_at(owner))
    if not result or word.text in review.unit.page.invented or is_tested(review, word.text):
        return
    # A comment that speaks of the promise shows what a missing `await` does.
    if "promise" in review.text_after(word).partition("\n")[0].partition("//")[2].lower():
        return
    inner = review.program.ask("getNonNullableType", objectId=result["id"])
    is_the_results = review.program.ask("getPropertyOfType", type=inner["id"], name=word.text)
    if is_the_results and (function := _promiser(review, owner)):
        message = f"`{word.text}` is read from the promise that `{function}` returns"
        yield review.at(word, "missing-await", message, sign=True)


def _tested(review: Review, call: Node) -> Iterator[Violation]:
    if call.kind == Kind.CALL and (function := _promiser(review, call)):
        message = f"the promise that `{function}` returns is always true"
        yield review.at(call, "missing-await", message, sign=True)


def _collection(review: Review, value: Node, fault: str) -> Iterator[Violation]:
    shapes, type_ = review.shapes, review.program.type_at(value)
    named = value.parent.children[-1] if value.kind in names.PATTERNS else value
    if result := shapes.promised(type_):
        is_list = any(
            shapes.sorts(each) == [Sort.ARRAY]
            or ("iterated" in fault and _is_iterable(shapes.of(each)))
            for each in shapes.members(result)
        )
        if is_list and (function := _promiser(review, value)):
            message = f"the promise that `{function}` returns {fault}"
            yield review.at(named, "missing-await", message, sign=True, place=value.end)
        return
    shape, source = shapes.receiver(type_), _source(review, value)
    if not (source and shape.owner) or shape.owner.may_lag or not review.lacks(shape, "iterator"):
        return
    # The compiler also complains of a collection that may be `undefined`.
    is_iterable = "iterated" in fault and _is_iterable(shape)
    # An argument whose type is unknown may have chosen the wrong overload or branch.
    returned = _returned(review, source.children[0] if source.kind == Kind.AWAIT else source)
    is_chosen = len(returned) > 1 or any(len(shapes.sorts(each)) == len(Sort) for each in returned)
    if not (is_iterable or is_chosen or review.is_only_bound(shape)):
        name = f"`{shape.name}`" if shape.name else f"the value of `{label_of(named)}`"
        # It has no second sign: a wrong guess at a name gives the same complaint.
        yield review.at(named, "not-a-collection", f"{name} {fault}", place=value.end)


def _is_iterable(shape: Shape) -> bool:
    return any(name.startswith(_ITERATORS) for name in shape.members)


def _source(review: Review, value: Node) -> Node | None:
    """What a pattern takes apart, or what a variable was set to. None if it is set again."""
    program = review.program
    value = value.parent.children[-1] if value.kind in names.PATTERNS else value
    if value.kind != Kind.IDENTIFIER:
        return value
    if value.text in names.set_variables(review.nodes):
        return None
    declarations = program.declarations(program.resolve(program.symbol_at(value)))
    return next((each.children[-1] for each in declarations if each.kind == Kind.VARIABLE), value)


def _returned(review: Review, call: Node) -> list[Json]:
    """By each overload of the library's function, before type arguments are filled in."""
    signatures = review.shapes.overloads(call.children[0]) if call.kind == Kind.CALL else []
    return [review.shapes.returned(review.shapes.as_declared(each)) for each in signatures]


def _promiser(review: Review, value: Node) -> str:
    """The library's function that gave the value, if it returns a promise however it is called."""
    source = _source(review, value)
    if source and (returned := _returned(review, source)):
        return label_of(source.children[0]) if all(map(review.shapes.promised, returned)) else ""
    return ""
