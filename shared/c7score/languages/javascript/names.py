"""The names that a block defines, imports and uses."""

import json
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from c7score.languages.javascript.tree import Kind, Node

WHOLE = "*"
REQUIRED = "="
PATTERNS = (Kind.OBJECT_PATTERN, Kind.ARRAY_PATTERN)
_NAMED = (Kind.FUNCTION, Kind.CLASS, Kind.INTERFACE, Kind.TYPE_ALIAS, Kind.ENUM)
_MEMBERS = (*_NAMED, Kind.VARIABLE, Kind.PROPERTY_SIGNATURE, Kind.METHOD_SIGNATURE)
_CHAINED = (Kind.ACCESS, Kind.ELEMENT_ACCESS, Kind.CALL, Kind.NEW, Kind.AWAIT, Kind.PARENTHESES)
_KEYED = (Kind.PROPERTY, Kind.METHOD, Kind.JSX_ATTRIBUTE, Kind.PARAMETER)


class Import(NamedTuple):
    module: str
    name: str
    """An export, or WHOLE for `import * as`, or REQUIRED for what `require` returns."""

    @property
    def meaning(self) -> "Import":
        """The same for each way to import a whole module, since docs mix them."""
        return self._replace(name=WHOLE) if self.name in (REQUIRED, "default") else self

    def statement(self, name: str) -> str:
        module = json.dumps(self.module)
        if self.name == REQUIRED:
            return f"import {name} = require({module})"
        if self.name == WHOLE:
            return f"import * as {name} from {module}"
        return f"import {{ {json.dumps(self.name)} as {name} }} from {module}"


UNKNOWN = Import("./__unknown", "default")
"""No such file exists, so the name may be any value or type, and hides a global."""


def defined(statement: Node) -> Iterator[tuple[str, Import | None]]:
    """Each name that a statement adds to its scope, and what it imports under that name."""
    if statement.kind == Kind.IMPORT:
        yield from _imported(statement)
    elif statement.kind == Kind.VARIABLE_STATEMENT:
        for variable in statement.children[0].items:
            yield from bound(variable.children[0], required(variable.children[-1]))
    elif name := statement.child(Kind.IDENTIFIER):
        if statement.kind in _NAMED:
            yield name.text, None
        elif statement.kind == Kind.IMPORT_EQUALS:
            reference = statement.child(Kind.MODULE_REFERENCE)
            yield name.text, Import(reference.children[0].text, REQUIRED) if reference else None


def reassigned(statement: Node) -> Node | None:
    """The name in `name = value`, unless the value is made from it."""
    if statement.kind != Kind.EXPRESSION_STATEMENT:
        return None
    sides = statement.children[0].children
    is_set = sides and sides[0].kind == Kind.IDENTIFIER and is_assigned(sides[0])
    return sides[0] if is_set and root(sides[-1]).text != sides[0].text else None


def set_variables(nodes: Iterable[Node]) -> Iterator[str]:
    return (node.text for node in nodes if node.kind == Kind.IDENTIFIER and is_assigned(node))


def root(value: Node) -> Node:
    """What a chain of attributes and calls starts from."""
    while value.kind in _CHAINED and not required(value):
        value = value.children[0]
    return value


def is_local(module: str) -> bool:
    return module.startswith((".", "@/", "~/"))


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


def owner(word: Node) -> Node | None:
    """What it is an attribute of, as in `owner.word` or `const { word } = owner`."""
    parent = word.parent
    is_key = parent.kind == Kind.BINDING and parent.children[0] is word
    if is_key and parent.parent.kind == Kind.OBJECT_PATTERN:
        return parent.parent
    return parent.children[0] if is_attribute(word) else None


def is_assigned(target: Node) -> bool:
    sides = target.parent.children
    return len(sides) > 1 and sides[0] is target and sides[1].kind == Kind.EQUALS


def is_reference(node: Node) -> bool:
    if node.kind != Kind.IDENTIFIER or is_attribute(node):
        return False
    parent = node.parent
    if parent.kind in (*_KEYED, *_NAMED, Kind.VARIABLE, Kind.BINDING):
        return parent.children[:1] != [node]
    return not Kind.IMPORT_EQUALS <= parent.kind <= Kind.IMPORT_SPECIFIER


def is_definition(node: Node) -> bool:
    if node.kind != Kind.IDENTIFIER or node.parent.kind in (Kind.PROPERTY, Kind.JSX_ATTRIBUTE):
        return False
    is_set = node.parent.kind == Kind.BINDING or is_assigned(node)
    return is_set or not (is_reference(node) or is_attribute(node))


def is_key_or_string(node: Node) -> bool:
    has_key = node.parent.kind in (Kind.PROPERTY, Kind.SHORTHAND, Kind.METHOD)
    return node.kind == Kind.STRING or (has_key and node.parent.children[0] is node)


def assigned(nodes: Iterable[Node]) -> Iterator[str]:
    """The attributes that an example sets, as `a.name = 1` and `a["name"] = 1` do."""
    for node in nodes:
        is_index = node.kind == Kind.STRING and node.parent.kind == Kind.ELEMENT_ACCESS
        if (is_index or is_attribute(node)) and is_assigned(node.parent):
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


def bound(target: Node, module: str, export: str = REQUIRED) -> Iterator[tuple[str, Import | None]]:
    if target.kind == Kind.IDENTIFIER:
        yield target.text, Import(module, export) if module else None
    for element in target.items if target.kind in PATTERNS else ():
        # The compiler marks which of `...`, key, name and default value an element has.
        has_rest, has_key = element.parts & 1, element.parts >> 1 & 1
        if element.parts & 4:
            exported = export == REQUIRED and not has_rest
            name = element.children[has_rest + has_key]
            yield from bound(name, module if exported else "", element.children[0].text)
