"""What the library deprecates without a decorator, which ty would read."""

import ast
import re

from griffe import Function, Module, Object

from c7score.languages.python.library import LibraryIndex

_DEPRECATED = re.compile(r"^\.\. deprecated::.*\n(?:\n? +.*)?", re.MULTILINE)
_ABOUT_A_PART = re.compile(r"parameter|argument|passing|option|attribute|\*\w+\*|``", re.IGNORECASE)


def is_deprecated(library: LibraryIndex, used: Object) -> bool:
    """Whether its docstring says so of the whole, or it warns whenever it is called."""
    notice = _DEPRECATED.search(used.docstring.value) if used.docstring else None
    if notice and not _ABOUT_A_PART.search(notice[0].partition("Use ")[0]):
        return True
    if not (isinstance(used, Function) and used.lineno and "Deprecat" in library.source(used)):
        return False
    definition = library.definition(used)
    for node in definition.body if definition else ():
        if isinstance(node, ast.Expr) and re.match(r"[\w.]*warn\(.*Deprecat", ast.unparse(node)):
            return True
        if any(isinstance(each, ast.Return) for each in ast.walk(node)):
            break
    return False


def warns_on_access(library: LibraryIndex, module: Module, name: str) -> bool:
    """Whether the module's `__getattr__` serves this name with a deprecation warning."""
    hook = module.members.get("__getattr__")
    definition = library.definition(hook) if isinstance(hook, Function) else None
    return any(
        isinstance(node, ast.If)
        and repr(name) in ast.unparse(node.test)
        and any(
            isinstance(each, ast.Expr) and "Deprecat" in ast.unparse(each) for each in node.body
        )
        for node in (ast.walk(definition) if definition else ())
    )
