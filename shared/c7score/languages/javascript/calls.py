"""Keep the compiler's complaints about arguments, where the function is the library's."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from c7score.languages.javascript.bodies import may_have_default, reads_any_arguments
from c7score.languages.javascript.compiler import Json
from c7score.languages.javascript.fragments import ELIDED
from c7score.languages.javascript.names import is_assigned, is_attribute
from c7score.languages.javascript.review import Review, choices, label_of, nearest
from c7score.languages.javascript.shapes import Shape, Sort, is_generic
from c7score.languages.javascript.tree import Kind, Node
from c7score.languages.javascript.values import LITERALS, Slot, is_placeholder, misfit
from c7score.snippets.violations import Violation

# The compiler's error codes.
_WRONG_COUNT = {2554, 2555}
_WRONG_ARGUMENT = {2322, 2345, 2353, 2559, 2561, 2739, 2740, 2741, 2769, 2820}

CALLS = (Kind.CALL, Kind.NEW, Kind.TAGGED_TEMPLATE, Kind.JSX_OPENING, Kind.JSX_SELF_CLOSING)
_KEYED = (Kind.PROPERTY, Kind.SHORTHAND, Kind.METHOD, Kind.JSX_ATTRIBUTE)
_ANY_COMPONENT_TAKES = re.compile(r"key|ref|children|css|sx|.*-.*")
_PLATFORM = re.compile(r"/lib\.dom\.d\.ts$")
_HAS_REST = 1
_MAX_DEPTH = 20
_A_LIST = 3


def misused_calls(review: Review, diagnostics: list[Json]) -> list[Violation]:
    wrong = [each for each in diagnostics if each["code"] in _WRONG_COUNT | _WRONG_ARGUMENT]
    found = [v for each in wrong if each["code"] in _WRONG_COUNT for v in _count(review, each)]
    for call in review.nodes if wrong else ():
        inside = [each for each in wrong if call.start <= each["pos"] < call.end]
        if call.kind not in CALLS or not inside:
            continue
        if callback := _removed_callback(review, call):
            found = [*(each for each in found if each.use != callback.use), callback]
        elif places := [each["pos"] for each in inside if each["code"] in _WRONG_ARGUMENT]:
            found += [*_arguments(review, call), *islice(_values(review, call, places), 1)]
    return found


def _removed_callback(review: Review, call: Node) -> Violation | None:
    """One in Node's style, given to a function that returns a promise and takes none."""
    shapes, function, last = review.shapes, call.children[0], call.items[-1:]
    if not last or LITERALS.get(last[0].kind) is not Sort.FUNCTION or not last[0].items:
        return None
    if last[0].items[0].children[0].text not in ("err", "error"):
        return None
    signatures, index = shapes.overloads(function), len(call.items) - 1
    types = _parameters(review, _taking(signatures, index), index)
    if not signatures or any(map(shapes.may_be_function, types)):
        return None
    if not all("then" in shapes.of(shapes.returned(each)).members for each in signatures):
        return None
    if any(each.takes_callback(review.use(function).name) for each in review.workspace.layouts):
        return None
    message = f"`{label_of(function)}` takes no callback"
    found = review.at(function, "unknown-argument", message, sign=True)
    return found._replace(remedy="Leave the callback out, and await the result.")


def _values(review: Review, call: Node, places: list[int]) -> Iterator[Violation]:
    """Only the first counts: one argument too many or too few moves all that follow it."""
    function = call.children[0]
    signatures = review.shapes.overloads(function) if call.kind in (Kind.CALL, Kind.NEW) else []
    if not signatures or _is_the_examples(review, function):
        return
    for index, argument in enumerate(call.items):
        if argument.kind == Kind.SPREAD or argument.text == ELIDED:
            return
        # With overloads, the compiler may blame another argument.
        if len(signatures) > 1 or any(argument.start <= at < argument.end for at in places):
            taking = _taking(signatures, index)
            generic = (review.shapes.as_declared(each) for each in taking if "target" in each)
            expected, declared = (_parameters(review, each, index) for each in (taking, generic))
            nodes = _declarations(review, taking, index)
            slot = Slot(f"argument {index + 1}", expected, declared, nodes, index)
            yield from misfit(review, function, argument, slot)


def _declarations(review: Review, signatures: list[Json], index: int) -> Iterator[Node]:
    for signature in signatures:
        taken = review.program.each("getParametersOfSignature", objectId=signature["id"])
        for symbol in taken[index : index + 1]:
            yield from review.program.declarations(symbol)


def _taking(signatures: list[Json], index: int) -> list[Json]:
    return [
        each
        for each in signatures
        if index < len(each.get("parameters", ())) or each.get("flags", 0) & _HAS_REST
    ]


def _parameters(review: Review, signatures: Iterable[Json], index: int) -> list[Json]:
    ask = review.program.ask
    return [ask("getParameterType", signature=each["id"], index=index) for each in signatures]


def _is_the_examples(review: Review, function: Node) -> bool:
    """Whether the example decides what it takes, though its type is the library's."""
    # A callback's type depends on code that may be left out, and callers drop its arguments freely.
    symbol = review.program.resolve(review.program.symbol_at(function))
    is_own = not review.workspace.definer(symbol)
    for node in review.program.declarations(symbol):
        if node.kind == Kind.PARAMETER or (
            is_own and node.child(Kind.ARROW, Kind.FUNCTION_EXPRESSION)
        ):
            return True
    # Type arguments may choose the signature, or fill it in, and examples often leave them out.
    return is_own and is_generic(review.program.type_at(function))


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
        types = _parameters(review, _taking(signatures, index), index)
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
        # An object in a list of functions is no set of options.
        held = [each for each in elements if each and not review.shapes.may_be_function(each)]
        for item in literal.items:
            yield from _keys(review, item, held, function, path)
        return
    shapes = [
        review.shapes.of(each) for each, inner in zip(types, elements, strict=True) if not inner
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
            is_spared = is_spared or _may_be_the_platforms(review, key.text, shapes)
            if is_spared or _may_be_the_examples(review, key.text, function, shapes):
                continue
            what = f"{'prop' if is_jsx else 'option'} `{'.'.join((*path, key.text))}`"
            near = nearest(key.text, (name for shape in shapes for name in shape.members))
            message = f"`{label_of(function)}` has no {what}"
            sign = function.kind == Kind.ACCESS or not review.is_heard_of(key.text)
            found = review.at(function, "unknown-argument", message, near, sign=sign, place=key.end)
            yield found if near else found._replace(remedy=_accepted(review, shapes))
        elif item.children[-1].kind in LITERALS and not any_will_do:
            members = [shape.members[key.text] for shape in shapes if key.text in shape.members]
            yield from _option(review, item.children[-1], members, function, (*path, key.text))


def _option(
    review: Review, value: Node, members: list[Json], function: Node, path: tuple[str, ...]
) -> Iterator[Violation]:
    program = review.program
    expected = [program.ask("getTypeOfSymbol", symbol=each["reference"]) for each in members]
    yield from _keys(review, value, expected, function, path)
    if all(map(review.workspace.definer, members)):
        declared = (program.type_at(at) for each in members for at in program.declarations(each))
        nodes = (at for each in members for at in program.declarations(each))
        what = f"the {'prop' if value.parent.kind == Kind.JSX_ATTRIBUTE else 'option'}"
        slot = Slot(f"{what} `{'.'.join(path)}`", expected, declared, nodes)
        yield from misfit(review, function, value, slot)


def _may_be_the_platforms(review: Review, key: str, shapes: list[Shape]) -> bool:
    """Each runtime adds its own keys to a type such as `RequestInit`, so only a slip is sure."""
    members = (each for shape in shapes if shape.owner for each in shape.members.values())
    if not any(_PLATFORM.search(at) for each in members for at in each.get("declarations", ())):
        return False
    return review.is_heard_of(key) or not nearest(key, (n for e in shapes for n in e.members))


def _accepted(review: Review, shapes: list[Shape]) -> str:
    members = (each for shape in shapes for each in shape.members.values())
    known = {
        f"`{e['name']}`" for e in members if review.workspace.definer(e) and e["name"][0] != "_"
    }
    return f"Leave it out, or use {choices(sorted(known))}." if known else ""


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
    is_spread = any("target" in each and each.get("flags", 0) & _HAS_REST for each in signatures)
    if is_sketch or is_spread or _is_the_examples(review, function) or _is_in_a_list(review, call):
        return
    # That an object has the method speaks for its being what it was taken for.
    sign = function.kind == Kind.ACCESS
    if absent:
        index = len(call.items)
        types = _parameters(
            review, (e for e in signatures if index < len(e.get("parameters", ()))), index
        )
        may_do_without = review.is_plain and any(
            each.counts_arguments(review.use(function).name) for each in review.workspace.layouts
        )
        may_do_without = may_do_without or any(map(review.shapes.may_be_empty, types))
        if not (may_do_without or may_have_default(review, function, index)):
            line = absent["sourceLines"][0]["text"]
            name = re.match(r"[\w$]+", line[absent["startPosition"]["character"] :])
            what = f"the argument `{name[0]}`" if name else "another argument"
            yield review.at(function, "missing-argument", f"`{label}` needs {what}", sign=sign)
        return
    surplus = [each for each in call.items if each.end > diagnostic["pos"]]
    is_notation = all(e.kind == Kind.ARRAY and e.items and is_placeholder(e) for e in surplus)
    if not (is_notation or review.may_lag(function) or reads_any_arguments(review, function)):
        fullest = max(signatures, key=lambda each: len(each.get("parameters", ())))
        taken = review.program.each("getParametersOfSignature", objectId=fullest["id"])
        most = f"at most {len(taken)}" if taken else "no"
        message = f"`{label}` takes {most} argument{'s' * (len(taken) != 1)}"
        found = review.at(function, "unknown-argument", message, sign=sign, place=diagnostic["pos"])
        shown = ", ".join("{...}" if e["name"].startswith("__") else e["name"] for e in taken)
        yield found._replace(remedy=f"Call it as `{label}({shown})`.")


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
