"""Decide whether a literal can be what the library's parameter or option takes."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from c7score.languages.javascript import names
from c7score.languages.javascript.bodies import Handling, descendants, handling
from c7score.languages.javascript.compiler import Json
from c7score.languages.javascript.review import Review, choices, label_of, nearest
from c7score.languages.javascript.shapes import Sort
from c7score.languages.javascript.tree import Kind, Node
from c7score.snippets.violations import Violation

LITERALS: dict[int, Sort] = {
    Kind.STRING: Sort.STRING,
    Kind.NUMBER: Sort.NUMBER,
    Kind.TRUE: Sort.BOOLEAN,
    Kind.FALSE: Sort.BOOLEAN,
    Kind.ARRAY: Sort.ARRAY,
    Kind.OBJECT: Sort.OBJECT,
    Kind.ARROW: Sort.FUNCTION,
    Kind.FUNCTION_EXPRESSION: Sort.FUNCTION,
}
_PRIMITIVES = {Sort.STRING, Sort.NUMBER, Sort.BOOLEAN}
_PLACEHOLDER = re.compile(
    r".*(?:\.\.\.|…|__|\|).*|[<\[{$].*|[A-Z]++(?:_[A-Z]++)++|"
    r"|(?:some|my|your)[-_ A-Z].*|.*(?:Name|[-_ ]name)"
)
_COMMENT_AFTER = re.compile(r"[ );]*+\n?[ \t]*+//")


class Slot(NamedTuple):
    """A parameter or an option."""

    label: str
    expected: Sequence[Json]
    declared: Iterable[Json]
    """The `expected` types before an example's type arguments were filled in."""
    declarations: Iterable[Node]
    position: int | None = None
    """Of a parameter."""


def misfit(review: Review, function: Node, literal: Node, slot: Slot) -> Iterator[Violation]:
    sort, shapes = LITERALS.get(literal.kind), review.shapes
    if not sort or not slot.expected or is_placeholder(literal):
        return
    members, alike = [], []
    for each in (
        each for type_ in chain(slot.expected, slot.declared) for each in shapes.members(type_)
    ):
        members.append(each)
        if sort in shapes.sorts(each):
            # Most literals fit, and each further type costs several requests.
            if sort is not Sort.STRING or each.get("value", literal.text) == literal.text:
                return
            alike.append(each)
    if alike:
        # Whoever uses the library may add to the keys of one of its interfaces.
        parts = (each for node in slot.declarations for each in descendants(node))
        is_open = any(each.kind == Kind.TYPE_OPERATOR for each in parts)
        wrong = "" if is_open else _outside(review, literal, alike)
    else:
        wrong = "" if review.may_lag(function) else _other_sort(review, literal, members)
    if not wrong or _is_tried(function.parent):
        return
    handled = Handling.AS_DECLARED if alike else handling(review, function, slot.position)
    is_sure = handled is Handling.AS_DECLARED
    # A comment after such a call mostly gives its result, so its author saw it work.
    shows_result = _COMMENT_AFTER.match(review.text_after(function.parent))
    if handled is Handling.ADAPTED or (shows_result and not is_sure and slot.position is not None):
        return
    message = f"{slot.label} of `{label_of(function)}` must be {wrong}"
    start = literal.end - len(review.unit.code[literal.start : literal.end].lstrip())
    sign = function.kind == Kind.ACCESS or literal.parent.kind == Kind.PROPERTY
    near = nearest(literal.text, (each["value"] for each in alike))
    found = review.at(function, "wrong-argument", message, near, sign=sign, place=start)
    has_sign = sign or not review.unit.is_guessing
    yield found if is_sure else found._replace(is_inferred=True, has_second_sign=has_sign)


def _is_tried(call: Node) -> bool:
    """Whether it is all that a `try` holds, as where the docs show what a wrong value does."""
    block = call.parent.parent
    return block.parent.kind == Kind.TRY and block.items == [call.parent]


def _other_sort(review: Review, literal: Node, members: Sequence[Json]) -> str:
    sort, given = LITERALS[literal.kind], review.program.type_at(literal)["id"]
    taken = {first for each in members for first in review.shapes.sorts(each)[:1]}
    ask = review.program.ask
    # As in `{ onDone: "function" }`, which describes the option.
    if any(literal.text.lower() == each.split()[-1] for each in taken):
        return ""
    if not taken or any(ask("isTypeAssignableTo", source=given, target=e["id"]) for e in members):
        return ""
    # As it runs, JavaScript converts one such value to another, and many a library makes a list.
    if review.is_plain and sort in _PRIMITIVES and taken & {*_PRIMITIVES, Sort.ARRAY}:
        return ""
    return f"{choices([each for each in Sort if each in taken])}, not {sort}"


def _outside(review: Review, literal: Node, alike: Sequence[Json]) -> str:
    allowed = sorted({each["value"] for each in alike})
    if literal.text in review.unit.page.declared:
        return ""
    # Values that the library does not write out are the keys of a registry or of an example's type.
    layouts = review.workspace.layouts
    if not all(any(each.quotes(value) for each in layouts) for value in allowed):
        return ""
    words = re.findall(r"[\w$]+", literal.text)
    if any(each.may_lag and all(map(each.may_have, words)) for each in layouts):
        return ""
    is_a_choice = len(words) > 1 and set(words) <= set(allowed)
    if is_a_choice or any(each.quotes(literal.text) for each in layouts):
        return ""
    return f"{choices(list(map(repr, allowed)))}, not {literal.text[:60]!r}"


def is_placeholder(literal: Node) -> bool:
    """As are `"<your key>"`, `{ ... }`, and `[options]` for an optional argument."""
    if literal.kind == Kind.STRING:
        return bool(_PLACEHOLDER.fullmatch(literal.text))
    if literal.kind == Kind.OBJECT:
        return all(each.kind == Kind.SHORTHAND for each in literal.items)
    return literal.kind == Kind.ARRAY and all(map(names.is_reference, literal.items))
