"""Keep griffe from failing on valid Python."""

import ast
from typing import Any

import griffe


class NoInnerDecorators(griffe.Extension):
    """griffe looks inside `__init__` for attributes, and fails on an `@overload` there."""

    def on_function_node(self, *, node: Any, **_: Any) -> None:
        if node.name == "__init__":
            for inner in ast.walk(node):
                if inner is not node and isinstance(inner, ast.FunctionDef | ast.AsyncFunctionDef):
                    inner.decorator_list = []
