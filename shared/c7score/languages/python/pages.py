"""Where each block's names come from: itself, an earlier block, or an import that was left out."""

import ast
import builtins
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

from c7score.languages.examples import Example
from c7score.languages.python.coverage import exported_names
from c7score.languages.python.library import STANDARD, LibraryIndex, UnreadableError
from c7score.languages.python.units import Page, Unit, read

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_IMPORTS = (ast.Import, ast.ImportFrom)
_BINDERS = (ast.Name, ast.arg, *_IMPORTS, *_DEFINITIONS, ast.ExceptHandler, ast.MatchAs)
# A name is taken to be the library's when this share of the docs' definitions of it agree.
_AGREEMENT = 0.8
_LEAST_INSTANCES = 3
_OTHER = ""


def read_units(examples: Sequence[Example], library: LibraryIndex) -> list[Unit]:
    pages: defaultdict[str, Page] = defaultdict(Page)
    units: list[Unit] = []
    for example in examples:
        if unit := read(example, len(units), pages[example.page]):
            units.append(unit)
            unit.page.units.append(unit)
            _collect(unit)
    usual_imports, usual_instances = _conventions(units, library)
    for page in pages.values():
        _link(page, library, usual_imports, usual_instances)
        page.assigned.update(_assigned(page))
        page.attributes |= page.assigned
    names = (node for unit in units for node in unit.nodes if isinstance(node, ast.Name))
    variables = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    for unit in units:
        unit.doubtful &= variables
    return units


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
                yield each.asname or each.name, _OTHER if level else f"{module}.{each.name}"
        case ast.Name(name, ast.Store()) | ast.arg(name):
            yield name, _OTHER
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            yield node.name, _OTHER
        case ast.ExceptHandler(name=str(name)) | ast.MatchAs(name=str(name)):
            yield name, _OTHER


def scope(owner: ast.AST) -> Iterator[ast.AST]:
    """The nodes that belong to a module, class or function, and not to one inside it."""
    pending = list(ast.iter_child_nodes(owner))
    while pending:
        yield (node := pending.pop())
        if not isinstance(node, (*_DEFINITIONS, ast.Lambda, ast.comprehension)):
            pending += ast.iter_child_nodes(node)


def _collect(unit: Unit) -> None:
    origins, members = defaultdict(set), set()
    for node in unit.nodes:
        match node:
            case ast.Name(name, ast.Load()):
                unit.used.add(name)
                continue
            case ast.Attribute(_, name, ast.Store()):
                unit.page.attributes.add(name)
            case ast.Call(ast.Name("setattr" | "hasattr"), [_, ast.Constant(str(name)), *_]):
                unit.page.assigned.add(name)
            case ast.ClassDef(name, bases):
                if bases:
                    unit.page.subclasses.setdefault(name, []).append(unit)
                members.update(inside := list(scope(node)))
                unit.page.attributes |= {name for each in inside for name, _ in bindings(each)}
            case ast.FunctionDef(name, ast.arguments(args=[ast.arg("self" | "cls"), *_])):
                unit.page.attributes.add(name)
        if isinstance(node, _BINDERS) and node not in members:
            for name, path in bindings(node):
                origins[name].add(path)
    unit.bound = {name for node in scope(unit.tree) for name, _ in bindings(node)}
    # Until `_link` is done, a name with any other meaning in the block stands here as `_OTHER`.
    unit.imports = {name: min(all_) if len(all_) == 1 else _OTHER for name, all_ in origins.items()}


def _assigned(page: Page) -> Iterator[str]:
    """The attributes that are set, but for those that an unrelated class sets on itself."""
    nodes = [(unit, node) for unit in page.units for node in unit.nodes]
    classes = [(unit, node) for unit, node in nodes if isinstance(node, ast.ClassDef)]
    bases = {ast.unparse(base) for _, each in classes for base in each.bases}
    unrelated = {
        node
        for unit, each in classes
        if each.name not in bases and all(_is_standard(base, unit) for base in each.bases)
        for node in ast.walk(each)
    }
    for _, node in nodes:
        match node:
            case ast.Attribute(ast.Name("self" | "cls")) if node in unrelated:
                pass
            case ast.Attribute(_, name, ast.Store()):
                yield name


def _is_standard(base: ast.expr, unit: Unit) -> bool:
    path = dotted(base, unit.imports)
    return path.partition(".")[0] in STANDARD if path else hasattr(builtins, ast.unparse(base))


def _conventions(units: list[Unit], library: LibraryIndex) -> tuple[dict[str, str], dict[str, str]]:
    """What names mean throughout the docs: imports from the library, and its classes' instances."""
    offered: dict[str, str] = {}
    for module in library.modules:
        with suppress(UnreadableError):
            for name in exported_names(library, library.module(module)):
                offered.setdefault(name, f"{module}.{name}")
    meanings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for unit in units:
        for name in unit.bound:
            meanings[name][unit.imports.get(name, _OTHER)] += 1
    # A plain word that no example imports could as well be a variable of the reader's.
    called = (node.func for unit in units for node in unit.nodes if isinstance(node, ast.Call))
    functions = {node.id for node in called if isinstance(node, ast.Name)}
    imports = {
        name: path
        for name, path in offered.items()
        if name not in meanings and (name in functions or not name.islower() or "_" in name)
    }
    for name, votes in meanings.items():
        ours = Counter({path: count for path, count in votes.items() if library.owns(path)})
        if ours and ours.total() >= _AGREEMENT * votes.total():
            imports[name] = ours.most_common(1)[0][0]
    imports = {
        name: path
        for name, path in imports.items()
        if name not in STANDARD and name != "*" and not hasattr(builtins, name)
    } | {name: name for name in library.modules if "." not in name}
    return imports, _instances(units, library, imports)


def _instances(units: list[Unit], library: LibraryIndex, usual: dict[str, str]) -> dict[str, str]:
    """Such as `app`, where the docs keep writing `app = Flask(...)`."""
    classes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for unit in units:
        imports = usual | unit.imports
        for node in unit.nodes:
            match node:
                case ast.Assign([ast.Name(name)], ast.Call(called)):
                    path = dotted(called, imports) or _OTHER
                    # A function such as `create_app()` says nothing either way.
                    if ast.unparse(called).rpartition(".")[2][:1].isupper():
                        classes[name][path if library.owns(path) else _OTHER] += 1
    found = {}
    for name, votes in classes.items():
        path, count = votes.most_common(1)[0]
        if path and count >= max(_LEAST_INSTANCES, _AGREEMENT * votes.total()):
            found[name] = path
    return found


def _link(
    page: Page, library: LibraryIndex, imports: dict[str, str], instances: dict[str, str]
) -> None:
    latest: dict[str, Unit] = {}
    # A name that the page gives another meaning, even further down, is not supplied.
    taken = {
        name
        for unit in page.units
        for name in unit.bound
        if not library.owns(unit.imports.get(name, _OTHER))
    }
    for unit in page.units:
        for name in sorted(unit.used):
            if earlier := latest.get(name):
                path = earlier.imports.get(name, _OTHER)
                if not (name in unit.bound and unit.imports.get(name)):
                    unit.prelude.append(f"from {earlier.module} import {name}")
                unit.imports.setdefault(name, path)
            elif name in unit.bound or ("*" in taken and name not in library.modules):
                continue
            elif name in imports and name not in taken:
                unit.prelude.append(_import(imports[name], name))
                unit.imports.setdefault(name, imports[name])
                unit.doubtful.add(name)
            elif name in instances and name not in unit.imports:
                unit.prelude.append(_import(instances[name], f"_class_of_{name}"))
                unit.prelude.append(f"{name}: _class_of_{name} = _unknown")
        unit.imports = {name: path for name, path in unit.imports.items() if path}
        latest |= dict.fromkeys(unit.bound, unit)


def _import(path: str, name: str) -> str:
    module, _, member = path.rpartition(".")
    return f"from {module} import {member} as {name}" if module else f"import {path} as {name}"
