"""What the library's own code does with an argument, which may be more than its types say."""

import re
from collections.abc import Iterator
from enum import Enum, auto

from c7score.languages.javascript import names
from c7score.languages.javascript.compiler import file_of
from c7score.languages.javascript.review import Review
from c7score.languages.javascript.tree import Kind, Node

_EXPRESSIONS = (Kind.ARROW, Kind.FUNCTION_EXPRESSION)
_TESTS_OR_CONVERTS = re.compile(r"(?:is|to)[A-Z]\w*|String|Number|Boolean")
# The bits of a parameter's parts.
_IS_REST, _HAS_DEFAULT = 2, 32
_OPTIONAL = 1 << 24


class Handling(Enum):
    AS_DECLARED = auto()
    ADAPTED = auto()
    """It is tested or converted."""
    UNKNOWN = auto()


def handling(review: Review, function: Node, index: int | None) -> Handling:
    """Of the argument at `index`, or with None, of an option inside one."""
    if _is_only_declared(review, function):
        return Handling.AS_DECLARED
    parameter = None if index is None else _parameter(review, function, index)
    # One with a modifier becomes a property.
    if not parameter or parameter.items or not (name := parameter.children[0].text):
        return Handling.UNKNOWN
    uses = [
        each
        for each in descendants(parameter.parent)
        if each.text in (name, "arguments") and names.is_reference(each)
    ]
    if any(map(_is_adapted, uses)):
        return Handling.ADAPTED
    is_only_read = all(each.text == name and each.parent.kind == Kind.ACCESS for each in uses)
    return Handling.AS_DECLARED if is_only_read else Handling.UNKNOWN


def may_have_default(review: Review, function: Node, index: int) -> bool:
    """A function may be given a type that requires what its code has a default for."""
    if parameter := _parameter(review, function, index):
        return bool(parameter.parts & _HAS_DEFAULT)
    shapes, ask = review.shapes, review.program.ask
    if _is_only_declared(review, function):
        return False
    # Where its code is out of sight, options that are all optional most likely default to none.
    taking = (e for e in shapes.overloads(function) if index < len(e.get("parameters", ())))
    types = (ask("getParameterType", signature=each["id"], index=index) for each in taking)
    return any(
        members and all(each["flags"] & _OPTIONAL for each in members)
        for members in (shapes.of(type_).members.values() for type_ in types)
    )


def reads_any_arguments(review: Review, function: Node) -> bool:
    code = _implementation(review, function)
    return bool(code and any(each.text == "arguments" for each in descendants(code)))


def descendants(node: Node) -> Iterator[Node]:
    pending = [node]
    while pending:
        yield (node := pending.pop())
        pending += [*node.children, *node.items]


def _is_only_declared(review: Review, function: Node) -> bool:
    files = [file_of(each["declaration"]) for each in review.shapes.overloads(function)]
    owners = filter(None, map(review.workspace.owner, files))
    return all(".d." in each.rpartition("/")[2] for each in files) and not any(
        each.has_javascript for each in owners
    )


def _parameter(review: Review, function: Node, index: int) -> Node | None:
    code = _implementation(review, function)
    taken = [e for e in (code.items if code else ()) if e.children and e.children[0].text != "this"]
    is_placed = index < len(taken) and not taken[index].parts & _IS_REST
    return taken[index] if is_placed else None


def _implementation(review: Review, function: Node) -> Node | None:
    """Its parameters need not be those of an overload, or of a variable's type."""
    program = review.program
    for node in program.declarations(program.resolve(program.symbol_at(function))):
        constructors = (each for each in node.items if each.kind == Kind.CONSTRUCTOR)
        for each in (node, *node.children[-1:], *constructors):
            if each.kind in _EXPRESSIONS or each.child(Kind.BLOCK):
                return each
    return None


def _is_adapted(use: Node) -> bool:
    outer = use.parent
    if outer.kind == Kind.CALL and use in outer.items:
        outer = outer.children[0]
    word = outer.children[-1].text if outer.kind == Kind.ACCESS else outer.text
    if use.parent.kind == Kind.ACCESS:
        return word == "toString"
    return outer.kind == Kind.TYPEOF or bool(_TESTS_OR_CONVERTS.fullmatch(word))
