"""Names and arguments that the library provides only as it runs, and what it deprecates."""

import ast
import re
from collections.abc import Iterable

from griffe import Class, Function, Module, Object, Parameter, ParameterKind, Parameters

from c7score.languages.python.library import LibraryIndex

_CHANGES_MODULE = re.compile(
    r"(?:globals|locals|vars)\(\)(?:\[.*\] *=|\.update|\.setdefault)|= *(?:globals|locals)\(\)$"
    r"|sys\.modules\[.*\](?:\.__class__)? *=|sys\.modules\.(?:update|setdefault)|sys\.meta_path"
    r"|^\s*exec\(|setattr\(\s*(?:sys\.modules|\w*mod(?!els?\b))"
    r"|^(\w++) = sys\.modules\[__name__\](?s:.*?)setattr\(\s*\1\b"
    r"|\(globals\(\)|, globals\(\)\)|global_enum",
    re.MULTILINE,
)
_NAMESPACE = re.compile(r"^(\w++) = (?:globals|locals)\(\)$", re.MULTILINE)
_CHANGES_OBJECT = re.compile(
    r"""(?:setattr|__setattr__)\(\s*(?:self|cls), (?!["'])"""
    r"""|self\.__dict__(?:\.update| =|\[\w+\] =)"""
    r"|vars\(self\)\.update|def __getattr(?:ibute)?__"
)
_DEPRECATED = re.compile(r"^\.\. deprecated::.*\n(?:\n? +.*)?", re.MULTILINE)
_ABOUT_A_PART = re.compile(r"parameter|argument|passing|option|attribute|\*\w+\*|``", re.IGNORECASE)
_MODEL = "pydantic.main.BaseModel"
_ALLOWS_EXTRA = re.compile(r"""["'.]allow\b|model_config.*= *(?!ConfigDict\()\w""")
_NAMED_TUPLE = {"typing.NamedTuple", "typing_extensions.NamedTuple"}
_KEEPS_SIGNATURE = {"classmethod", "staticmethod", "overload", "abstractmethod", "override"}


def makes_names(library: LibraryIndex, module: Module) -> bool:
    """Whether a module may add names or submodules that its source does not spell out."""
    sources = map(library.source, library.with_stars(module))
    return any(_CHANGES_MODULE.search(_NAMESPACE.sub(_unless_only_read, each)) for each in sources)


def _unless_only_read(named: re.Match[str]) -> str:
    """Drop `names = locals()` if the rest of the module only looks things up in it."""
    other_use = rf"\b{named[1]}\b(?!\[\w++\](?!.*=))"
    rest = named.string[: named.start()] + named.string[named.end() :]
    return named[0] if re.search(other_use, rest) else ""


def makes_attributes(library: LibraryIndex, classes: Iterable[Class]) -> bool:
    """Whether instances may have attributes that their classes do not spell out."""
    sources = {each.path: library.source(each) for each in classes}
    # A pydantic model has only its fields, unless it allows others.
    is_model = not library.owns(_MODEL) and bool(sources.pop(_MODEL, ""))
    if is_model and any(map(_ALLOWS_EXTRA.search, sources.values())):
        return True
    return any(map(_CHANGES_OBJECT.search, sources.values()))


def serves_listed_names(library: LibraryIndex, module: Module) -> bool:
    """Whether the module's `__getattr__` answers only to names that are written in its source."""
    hook = module.members.get("__getattr__")
    definition = library.definition(hook) if isinstance(hook, Function) else None
    if definition is None or not definition.args.args:
        return False
    name = definition.args.args[0].arg
    tables = {
        target.id
        for node in (*library.tree(module).body, *definition.body)
        if isinstance(node, ast.Assign | ast.AnnAssign) and _is_written_out(node.value)
        for target in (node.targets if isinstance(node, ast.Assign) else [node.target])
        if isinstance(target, ast.Name)
    }

    return _refuses_others(definition.body, name, tables)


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


def decorator_keywords(library: LibraryIndex, *called: Object) -> set[str]:
    """The names that decorators spell out, and so may take, as `@renamed("old", "new")` does."""
    found: set[str] = set()
    decorated = (one for one in called if isinstance(one, Class | Function))
    for each in (each for one in decorated for each in one.decorators):
        if each.callable_path.rpartition(".")[2] in _KEEPS_SIGNATURE:
            continue
        found.update(re.findall(r"\w+", str(each.value).partition("(")[2]))
        if library.owns(each.callable_path) and (decorator := library.resolve(each.callable_path)):
            found.update(re.findall(r"""["'](\w+)["']""", library.source(decorator)))
    return found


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


def is_plain(function: Function) -> bool:
    """Whether no decorator could change what it takes."""
    names = {each.callable_path.rpartition(".")[2] for each in function.decorators}
    return names <= _KEEPS_SIGNATURE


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


def _refuses_others(body: list[ast.stmt], name: str, tables: set[str]) -> bool:
    """Whether the body raises for every name that it does not compare with a literal."""
    for at, node in enumerate(body):
        match node:
            case ast.If(ast.Compare(ast.Name(left), [operator], [right])) if left == name and (
                _is_written_out(right) or ast.unparse(right) in tables
            ):
                branch = node.orelse if isinstance(operator, ast.Eq | ast.In) else node.body
                return _refuses_others([*branch, *body[at + 1 :]], name, tables)
            case ast.Raise():
                return True
        if any(isinstance(each, ast.Return) for each in ast.walk(node)):
            break
    return False


def _is_written_out(node: ast.expr | None) -> bool:
    if isinstance(node, ast.Dict | ast.Set | ast.List | ast.Tuple):
        items = node.keys if isinstance(node, ast.Dict) else node.elts
        return bool(items) and all(isinstance(each, ast.Constant) for each in items)
    return isinstance(node, ast.Constant)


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
