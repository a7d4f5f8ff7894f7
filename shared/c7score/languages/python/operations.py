"""The syntax that treats a value as a collection, and the methods that allow it."""

import ast
from collections.abc import Iterator
from typing import NamedTuple


class Operation(NamedTuple):
    wording: str
    """Completes "it cannot be"."""
    methods: tuple[str, ...]
    """Any one of them allows it."""


_LOOP = Operation("looped over", ("__iter__", "__getitem__"))
ASYNC_LOOP = Operation("looped over with `async for`", ("__aiter__",))
_UNPACK = Operation("unpacked", _LOOP.methods)
_SEARCH = Operation("searched with `in`", ("__contains__", *_LOOP.methods))
_INDEX = Operation("indexed", ("__getitem__",))
_STORE = Operation("assigned to by index", ("__setitem__",))
_MEASURE = Operation("measured with `len`", ("__len__",))


def operations(node: ast.AST) -> Iterator[tuple[ast.expr, Operation]]:
    match node:
        case ast.AsyncFor(iter=value) | ast.comprehension(iter=value, is_async=1):
            yield value, ASYNC_LOOP
        case (
            ast.For(iter=value)
            | ast.comprehension(iter=value)
            | ast.Call(ast.Name("list" | "tuple" | "set" | "sorted" | "enumerate"), [value])
        ):
            yield value, _LOOP
        case ast.Starred(value, ast.Load()) | ast.Assign([ast.Tuple() | ast.List()], value):
            yield value, _UNPACK
        case ast.Compare(_, [ast.In() | ast.NotIn()], [value]):
            yield value, _SEARCH
        case ast.Subscript(value, _, ast.Load()):
            yield value, _INDEX
        case ast.Subscript(value, _, ast.Store()):
            yield value, _STORE
        case ast.Call(ast.Name("len"), [value]):
            yield value, _MEASURE
