"""Decide whether a literal can be what the library's parameter or option takes."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from c7score.languages.javascript import names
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
_PLACEHOLDER = re.compile(r".*(?:\.\.\.|…|__|\|).*|[<\[{$].*|[A-Z]++(?:_[A-Z]++)++|")


def misfit(
    review: Review,
    function: Node,
    what: str,
    literal: Node,
    expected: Sequence[Json],
    declared: Iterable[Json],
) -> Iterator[Violation]:
    """`declared` are the `expected` types before an example's type arguments were filled in."""
    sort, shapes = LITERALS.get(literal.kind), review.shapes
    if not sort or not expected or _is_placeholder(literal):
        return
    members, alike = [], []
    for each in (each for type_ in chain(expected, declared) for each in shapes.members(type_)):
        members.append(each)
        if sort in shapes.sorts(each):
            # Most literals fit, and each further type costs several requests.
            if sort is not Sort.STRING or each.get("value", literal.text) == literal.text:
                return
            alike.append(each)
    if alike:
        wrong = _outside(review, literal, alike)
    else:
        wrong = "" if review.may_lag(function) else _other_sort(review, literal, members)
    if wrong:
        message = f"{what} of `{label_of(function)}` must be {wrong}"
        start = literal.end - len(review.unit.code[literal.start : literal.end].lstrip())
        sign = function.kind == Kind.ACCESS or literal.parent.kind == Kind.PROPERTY
        near = nearest(literal.text, (each["value"] for each in alike))
        yield review.at(function, "wrong-argument", message, near, sign=sign, place=start)


def _other_sort(review: Review, literal: Node, members: Sequence[Json]) -> str:
    sort, given = LITERALS[literal.kind], review.program.type_at(literal)["id"]
    taken = {first for each in members for first in review.shapes.sorts(each)[:1]}
    ask = review.program.ask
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
    return f"{choices(list(map(repr, allowed)))}, not {literal.text[:60]!r}"


def _is_placeholder(literal: Node) -> bool:
    """As are `"<your key>"`, `{ ... }`, and `[options]` for an optional argument."""
    if literal.kind == Kind.STRING:
        return bool(_PLACEHOLDER.fullmatch(literal.text))
    if literal.kind == Kind.OBJECT:
        return all(each.kind == Kind.SHORTHAND for each in literal.items)
    return literal.kind == Kind.ARRAY and all(map(names.is_reference, literal.items))
