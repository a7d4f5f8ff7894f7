"""Signs that a page expects a member which the library's types do not have."""

import re
from collections.abc import Iterator

from c7score.languages.javascript import names
from c7score.languages.javascript.review import Review, label_of
from c7score.languages.javascript.shapes import is_any
from c7score.languages.javascript.tree import Kind, Node

_ADDS = re.compile(
    r"(?:decorate|define|assign|extend|mixin|register|provide|macro|method|add(?!\w*Listener)|set$)"
    r"(?![a-df-rt-z])"
)
_TAKES_PLUGIN = ("use", "register", "extend", "plugin", "addPlugin", "mixin")
_COLLECTIONS = (Kind.OBJECT, Kind.ARRAY, Kind.PROPERTY)


def is_added(review: Review, name: str) -> bool:
    """Whether the page assigns it, or names it to a function that may add it.

    Such are `app.decorate("name")`, and the library's own `create({ levels: { name: 1 } })` and
    `schema.static("name", () => {})`.
    """
    if name in review.unit.page.invented:
        return True
    nodes = [node for _, node in review.page_nodes()]
    # The library may pass a prop on, or make its objects from the page's own subclass.
    holders = (node.parent for node in nodes if node.text == name)
    if any(
        e.kind == Kind.JSX_ATTRIBUTE or (e.kind == Kind.METHOD and e.parent.bases) for e in holders
    ):
        return True
    pending = [node for node in nodes if node.text == name and names.is_key_or_string(node)]
    followed: set[str] = set()
    for start in pending:
        is_bare = start.kind == Kind.STRING and start.parent.kind not in _COLLECTIONS
        for inner, outer in _outwards(start):
            if outer.kind in (Kind.CALL, Kind.NEW) and inner in outer.items:
                function = outer.children[0]
                if _ADDS.match(label_of(function).rpartition(".")[2]):
                    return True
                has_body = outer.items[-1].kind in (Kind.ARROW, Kind.FUNCTION_EXPRESSION)
                if (has_body or not is_bare) and review.shapes.overloads(function):
                    return True
            elif outer.kind in (Kind.VARIABLE, Kind.FUNCTION):
                named = outer.child(Kind.IDENTIFIER)
                if named and named.text not in followed:
                    followed.add(named.text)
                    pending += [n for n in nodes if n.text == named.text and names.is_reference(n)]
    return False


def names_a_plugin(review: Review, name: str, near: str) -> bool:
    """Whether a package named after the library is loaded for its effect, or has this name."""
    libraries = [each.name.rpartition("/")[2] for each in review.workspace.layouts]
    text = review.unit.example.snippet.text.lower()
    if any(f"{each}-{name}".lower() in text for each in libraries):
        return True
    modules = (node for _, node in review.page_nodes() if names.is_module_name(node))
    for module in (each for each in modules if any(own in each.text for own in libraries)):
        outer = next(e for e in module.ancestors() if e.kind not in (Kind.CALL, Kind.ACCESS))
        is_bare = outer.kind == Kind.EXPRESSION_STATEMENT and not review.workspace.provider(
            module.text
        )
        if not near and (is_bare or (outer.kind == Kind.IMPORT and outer.children == [module])):
            return True
    return False


def has_plugin(review: Review, receiver: Node) -> bool:
    """Whether the page gives the library a plugin whose code it does not show."""
    program, shapes = review.program, review.shapes
    for unit, call in review.page_nodes():
        if call.kind != Kind.CALL or not call.items:
            continue
        function, plugin = call.children[0], call.items[0]
        if function.kind != Kind.ACCESS or function.children[-1].text not in _TAKES_PLUGIN:
            continue
        # As in `const mine = library.extend(plugin)`, which leaves the library as it is.
        if call.parent.kind == Kind.VARIABLE and function.children[0].text == receiver.text != "":
            continue
        is_unknown = is_any(program.type_at(function))
        if shapes.overloads(function) or (
            is_unknown and not unit.is_foreign(function, review.exports)
        ):
            is_imported = unit.is_foreign(plugin, review.exports) or names.required(plugin)
            if is_imported or is_any(type_ := program.type_at(plugin)) or shapes.is_ours(type_):
                return True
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
