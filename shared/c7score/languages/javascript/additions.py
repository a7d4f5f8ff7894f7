"""Attributes that the examples add to the library's objects, or test for before they use them."""

import re
from collections.abc import Iterator

from c7score.languages.javascript import names
from c7score.languages.javascript.review import Review, label_of
from c7score.languages.javascript.tree import Kind, Node

_ADDS = re.compile(
    r"(?:decorate|define|assign|extend|mixin|register|provide|macro|method|add(?!\w*Listener)|set$)"
    r"(?![a-df-rt-z])"
)
_COLLECTIONS = (Kind.OBJECT, Kind.ARRAY, Kind.PROPERTY)


def is_added(review: Review, name: str) -> bool:
    """Whether the page assigns it, or names it to a function that may add it.

    Such are `app.decorate("name")`, and the library's own `create({ levels: { name: 1 } })`.
    """
    page = review.unit.page
    if name in page.invented:
        return True
    nodes = [node for unit in page.units for node in review.program.tree(unit.file).values()]
    pending = [node for node in nodes if node.text == name and names.is_key_or_string(node)]
    followed: set[str] = set()
    for start in pending:
        is_bare = start.kind == Kind.STRING and start.parent.kind not in _COLLECTIONS
        for inner, outer in _outwards(start):
            if outer.kind in (Kind.CALL, Kind.NEW) and inner in outer.items:
                function = outer.children[0]
                if _ADDS.match(label_of(function).rpartition(".")[2]):
                    return True
                if not is_bare and review.shapes.overloads(function):
                    return True
            elif outer.kind in (Kind.VARIABLE, Kind.FUNCTION):
                holder = outer.child(Kind.IDENTIFIER)
                if holder and holder.text not in followed:
                    followed.add(holder.text)
                    pending += [n for n in nodes if n.text == holder.text and names.is_reference(n)]
    return False


def is_tested(review: Review, name: str) -> bool:
    """Whether the block asks if it is there, as in `if (a.name && b)` or `a.name?.()`."""
    words = (node for node in review.nodes if node.text == name and names.is_attribute(node))
    return any(_is_condition(word.parent) for word in words)


def _is_condition(value: Node) -> bool:
    if value.parent.kind == Kind.CALL and value.parent.children[0] is value:
        return bool(value.parent.child(Kind.QUESTION_DOT))
    for inner, outer in _outwards(value):
        is_first = outer.children[:1] == [inner]
        if outer.kind in (Kind.TYPEOF, Kind.IF, Kind.CONDITIONAL):
            return is_first
        if outer.child(Kind.AND) and is_first:
            return True
        if not (outer.kind in (Kind.PARENTHESES, Kind.PREFIX) or outer.child(Kind.AND, Kind.OR)):
            break
    return False


def _outwards(node: Node) -> Iterator[tuple[Node, Node]]:
    """Each node around it, with the one inside that, as far as its value can go."""
    for outer in node.ancestors():
        if outer.kind == Kind.EXPRESSION_STATEMENT:
            return
        yield node, outer
        node = outer
