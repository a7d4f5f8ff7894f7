"""Give ty a copy of the library in which plain functions say what they return.

ty takes the result of a function without a return annotation as unknown, even for `return self`.
"""

import ast
import re
from collections.abc import Collection
from pathlib import Path

from c7score.languages.python.library import LibraryIndex
from c7score.languages.python.units import parse
from c7score.languages.python.walking import bindings, children, scope, walk
from c7score.model import digest

_SELF = "_c7score_Self"
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_IMPLICIT = {"__enter__", "__aenter__"}
_KEEPS_RESULT = {"classmethod", "staticmethod", "property"}
_UNANNOTATED = re.compile(r"def (\w+)\((?:[^()]|\([^()]*+\))*+\):")
_TO_COLON = re.compile(rb"[^:#]*+:")
_PLAIN_RETURN = re.compile(r"return (?:self\b(?!\.)|cls\(|[A-Z]\w*\()")


def write_annotated(library: LibraryIndex, used: Collection[str], folder: Path) -> str:
    """Only the functions named in `used` are annotated. Returns a checksum of the changes."""
    wanted = {*used, *_IMPLICIT}
    changed = {
        file: annotated
        for file, text in library.texts.items()
        if (annotated := _annotated(text, wanted))
    }
    # ty looks no further than the first `__init__.pyi` of a namespace that packages share.
    for file, text in (library.texts | changed).items() if changed or library.packages[1:] else ():
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        (folder / file).write_text(text, "utf-8", "replace")
    return digest({str(file): text for file, text in changed.items()})


def _annotated(text: str, wanted: set[str]) -> str | None:
    if not _PLAIN_RETURN.search(text) or wanted.isdisjoint(_UNANNOTATED.findall(text)):
        return None
    try:
        tree = parse(text)
        members = (each.body for each in tree.body if isinstance(each, ast.ClassDef))
        nodes = (node for body in (tree.body, *members) for node in body)
        results = {
            e: its for e in nodes if isinstance(e, _FUNCTIONS) and (its := _result(e, wanted))
        }
    except (SyntaxError, ValueError, RecursionError):
        return None
    if not results:
        return None
    lines = text.encode().splitlines(keepends=True)
    for function, result in results.items():
        row, column = _colon(function, lines)
        lines[row] = b"%s -> %s%s" % (lines[row][:column], result.encode(), lines[row][column:])
    return f"{b''.join(lines).decode()}\nfrom typing import Self as {_SELF}\n"


def _colon(function: ast.FunctionDef | ast.AsyncFunctionDef, lines: list[bytes]) -> tuple[int, int]:
    """The one that ends its header: the first after its parameters that is in no comment."""
    parts = (each for each in children(function.args) if isinstance(each, ast.arg | ast.expr))
    ends = ((each.end_lineno or 0, each.end_col_offset or 0) for each in parts)
    line, column = max(ends, default=(function.lineno, 0))
    while not (found := _TO_COLON.match(lines[line - 1], column)):
        line, column = line + 1, 0
    return line - 1, found.end() - 1


def _result(function: ast.FunctionDef | ast.AsyncFunctionDef, wanted: set[str]) -> str | None:
    """The class of the result, if every `return` gives the same."""
    if function.name not in wanted or function.returns:
        return None
    if not isinstance(function.body[-1], ast.Return):
        return None
    if not {ast.unparse(each) for each in function.decorator_list} <= _KEEPS_RESULT:
        return None
    nodes = list(scope(function))
    if any(isinstance(each, ast.Yield | ast.YieldFrom) for each in nodes):
        return None
    local = {name for each in function.body for node in walk(each) for name, _ in bindings(node)}
    parameters = {each.arg for each in nodes if isinstance(each, ast.arg)}
    returns = [each for each in nodes if isinstance(each, ast.Return)]
    results = {_class_of(each.value, local, parameters) for each in returns}
    return results.pop() if len(results) == 1 else None


def _class_of(value: ast.expr | None, local: set[str], parameters: set[str]) -> str | None:
    match value:
        case ast.Name("self" as name) | ast.Call(ast.Name("cls" as name)):
            return _SELF if name in parameters - local else None
        case ast.Call(ast.Name(name)) if name[0].isupper() and name not in local | parameters:
            return name
    return None
