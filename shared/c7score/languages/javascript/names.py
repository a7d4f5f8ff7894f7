"""The names that a block defines, imports and uses."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from c7score.languages.javascript.tree import Kind, Node

WHOLE = "*"
REQUIRED = "="
_PATTERNS = (Kind.OBJECT_PATTERN, Kind.ARRAY_PATTERN)
_NAMED = (Kind.FUNCTION, Kind.CLASS, Kind.INTERFACE, Kind.TYPE_ALIAS, Kind.ENUM)
_MEMBERS = (*_NAMED, Kind.VARIABLE, Kind.PROPERTY_SIGNATURE, Kind.METHOD_SIGNATURE)
_KEYED = (Kind.PROPERTY, Kind.METHOD, Kind.JSX_ATTRIBUTE, Kind.PARAMETER)


class Import(NamedTuple):
    module: str
    name: str
    """An export, or WHOLE for `import * as`, or REQUIRED for what `require` returns."""


def defined(statement: Node) -> Iterator[tuple[str, Import | None]]:
    """Each name that a statement adds to its scope, and what it imports under that name."""
    if statement.kind == Kind.IMPORT:
        yield from _imported(statement)
    elif statement.kind == Kind.VARIABLE_STATEMENT:
        for variable in statement.children[0].items:
            yield from _bound(variable.children[0], required(variable.children[-1]))
    elif name := statement.child(Kind.IDENTIFIER):
        if statement.kind in _NAMED:
            yield name.text, None
        elif statement.kind == Kind.IMPORT_EQUALS:
            reference = statement.child(Kind.MODULE_REFERENCE)
            yield name.text, Import(reference.children[0].text, REQUIRED) if reference else None


def required(node: Node) -> str:
    """The module of `require("module")` or `await import("module")`."""
    call = node.children[0] if node.kind == Kind.AWAIT else node
    loads = call.kind == Kind.CALL and call.items and is_module_name(call.items[0])
    return call.items[0].text if loads else ""


def is_module_name(node: Node) -> bool:
    if node.kind != Kind.STRING:
        return False
    if node.parent.kind == Kind.CALL:
        function = node.parent.children[0]
        return function.text == "require" or function.kind == Kind.IMPORT_KEYWORD
    return node.parent.kind in (Kind.IMPORT, Kind.EXPORT, Kind.MODULE_REFERENCE)


def is_attribute(node: Node) -> bool:
    parent = node.parent
    return parent.kind in (Kind.ACCESS, Kind.QUALIFIED_NAME) and parent.children[-1] is node


def is_assigned(attribute: Node) -> bool:
    sides = attribute.parent.parent.children
    return len(sides) > 1 and sides[0] is attribute.parent and sides[1].kind == Kind.EQUALS


def is_reference(node: Node) -> bool:
    if node.kind != Kind.IDENTIFIER or is_attribute(node):
        return False
    parent = node.parent
    if parent.kind in (*_KEYED, *_NAMED, Kind.VARIABLE, Kind.BINDING):
        return parent.children[:1] != [node]
    return not Kind.IMPORT_EQUALS <= parent.kind <= Kind.IMPORT_SPECIFIER


def is_key_or_string(node: Node) -> bool:
    has_key = node.parent.kind in (Kind.PROPERTY, Kind.SHORTHAND, Kind.METHOD)
    return node.kind == Kind.STRING or (has_key and node.parent.children[0] is node)


def assigned(nodes: Iterable[Node]) -> Iterator[str]:
    """The attributes that an example sets, as `a.name = 1` and `a["name"] = 1` do."""
    for node in nodes:
        is_index = node.kind == Kind.STRING and node.parent.kind == Kind.ELEMENT_ACCESS
        if (is_index or is_attribute(node)) and is_assigned(node):
            yield node.text


def declared(nodes: Iterable[Node]) -> Iterator[str]:
    """Names that an example adds to the library's types, with `declare module`."""
    for node in nodes:
        if node.kind in _MEMBERS and any(each.kind == Kind.MODULE for each in node.ancestors()):
            yield from (name.text for name in node.children[:1])


def _imported(statement: Node) -> Iterator[tuple[str, Import]]:
    clause, module = statement.child(Kind.IMPORT_CLAUSE), statement.child(Kind.STRING)
    if not clause or not module:
        return
    for part in clause.children:
        if part.kind == Kind.IDENTIFIER:
            yield part.text, Import(module.text, "default")
        elif part.kind == Kind.NAMESPACE_IMPORT:
            yield part.children[0].text, Import(module.text, WHOLE)
        for each in part.items:
            yield each.children[-1].text, Import(module.text, each.children[0].text)


def _bound(
    target: Node, module: str, export: str = REQUIRED
) -> Iterator[tuple[str, Import | None]]:
    if target.kind == Kind.IDENTIFIER:
        yield target.text, Import(module, export) if module else None
    for element in target.items if target.kind in _PATTERNS else ():
        # The compiler marks which of `...`, key, name and default value an element has.
        has_rest, has_key = element.parts & 1, element.parts >> 1 & 1
        if element.parts & 4:
            exported = export == REQUIRED and not has_rest
            name = element.children[has_rest + has_key]
            yield from _bound(name, module if exported else "", element.children[0].text)
