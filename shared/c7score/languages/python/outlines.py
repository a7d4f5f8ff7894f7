"""Parse each of a library's files once for all checkers, and keep only what they ask griffe.

An outline lacks the bodies of functions, the values of instance attributes, and all annotations
of functions but that of `**kwargs`. `LibraryIndex.definition` gives a function in full.
"""

import ast
import warnings
from contextlib import suppress
from functools import cache
from pathlib import Path

import griffe
from griffe import Module

from c7score.code.python_versions import oldest_syntax

PARSING_ERRORS = (SyntaxError, ValueError, RecursionError)
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_PARTS = ("body", "orelse", "finalbody", "handlers", "cases")


class Outlines:
    def __init__(self) -> None:
        self.parse = cache(_outline)
        self.module = cache(self._visit)

    def _visit(self, name: str, file: Path, text: str) -> tuple[Module, str] | None:
        """The module, and its source as it could be parsed."""
        *above, last = name.split(".")
        with suppress(*PARSING_ERRORS, griffe.GriffeError), griffe.logger.disable():
            tree, code = self.parse(text)
            visitor = griffe.Visitor(last, file, code, griffe.Extensions(), empty_package(above))
            visitor.visit(tree)
            return visitor.current.module, code
        return None


def empty_package(path: list[str]) -> Module | None:
    """It only gives a module its full name."""
    package = None
    for part in path:
        package = Module(part, filepath=Path(part, "__init__.py"), parent=package)
    return package


def _outline(code: str) -> tuple[ast.Module, str]:
    with warnings.catch_warnings(action="ignore"):
        try:
            tree = ast.parse(code)
        except PARSING_ERRORS:
            tree = ast.parse(code := oldest_syntax(code))
    _prune(tree)
    return tree, code


def _prune(tree: ast.Module) -> None:
    nodes: list[ast.AST] = [*tree.body]
    for node in nodes:
        if isinstance(node, _FUNCTIONS):
            _prune_function(node)
        elif hasattr(node, "body") or isinstance(node, ast.Match):
            nodes += (each for part in _PARTS for each in getattr(node, part, ()))


def _prune_function(function: ast.FunctionDef | ast.AsyncFunctionDef) -> None:
    given, function.returns = function.args, None
    for each in (*given.posonlyargs, *given.args, *given.kwonlyargs):
        each.annotation = None
    if function.name == "__init__":
        _keep_targets(function)
    else:
        del function.body[isinstance(function.body[0], ast.Expr) :]


def _keep_targets(function: ast.AST) -> None:
    """Statements keep their places, since a string after an assignment is its docstring."""
    owners: list[ast.AST] = [function]
    for nodes in (getattr(owner, part, []) for owner in owners for part in _PARTS):
        for at, node in enumerate(nodes):
            match node:
                case ast.Assign() | ast.AnnAssign():
                    node.value = ast.Constant(...)
                case ast.Expr(ast.Constant()):
                    pass
                case ast.Expr() | ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                    nodes[at] = ast.Pass()
                case _:
                    owners.append(node)
