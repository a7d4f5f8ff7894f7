"""The arguments that the library's functions and classes take."""

import ast
import re

from griffe import Class, Decorator, Function, Module, Object, Parameter, ParameterKind, Parameters

from c7score.languages.python.library import STANDARD, LibraryIndex

_NAMED_TUPLE = {"typing.NamedTuple", "typing_extensions.NamedTuple"}
_HARMLESS = STANDARD | {"classmethod", "staticmethod", "attr", "attrs"}


def keywords(library: LibraryIndex, function: Function, depth: int = 0) -> set[str] | None:
    """The keywords that a function takes, or None if it may take any."""
    signatures = [function, *(function.overloads or ())]
    if isinstance(function.parent, Module | Class):
        signatures += function.parent.overloads.get(function.name, [])
    named = (ParameterKind.positional_or_keyword, ParameterKind.keyword_only)
    found = {each.name for one in signatures for each in one.parameters if each.kind in named}
    if not takes_any_keyword(function):
        return found
    target = _forwarded_to(library, function) if depth < 10 and is_plain(function) else None
    further = None if target is None else keywords(library, target, depth + 1)
    return None if target is None or further is None or not is_plain(target) else found | further


def decorator_may_take(library: LibraryIndex, keyword: str, *called: Object) -> bool:
    """Whether one spells it out, as `@renamed("old", "new")` does, or cannot be read."""
    for each in (each for one in called for each in changing_decorators(one)):
        decorator = library.resolve(each.callable_path)
        if not isinstance(decorator, Class | Function):
            return True
        if re.search(rf"\b{keyword}\b", f"{each.value} {library.source(decorator)}"):
            return True
    return False


def changing_decorators(defined: Object) -> list[Decorator]:
    """Those that may change its members or its signature in a way that ty does not know."""
    decorators = defined.decorators if isinstance(defined, Class | Function) else []
    return [each for each in decorators if each.callable_path.partition(".")[0] not in _HARMLESS]


def metaclass_path(owner: Class) -> str:
    """Empty if the class itself names none."""
    return getattr(owner.keywords.get("metaclass"), "canonical_path", "")


def is_plain(function: Function) -> bool:
    return not changing_decorators(function)


def has_generated_constructor(owner: Class) -> bool:
    bases = (each if isinstance(each, str) else each.canonical_path for each in owner.bases)
    is_dataclass = any(each.callable_path == "dataclasses.dataclass" for each in owner.decorators)
    return is_dataclass or not _NAMED_TUPLE.isdisjoint(bases)


def generated_constructor(library: LibraryIndex, dataclass: Class) -> Function:
    """That of a dataclass or a named tuple. Which parameters are required is left to ty."""
    members = [member for each in library.ancestors(dataclass) for member in each.members.values()]
    names = dict.fromkeys(each.name for each in members if not each.is_alias and each.is_attribute)
    fields = [Parameter(name, kind=ParameterKind.keyword_only) for name in names]
    return Function("__init__", parameters=Parameters(*fields), parent=dataclass)


def takes_any_keyword(function: Function) -> bool:
    return any(each.kind is ParameterKind.var_keyword for each in function.parameters)


def _forwarded_to(library: LibraryIndex, function: Function) -> Function | None:
    """The base class's method, if handing `**kwargs` to it is all that is done with them."""
    definition, owner = library.definition(function), function.parent
    if not (definition and definition.args.kwarg and isinstance(owner, Class)):
        return None
    name = definition.args.kwarg.arg
    nodes = [node for statement in definition.body for node in ast.walk(statement)]
    uses = [node for node in nodes if isinstance(node, ast.Name) and node.id == name]
    bases = list(library.bases(owner))
    for node in nodes if len(uses) == len(bases) == 1 else ():
        match node:
            case ast.Call(ast.Attribute(ast.Call(ast.Name("super")), method), _, [*_, last]) if (
                last.arg is None and last.value is uses[0]
            ):
                found = library.member(bases[0], method)
                return found if isinstance(found, Function) else None
    return None
