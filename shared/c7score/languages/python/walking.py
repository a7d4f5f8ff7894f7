"""Read names and scopes from Python's syntax trees."""

import ast
from collections.abc import Iterator

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
NO_IMPORT = ""
_LEAVES = {ast.Name, ast.Constant}
_OUTSIDE_SCOPE = {*_LEAVES, *DEFINITIONS, ast.Lambda, ast.comprehension}


def dotted(node: ast.AST, imports: dict[str, str]) -> str | None:
    """The full path of `a.b.c`, if `a` is imported."""
    if isinstance(node, ast.Attribute):
        owner = dotted(node.value, imports)
        return owner and f"{owner}.{node.attr}"
    return imports.get(node.id) if isinstance(node, ast.Name) else None


def bindings(node: ast.AST) -> Iterator[tuple[str, str]]:
    """The names that a node binds, each with the path that it imports, if any."""
    match node:
        case ast.Import(names):
            for each in names:
                top = each.name.partition(".")[0]
                yield each.asname or top, each.name if each.asname else top
        case ast.ImportFrom(module, names, level):
            for each in names:
                yield each.asname or each.name, NO_IMPORT if level else f"{module}.{each.name}"
        case ast.Name(name, ast.Store()) | ast.arg(name):
            yield name, NO_IMPORT
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            yield node.name, NO_IMPORT
        case ast.ExceptHandler(name=str(name)) | ast.MatchAs(name=str(name)):
            yield name, NO_IMPORT


def children(node: ast.AST) -> list[ast.AST]:
    """As `ast.iter_child_nodes`, less the `Load` or `Store` that would be every third node."""
    found = []
    for name in node._fields:
        value = getattr(node, name, None)
        if type(value) is list:
            found += [each for each in value if isinstance(each, ast.AST)]
        elif name != "ctx" and isinstance(value, ast.AST):
            found.append(value)
    return found


def walk(start: ast.AST) -> list[ast.AST]:
    """In the order of `ast.walk`."""
    nodes = [start]
    for node in nodes:
        if type(node) not in _LEAVES:
            nodes += children(node)
    return nodes


def scope(owner: ast.AST) -> Iterator[ast.AST]:
    """The nodes that belong to a module, class or function, and not to one inside it."""
    pending = children(owner)
    while pending:
        yield (node := pending.pop())
        if type(node) not in _OUTSIDE_SCOPE:
            pending += children(node)


def root_of(node: ast.expr) -> ast.expr:
    """The `a` of `a.b(c)[d]`."""
    while isinstance(node, ast.Attribute | ast.Call | ast.Subscript | ast.Await):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node
