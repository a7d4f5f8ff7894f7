"""Where each block's names come from: itself, other code, or an import that was left out."""

import ast
import builtins
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from c7score.languages.examples import Example, Role
from c7score.languages.python.conventions import conventions
from c7score.languages.python.coverage import exported_names
from c7score.languages.python.library import STANDARD, LibraryIndex, UnreadableError
from c7score.languages.python.units import Page, Unit, read
from c7score.languages.python.walking import DEFINITIONS, NO_IMPORT, bindings, dotted, scope, walk
from c7score.languages.scope import Origin, origins
from c7score.model import digest

_IMPORTS = (ast.Import, ast.ImportFrom)
_BINDERS = (ast.Name, ast.arg, *_IMPORTS, *DEFINITIONS, ast.ExceptHandler, ast.MatchAs)
_SETTERS = (ast.ClassDef, ast.Attribute)
_MILESTONE_DISTANCE = 32
_GAP = re.compile(r"\s*+(?:#|\.\.\.\s*+$)")


def read_units(examples: Sequence[Example], library: LibraryIndex, *, infer: bool) -> list[Unit]:
    """Without `infer`, a name whose meaning is not certain stays undefined."""
    # An edit to one page leaves the names of the others' modules as they were.
    names = dict.fromkeys(each.page for each in examples)
    pages = {name: Page(digest(name, infer)[:16]) for name in names}
    units: list[Unit] = []
    for example in examples:
        if unit := read(example, pages[example.page]):
            units.append(unit)
            unit.page.units.append(unit)
            _collect(unit)
            _expand_stars(unit, library)
            for name, path in unit.bound.items():
                unit.page.meanings[name].add(path)
    imports, instances = conventions(units, library) if infer else ({}, {})
    for unit, found in origins(units):
        # A list of files may have a line like `kiln.cfg`.
        if unit.is_tagged or unit.is_whole:
            _link(unit, {name: each for name, each in found.items() if infer or each.is_certain})
        if unit.example.role is Role.PREAMBLE:
            unit.verdict.undefined = {name: set() for name in unit.undefined - {*dir(builtins)}}
        else:
            _guess(unit, library, imports, instances)
        unit.imports = {name: path for name, path in unit.imports.items() if path}
    assigned: set[str] = set()
    for page in pages.values():
        page.assigned.update(_assigned(page))
        page.attributes |= page.assigned
        assigned |= page.assigned
    for unit in units:
        attributes = (node.attr for node in unit.nodes if isinstance(node, ast.Attribute))
        unit.page.assigned_anywhere |= assigned.intersection(attributes)
    nodes = (node for unit in units for node in unit.nodes if isinstance(node, ast.Name))
    variables = {name.id for name in nodes if isinstance(name.ctx, ast.Store)}
    for unit in units:
        unit.doubtful &= variables
    return units


def _collect(unit: Unit) -> None:
    paths, members = defaultdict(set), set()
    for node in unit.nodes:
        match node:
            case ast.Attribute(_, name, ast.Store()):
                unit.page.attributes.add(name)
            case ast.Call(ast.Name("setattr" | "hasattr"), [_, ast.Constant(str(name)), *_]):
                unit.page.assigned.add(name)
            case ast.Constant(str(text)):
                unit.page.strings.add(text)
            case ast.ClassDef():
                members.update(_collect_class(unit, node))
            case ast.FunctionDef(name, ast.arguments(args=[ast.arg("self" | "cls"), *_])):
                unit.page.attributes.add(name)
        if isinstance(node, _BINDERS) and node not in members:
            for name, path in bindings(node):
                paths[name].add(path)
    # Until it is linked, a name with any other meaning in the block stands here as `NO_IMPORT`.
    unit.imports = {
        name: min(all_) if len(all_) == 1 else NO_IMPORT for name, all_ in paths.items()
    }
    for statement in unit.tree.body:
        names = (node for node in walk(statement) if isinstance(node, ast.Name))
        unit.used |= {each.id for each in names if isinstance(each.ctx, ast.Load)} - {*unit.bound}
        binders = (e for e in scope(ast.Module([statement], [])) if isinstance(e, _BINDERS))
        bound = (name for node in binders for name, _ in bindings(node))
        unit.bound |= {name: unit.imports.get(name, NO_IMPORT) for name in bound}


def _collect_class(unit: Unit, node: ast.ClassDef) -> list[ast.AST]:
    """Returns the nodes of its body."""
    # The line after it may be a comment that stands for the rest.
    lines = unit.lines[node.lineno : (node.end_lineno or 0) + 1]
    if node.decorator_list or any(map(_GAP.match, lines)):
        unit.page.sketches.add(node.name)
    if node.bases:
        unit.page.subclasses.setdefault(node.name, []).append(unit)
        unit.page.methods |= {each.name for each in node.body if isinstance(each, DEFINITIONS)}
    inside = list(scope(node))
    unit.page.attributes |= {name for each in inside for name, _ in bindings(each)}
    return inside


def _expand_stars(unit: Unit, library: LibraryIndex) -> None:
    for node in unit.nodes if "*" in unit.imports else ():
        match node:
            case ast.ImportFrom(str(module), [ast.alias("*")], 0) if library.owns(module):
                with suppress(UnreadableError):
                    for name in exported_names(library, library.module(module)):
                        if name not in unit.imports or name in unit.starred:
                            unit.bound[name] = unit.imports[name] = f"{module}.{name}"
                            unit.starred.add(name)
                            unit.used.discard(name)


def _assigned(page: Page) -> Iterator[str]:
    """The attributes that are set, but for those that an unrelated class sets on itself."""
    nodes = [(unit, node) for unit in page.units for node in unit.nodes if type(node) in _SETTERS]
    classes = [(unit, node) for unit, node in nodes if isinstance(node, ast.ClassDef)]
    bases = {ast.unparse(base) for _, each in classes for base in each.bases}
    unrelated = {
        node
        for unit, each in classes
        if each.name not in bases and all(_is_standard(base, unit) for base in each.bases)
        for node in walk(each)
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


def _link(unit: Unit, found: Mapping[str, Origin[Unit]]) -> None:
    unit.undefined = {name for name in unit.used - unit.imports.keys() if name not in found}
    found = {name: found[name] for name in sorted(found) if not unit.bound.get(name)}
    # ty recurses along a chain of blocks, unless it is made to work out the earlier links first.
    deepest = max((each.code for each in found.values()), key=lambda e: e.depth, default=None)
    if deepest:
        unit.depth, unit.milestone = deepest.depth + 1, deepest.milestone
    if unit.milestone:
        unit.prelude.append(f"from {unit.milestone} import _milestone")
    for name, (source, is_certain) in found.items():
        unit.prelude.append(f"from {source.module} import {name}")
        unit.imports.setdefault(name, source.bound[name])
        unit.is_guessing |= source.is_guessing or not is_certain
    if found and unit.depth % _MILESTONE_DISTANCE == 0:
        unit.prelude.append(f"_milestone = _unknown(_milestone, {', '.join(found)})")
        unit.milestone = unit.module


def _guess(
    unit: Unit, library: LibraryIndex, imports: dict[str, str], instances: dict[str, str]
) -> None:
    for name in sorted(unit.undefined & (imports.keys() | instances.keys())):
        # Any name may come from a star, and the page may give one a meaning further down.
        if name not in library.modules and not all(map(library.owns, unit.page.meanings["*"])):
            continue
        if name in imports and all(map(library.owns, unit.page.meanings[name])):
            unit.prelude.append(_import(imports[name], name))
            unit.imports[name] = imports[name]
            unit.doubtful.add(name)
        elif name in instances:
            unit.prelude.append(_import(instances[name], f"_class_of_{name}"))
            unit.prelude.append(f"{name}: _class_of_{name} = _unknown")
        else:
            continue
        unit.undefined.remove(name)
        unit.is_guessing = True


def _import(path: str, name: str) -> str:
    module, _, member = path.rpartition(".")
    return f"from {module} import {member} as {name}" if module else f"import {path} as {name}"
