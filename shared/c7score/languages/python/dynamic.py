"""Whether the library may make a name as it runs, which its source does not define."""

import ast
import builtins
import re
from collections.abc import Collection, Iterator, Sequence

from griffe import Class, Function, Module

from c7score.languages.python.coverage import listed_names
from c7score.languages.python.library import STANDARD, LibraryIndex
from c7score.languages.python.signatures import changing_decorators, metaclass_path
from c7score.languages.python.walking import bindings, children, scope, walk
from c7score.text.spelling import has_word

_CHANGES_MODULES = re.compile(
    r"sys\.modules(?:\[.*\](?:\.__class__)? *=[^=]|\.update|\.setdefault)|sys\.meta_path"
    r"|global_enum"
)
_MAY_CHANGE_ITSELF = re.compile(r"globals\(|locals\(|vars\(|exec\(|__name__(?<!\.__name__)")
_FOR_CHECKERS = re.compile(
    r"^if [\w.]++:.*+\n(?: *+(?:#.*+)?\n)*+ ++(?:from|import) ", re.MULTILINE
)
_COPIES_FROM = re.compile(r"\b(?:getattr|dir|vars)\((\w++)[,)]")
_READS = {"get", "keys", "items", "values", "copy", *dir(builtins)} - {"exec", "setattr", "vars"}
_CHANGES_OBJECT = re.compile(
    r"""(?:setattr|__setattr__)\(\s*(?:self|cls),\s*+(?!["'])"""
    r"""|self\.__dict__(?:\.update| =|\[\w+\] =)"""
    r"|vars\(self\)\.update|def __getattr(?:ibute)?__"
)
_SETS_BY_NAME = r"""setattr\(\s*+(?:\w++\.)*+(\w++),\s*+(?!["'])"""
_TARGETS = re.compile(r"(?:(?:[\w.,\[\] \t]|\([^()\n]*+\))++(?::[^=\n]++)?=(?!=))++")
_SET_ON = re.compile(r"([\w)\]]++)(?<!self)\.(\w++)\s*+[,:=]")
_MODEL = "pydantic.main.BaseModel"
_ALLOWS_EXTRA = re.compile(r"""["'.]allow\b|model_config.*= *(?!ConfigDict\()\w""")


def may_make_name(library: LibraryIndex, module: Module, name: str) -> bool:
    """Whether a module may gain this name.

    Of one that lists what it offers, only a name that the library mentions is in doubt.
    """
    source = library.source(module)
    # As in a table of old names, which a function from elsewhere may serve.
    if len(re.findall(rf"""["']{name}["']""", source)) > (name in (module.exports or ())):
        return True
    if module.name in _assigned_on(library, name):
        return True
    # A star takes only what `__all__` lists.
    stars = (e for e in library.with_stars(module) if e is module or not listed_names(library, e))
    is_changed = any(_changes_itself(library, each) for each in stars)
    is_changed |= module.name in library.matches(_SETS_BY_NAME)
    if not (is_changed or _has_hook(library, module)):
        return False
    if not is_changed and _serves_listed_names(library, module):
        return name in (module.exports or ())
    stub = library.stub(module.path)
    is_listed = (
        bool(listed_names(library, module))
        or (stub not in ("", source) and "__getattr__" not in stub)
        or (module.is_init_module and _FOR_CHECKERS.search(source))
    )
    copied = (module.imports.get(each) for each in _COPIES_FROM.findall(source))
    if not is_listed or any(path and not library.owns(path) for path in copied):
        return True
    return is_mentioned(library, name)


def _has_hook(library: LibraryIndex, module: Module) -> bool:
    nodes = scope(library.tree(module)) if "__getattr__" in library.source(module) else ()
    return any(name == "__getattr__" for node in nodes for name, _ in bindings(node))


def may_make_module(library: LibraryIndex, package: Module, name: str) -> bool:
    """`import` asks no `__getattr__`, and finds only what the import system was given."""
    source = library.source(package)
    is_changed = _CHANGES_MODULES.search(source) or re.search(r"(?m)^\s*+__path__", source)
    return bool(is_changed) or isinstance(library.member(package, name), Module)


def may_make_attribute(
    library: LibraryIndex, classes: Sequence[Class], name: str, strings: Collection[str]
) -> bool:
    """Whether instances may gain this attribute. `strings` are those in the page's examples."""
    if _is_set_from_outside(library, name):
        return True
    sources = {each.path: library.source(each) for each in classes}
    if isinstance(hook := classes[0].members.get("__init_subclass__"), Function):
        sources[classes[0].path] = sources[classes[0].path].replace(library.source(hook), "")
    # A pydantic model has only its fields, unless it allows others.
    is_model = not library.owns(_MODEL) and bool(sources.pop(_MODEL, ""))
    if is_model and any(map(_ALLOWS_EXTRA.search, sources.values())):
        return True
    if any(map(_CHANGES_OBJECT.search, sources.values())) or _is_a_factory(library, classes):
        return True
    set_by_name = library.matches(_SETS_BY_NAME)
    if (name in strings and set_by_name) or any(each.name in set_by_name for each in classes):
        return True
    makers = [path for each in classes if each.path in sources for path in _makers(each)]
    for path in makers:
        maker = library.resolve(path)
        if not isinstance(maker, Class | Function) or not library.owns(maker.path):
            return True
        if re.search(_SETS_BY_NAME, library.source(maker)):
            return True
    return bool(makers) and is_mentioned(library, name)


def _is_a_factory(library: LibraryIndex, classes: Sequence[Class]) -> bool:
    """Whether its `__new__` may return an instance of another class."""
    makers = (each.members.get("__new__") for each in classes if library.owns(each.path))
    source = next((library.source(each) for each in makers if isinstance(each, Function)), "")
    return " return " in source and not re.search(r"\.__new__\(\s*+cls\b", source)


def shapes_subclasses(owner: Class) -> bool:
    """Whether classes that derive from it declare fields, of which an example may show some."""
    return "__init_subclass__" in owner.members or any(_makers(owner))


def is_mentioned(library: LibraryIndex, name: str) -> bool:
    return any(has_word(each, name) for each in library.texts.values())


def is_member_anywhere(library: LibraryIndex, name: str) -> bool:
    return name in library.matches(r"(?:def |self\.|\n ++(?=\w++ ?[:=]))(\w++)", name)


def _is_set_from_outside(library: LibraryIndex, name: str) -> bool:
    """Whether the library sets such an attribute on an object from outside its class."""
    by_string = library.matches(r"""setattr\(\s*+[\w.]++,\s*+["'](\w++)""")
    return name in by_string or bool(_assigned_on(library, name))


def _assigned_on(library: LibraryIndex, name: str) -> set[str]:
    """The owner in each target that is such an attribute, but for `self`."""
    lines = library.lines_with(f".{name}")
    targets = " ".join(each[0] for each in map(_TARGETS.match, lines) if each)
    return {owner for owner, attribute in _SET_ON.findall(targets) if attribute == name}


def _makers(owner: Class) -> Iterator[str]:
    """The decorators and the metaclass that may add to a class."""
    yield from (each.callable_path for each in changing_decorators(owner))
    metaclass = metaclass_path(owner)
    if metaclass and metaclass.partition(".")[0] not in STANDARD:
        yield metaclass


def _changes_itself(library: LibraryIndex, module: Module) -> bool:
    """Whether it does more with its own namespace than read it."""
    if _CHANGES_MODULES.search(library.source(module)):
        return True
    if not _MAY_CHANGE_ITSELF.search(library.source(module)):
        return False
    tree = library.tree(module)
    top = set(scope(tree))
    parents = {child: node for node in walk(tree) for child in children(node)}

    for node in (e for e in parents if isinstance(e, (ast.Call, ast.Subscript, ast.Expr))):
        match node:
            case ast.Call(ast.Name("locals" | "vars"), []) if node not in top:
                pass
            case ast.Call(ast.Name("globals" | "locals" | "vars"), []) | ast.Subscript(
                ast.Attribute(_, "modules"), ast.Name("__name__")
            ) if not _is_only_read(node, parents):
                return True
            case ast.Expr(ast.Call(called, arguments)) if node in top:
                # As in `install_names(__name__)`.
                if ast.unparse(called) == "exec" or "__name__" in map(ast.unparse, arguments):
                    return True
    return False


def _is_only_read(node: ast.AST, parents: dict[ast.AST, ast.AST], is_named: bool = False) -> bool:
    match parents[node]:
        case ast.Assign([ast.Name(name)]) if not is_named:
            names = (each for each in parents if isinstance(each, ast.Name) and each.id == name)
            loads = (each for each in names if isinstance(each.ctx, ast.Load))
            return all(_is_only_read(each, parents, is_named=True) for each in loads)
        case ast.Attribute(_, name) | ast.Call(ast.Name(name)):
            return name in _READS
        case ast.Subscript(ctx=ast.Load()) | ast.Compare() | ast.comprehension() | ast.For():
            return True
    return False


def _serves_listed_names(library: LibraryIndex, module: Module) -> bool:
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
