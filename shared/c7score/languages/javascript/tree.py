"""Read the syntax trees that the compiler sends. The layout and numbers are those of our pin."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass, field

_LIST = 0xFFFFFFFF
_INDEX = 0xFFFFFF
_ROW = 28


class Kind:
    """Not an enum, whose members are several times slower to read."""

    NUMBER = 8
    STRING = 10
    QUESTION_DOT = 28
    AND = 55
    OR = 56
    EQUALS = 63
    IDENTIFIER = 79
    FALSE = 96
    IMPORT_KEYWORD = 101
    TRUE = 111
    QUALIFIED_NAME = 167
    PARAMETER = 170
    PROPERTY_SIGNATURE = 172
    METHOD_SIGNATURE = 174
    METHOD = 175
    CONSTRUCTOR = 177
    TYPE_QUERY = 187
    TYPE_OPERATOR = 199
    OBJECT_PATTERN = 207
    ARRAY_PATTERN = 208
    BINDING = 209
    ARRAY = 210
    OBJECT = 211
    ACCESS = 212
    ELEMENT_ACCESS = 213
    CALL = 214
    NEW = 215
    TAGGED_TEMPLATE = 216
    PARENTHESES = 218
    FUNCTION_EXPRESSION = 219
    ARROW = 220
    TYPEOF = 222
    AWAIT = 224
    PREFIX = 225
    CONDITIONAL = 228
    SPREAD = 231
    BLOCK = 242
    VARIABLE_STATEMENT = 244
    EXPRESSION_STATEMENT = 245
    IF = 246
    TRY = 259
    VARIABLE = 261
    FUNCTION = 263
    CLASS = 264
    INTERFACE = 265
    TYPE_ALIAS = 266
    ENUM = 267
    MODULE = 268
    IMPORT_EQUALS = 272
    IMPORT = 273
    IMPORT_CLAUSE = 274
    NAMESPACE_IMPORT = 275
    IMPORT_SPECIFIER = 277
    EXPORT = 279
    EXPORT_SPECIFIER = 282
    MODULE_REFERENCE = 284
    JSX_SELF_CLOSING = 286
    JSX_OPENING = 287
    JSX_ATTRIBUTE = 292
    JSX_ATTRIBUTES = 293
    HERITAGE = 299
    PROPERTY = 303
    SHORTHAND = 304
    SOURCE_FILE = 307


@dataclass(slots=True, eq=False)
class Node:
    kind: int
    start: int
    """Where the node before it ends: spaces and comments count as part of this one."""
    end: int
    index: int
    file: int
    parts: int
    """One bit for each child that its kind can have, set if it has it."""
    text: str = ""
    """Of an identifier or a string."""
    parent: "Node" = field(init=False, repr=False)
    """The root is its own parent."""
    children: list["Node"] = field(default_factory=list)
    """Those in no list, such as the function of a call."""
    items: list["Node"] = field(default_factory=list)
    """Its last list, such as the arguments of a call."""
    bases: tuple["Node", ...] = ()
    """What a class or an interface extends or implements."""

    @property
    def handle(self) -> str:
        return f"{self.index}.#{self.file}"

    def child(self, *kinds: int) -> "Node | None":
        return next((child for child in self.children if child.kind in kinds), None)

    def ancestors(self) -> Iterator["Node"]:
        node = self
        while node.parent is not node:
            node = node.parent
            yield node


def read_tree(data: bytes) -> dict[int, Node]:
    """A file's nodes in source order, by the compiler's index. The root is 1."""
    offsets, strings, extended, _, first, file = struct.unpack_from("<5IQ", data, 24)

    def string(index: int) -> str:
        start, end = struct.unpack_from("<2I", data, offsets + 4 * index)
        return data[strings + start : strings + end].decode(errors="replace")

    rows = struct.iter_unpack("<7I", data[first + _ROW :])
    kind, start, end, _, _, value, _ = next(rows)
    root = Node(kind, start, end, 1, file, value)
    root.parent = root
    nodes = {1: root}
    # For each node and list, the node that is the parent of what it holds, and where that goes.
    places = {1: (root, root.children)}
    for index, (kind, start, end, _, above, value, _) in enumerate(rows, 2):
        if above not in places:
            continue
        parent, siblings = places[above]
        # The kinds after SOURCE_FILE are those of documentation comments.
        if kind < Kind.SOURCE_FILE:
            node = nodes[index] = Node(kind, start, end, index, file, value)
            node.parent = parent
            siblings.append(node)
            if kind == Kind.IDENTIFIER:
                node.text = string(value & _INDEX)
            elif kind == Kind.STRING:
                node.text = string(struct.unpack_from("<I", data, extended + (value & _INDEX))[0])
            places[index] = node, node.children
            if parent.kind == Kind.HERITAGE:
                parent.parent.bases += (node,)
        elif kind == _LIST:
            parent.items = []
            places[index] = parent, parent.items
    return nodes
