"""Keep the compiler's complaints about arguments, where the function is the library's."""

import re
from collections.abc import Iterator

from c7score.languages.javascript.compiler import Json, file_of
from c7score.languages.javascript.fragments import ELIDED, is_plain_javascript
from c7score.languages.javascript.names import is_assigned, is_attribute
from c7score.languages.javascript.review import Review, label_of, nearest
from c7score.languages.javascript.shapes import Shape, is_generic
from c7score.languages.javascript.tree import Kind, Node
from c7score.snippets.violations import Violation

# The compiler's error codes.
_WRONG_COUNT = {2554, 2555}
_WRONG_ARGUMENT = {2322, 2345, 2353, 2559, 2561, 2739, 2740, 2741, 2769}

CALLS = (Kind.CALL, Kind.NEW, Kind.TAGGED_TEMPLATE, Kind.JSX_OPENING, Kind.JSX_SELF_CLOSING)
_KEYED = (Kind.PROPERTY, Kind.SHORTHAND, Kind.METHOD, Kind.JSX_ATTRIBUTE)
_ANY_COMPONENT_TAKES = re.compile(r"key|ref|children|css|sx|.*-.*")
_HAS_REST = 1
_MAX_DEPTH = 20
_A_LIST = 3


def misused_calls(review: Review, diagnostics: list[Json]) -> Iterator[Violation]:
    for each in diagnostics:
        if each["code"] in _WRONG_COUNT:
            yield from _count(review, each)
    places = [each["pos"] for each in diagnostics if each["code"] in _WRONG_ARGUMENT]
    for call in review.nodes if places else ():
        if call.kind in CALLS and any(call.start <= at < call.end for at in places):
            yield from _arguments(review, call)


def _arguments(review: Review, call: Node) -> Iterator[Violation]:
    attributes = call.child(Kind.JSX_ATTRIBUTES)
    arguments = [attributes] if attributes else call.items
    literals = [
        (index, each)
        for index, each in enumerate(arguments)
        if each.kind in (Kind.OBJECT, Kind.ARRAY, Kind.JSX_ATTRIBUTES)
    ]
    signatures = review.shapes.overloads(call.children[0]) if literals else []
    for index, literal in literals:
        types = [
            review.program.ask("getParameterType", signature=each["id"], index=index)
            for each in signatures
            if index < len(each.get("parameters", ())) or each.get("flags", 0) & _HAS_REST
        ]
        if not any(map(review.shapes.is_partly_computed, types)):
            yield from _keys(review, literal, types, call.children[0])
        elif resolved := review.program.ask("getResolvedSignature", location=call.handle):
            # Type arguments choose among the library's options, and examples often lack them.
            chosen = review.program.ask("getParameterType", signature=resolved["id"], index=index)
            yield from _keys(review, literal, [chosen], call.children[0], any_will_do=True)


def _keys(
    review: Review,
    literal: Node,
    expected: list[Json],
    function: Node,
    path: tuple[str, ...] = (),
    any_will_do: bool = False,
) -> Iterator[Violation]:
    """The compiler names only the first unknown key, and only for one overload."""
    types = [each for type_ in expected for each in review.shapes.alternatives(type_)]
    types = [each for type_ in types for each in review.shapes.as_options(type_)]
    if (
        not types
        or len(path) > _MAX_DEPTH
        or literal.kind not in (Kind.OBJECT, Kind.ARRAY, Kind.JSX_ATTRIBUTES)
    ):
        return
    elements = [review.shapes.element(each) for each in types]
    if literal.kind == Kind.ARRAY:
        for item in literal.items:
            yield from _keys(review, item, list(filter(None, elements)), function, path)
        return
    shapes = [
        review.shapes.of(each) for each, held in zip(types, elements, strict=True) if not held
    ]
    if any(shape.open for shape in shapes) or not any(shape.owner for shape in shapes):
        return
    is_jsx = literal.kind == Kind.JSX_ATTRIBUTES
    for item in (item for item in literal.items if item.kind in _KEYED):
        key = item.children[0]
        if key.text in ("", ELIDED) or (is_jsx and _ANY_COMPONENT_TAKES.fullmatch(key.text)):
            continue
        if all(review.lacks(shape, key.text) for shape in shapes):
            is_spared = any_will_do and review.is_heard_of(key.text)
            if is_spared or _may_be_the_examples(review, key.text, function, shapes):
                continue
            what = f"{'prop' if is_jsx else 'option'} `{'.'.join((*path, key.text))}`"
            near = nearest(key.text, (name for shape in shapes for name in shape.members))
            message = f"`{label_of(function)}` has no {what}"
            sign = function.kind == Kind.ACCESS or not review.is_heard_of(key.text)
            yield review.at(function, "unknown-argument", message, near, sign=sign, place=key.end)
        elif item.children[-1].kind in (Kind.OBJECT, Kind.ARRAY) and not any_will_do:
            members = [shape.members[key.text] for shape in shapes if key.text in shape.members]
            inner = [
                review.program.ask("getTypeOfSymbol", symbol=each["reference"]) for each in members
            ]
            yield from _keys(review, item.children[-1], inner, function, (*path, key.text))


def _may_be_the_examples(review: Review, key: str, function: Node, shapes: list[Shape]) -> bool:
    """Whether a key is a placeholder, is read by the example's own hook, or is of its own type."""
    words = (each for each in review.nodes if each.text == key and each.parent.kind not in _KEYED)
    read = (e.kind == Kind.STRING or (is_attribute(e) and not is_assigned(e)) for e in words)
    if key == "foo" or any(read):
        return True
    is_filled_in = any("target" in each for each in review.shapes.overloads(function))
    return is_filled_in and any(map(review.is_only_bound, shapes))


def _count(review: Review, diagnostic: Json) -> Iterator[Violation]:
    calls = [
        node
        for node in review.nodes
        if node.kind in (Kind.CALL, Kind.NEW)
        and node.start <= diagnostic["pos"]
        and diagnostic["end"] <= node.end
    ]
    absent = next(iter(diagnostic.get("relatedInformation", ())), None)
    if not absent:
        calls = [call for call in calls if call.items and call.items[-1].end == diagnostic["end"]]
    if not calls or not (signatures := review.shapes.overloads(calls[-1].children[0])):
        return
    call, function = calls[-1], calls[-1].children[0]
    label = label_of(function)
    gaps = review.unit.code[function.end : call.end]
    for item in call.items:
        gaps = gaps.replace(review.unit.code[item.start : item.end], "", 1)
    is_sketch = "/" in gaps or any(item.text == ELIDED for item in call.items)
    # The example's own function may have a type of the library's. A callback's type depends
    # on code that may be left out, and callers drop its arguments freely.
    symbol = review.program.resolve(review.program.symbol_at(function))
    for node in review.program.declarations(symbol):
        is_callback = node.kind == Kind.PARAMETER
        if is_callback or node.child(Kind.ARROW, Kind.FUNCTION_EXPRESSION):
            return
    # Type arguments may choose the signature, or fill it in, and examples often leave them out.
    is_made = not review.workspace.definer(symbol) and is_generic(review.program.type_at(function))
    is_spread = any("target" in each and each.get("flags", 0) & _HAS_REST for each in signatures)
    if is_sketch or is_made or is_spread or _is_in_a_list(review, call):
        return
    # That an object has the method speaks for its being what it was taken for.
    sign = function.kind == Kind.ACCESS
    if absent:
        index = len(call.items)
        types = (
            review.program.ask("getParameterType", signature=each["id"], index=index)
            for each in signatures
            if index < len(each.get("parameters", ()))
        )
        may_do_without = is_plain_javascript(review.unit.example) and any(
            each.counts_arguments(review.use(function).name) for each in review.workspace.layouts
        )
        if not (may_do_without or any(map(review.shapes.may_be_empty, types))):
            line = absent["sourceLines"][0]["text"]
            name = re.match(r"[\w$]+", line[absent["startPosition"]["character"] :])
            what = f"the argument `{name[0]}`" if name else "another argument"
            yield review.at(function, "missing-argument", f"`{label}` needs {what}", sign=sign)
        return
    layout = review.workspace.owner(file_of(signatures[0]["declaration"]))
    if layout and not layout.by_hand:
        most = max(len(each.get("parameters", ())) for each in signatures)
        message = f"`{label}` takes at most {most} argument{'s' * (most != 1)}"
        yield review.at(function, "unknown-argument", message, sign=sign, place=diagnostic["pos"])


def _is_in_a_list(review: Review, call: Node) -> bool:
    """Whether it only names a function, among others of one module whose results are dropped."""
    owner = call.children[0].children[:1]
    if call.items or not owner or call.parent.kind != Kind.EXPRESSION_STATEMENT:
        return False
    calls = (each.children[0] for each in call.parent.parent.items if each.kind == call.parent.kind)
    labels = {
        label_of(each.children[0]) for each in calls if each.kind == Kind.CALL and not each.items
    }
    is_module = review.shapes.receiver(review.program.type_at(owner[0])).is_module
    return is_module and sum(each.startswith(f"{owner[0].text}.") for each in labels) >= _A_LIST
