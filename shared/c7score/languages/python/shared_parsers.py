"""Tell whether code from outside the library may add to a program's argument parser."""

import ast
import re
import sys
from collections.abc import Callable, Iterator

from c7score.languages.python.units import parse

FRAMEWORKS = ("argparse", "optparse", "click", "rich_click", "asyncclick", "typer")
_RECEIVER = re.compile(r"\b(\w++)\.(?:add_(?:argument|option|\w*parsers?)|command)\(")
_PARSER_CLASS = re.compile("Parser|Group|Command")


def is_shared(text: str, owns: Callable[[str], bool], *, has_plugins: bool, is_way: bool) -> bool:
    """Whether such code makes, decorates or is handed a parser in this module.

    A module that `is_way` only leads to the parser, so any dependency may be the real program.
    """
    try:
        nodes = list(ast.walk(parse(text)))
    except (SyntaxError, ValueError, RecursionError):
        return True
    names = dict(_definitions(nodes, owns))
    foreign = {name for name, is_known in names.items() if not is_known}
    parsers = {"parser", *_RECEIVER.findall(text)}
    trusted = set() if has_plugins else {"self", "super", *parsers, *names} - foreign
    for node in nodes:
        if isinstance(node, ast.Call) and _first(node) not in trusted:
            given = [*node.args, *(each.value for each in node.keywords)]
            if not parsers.isdisjoint(map(_last, given)):
                return True
        if not foreign.isdisjoint(map(_first, _suppliers(node, parsers))):
            return True
    return is_way and bool(foreign)


def _suppliers(node: ast.AST, parsers: set[str]) -> list[ast.expr]:
    """The expressions in it that may bring flags or subcommands with them."""
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef():
            made = (_last(getattr(each, "func", each)) for each in node.decorator_list)
            return node.decorator_list if {"command", "group", "callback"} & {*made} else []
        case ast.ClassDef():
            return [each for each in node.bases if _PARSER_CLASS.search(_last(each))]
        case ast.Assign(targets=[target]) if _last(target) in parsers:
            return [node.value]
        case ast.Call() if _last(node.func) in ("add_command", "add_typer"):
            return node.args
        case ast.Call():
            given = [each.value for each in node.keywords if each.arg in ("parents", "cls")]
            return [node.func, *given] if _PARSER_CLASS.search(_last(node.func)) else given
    return []


def _definitions(nodes: list[ast.AST], owns: Callable[[str], bool]) -> Iterator[tuple[str, bool]]:
    """Each name that is defined or imported, and whether we know what it can add to a parser."""
    for node in nodes:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name, True
        elif isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                path = f"{getattr(node, 'module', '') or ''}.{alias.name}".lstrip(".")
                top = path.partition(".")[0]
                is_own = bool(getattr(node, "level", 0)) or owns(path)
                is_known = is_own or top in FRAMEWORKS or top in sys.stdlib_module_names
                yield alias.asname or alias.name.partition(".")[0], is_known


def _first(node: ast.expr) -> str:
    """The first name in an expression, such as `a` in `[a.b(c)]`."""
    while not isinstance(node, ast.Name):
        inner = [each for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr)]
        if not inner:
            return ""
        node = inner[0]
    return node.id


def _last(node: ast.expr) -> str:
    return str(getattr(node, "id", "") or getattr(node, "attr", ""))
