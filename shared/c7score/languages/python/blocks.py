"""Where each block's names come from: itself, an earlier block, or an import that was left out."""

import ast
import builtins
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from c7score.languages.model import Example
from c7score.languages.python.coverage import exported_names
from c7score.languages.python.library import STANDARD, Library, UnreadableError
from c7score.languages.python.parsing import Fragment, children, read, text_of, walk

PREFIX = "c7score_block_"
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_IMPORTS = (ast.Import, ast.ImportFrom)
_BINDERS = (ast.Name, ast.arg, *_IMPORTS, *_DEFINITIONS, ast.ExceptHandler, ast.MatchAs)
# A name is taken to be the library's when this share of the docs' definitions of it agree.
_AGREEMENT = 0.8
_LEAST_INSTANCES = 3
_OTHER = ""


@dataclass(eq=False)
class Page:
    blocks: list["Block"] = field(default_factory=list)
    assigned: set[str] = field(default_factory=set)
    """The attributes that its examples set on any object that may be the library's."""
    attributes: set[str] = field(default_factory=set)
    """All that they set, and what its classes define."""
    subclasses: dict[str, list["Block"]] = field(default_factory=dict)
    """The blocks that define a class of each name, if it has a base."""


@dataclass(eq=False)
class Block:
    example: Example
    fragment: Fragment
    number: int
    page: Page
    nodes: list[ast.AST]
    bound: set[str] = field(default_factory=set)
    """The names that it leaves for later blocks."""
    used: set[str] = field(default_factory=set)
    imports: dict[str, str] = field(default_factory=dict)
    """The dotted path of each name that is nothing but an import."""
    prelude: list[str] = field(default_factory=list)
    """The statements that supply what it takes for granted."""
    doubtful: set[str] = field(default_factory=set)
    """The supplied objects whose names the docs also give to other things."""

    @property
    def module(self) -> str:
        return f"{PREFIX}{self.number}"


def read_blocks(examples: Sequence[Example], library: Library) -> list[Block]:
    pages: defaultdict[str, Page] = defaultdict(Page)
    blocks: list[Block] = []
    for example in examples:
        if fragment := read(example):
            page, nodes = pages[example.page], walk(fragment.tree)
            blocks.append(Block(example, fragment, len(blocks), page, nodes))
            page.blocks.append(blocks[-1])
            _collect(blocks[-1])
    usual_imports, usual_instances = _conventions(blocks, library)
    for page in pages.values():
        _link(page, library, usual_imports, usual_instances)
        page.assigned.update(_assigned(page))
        page.attributes |= page.assigned
    names = (node for block in blocks for node in block.nodes if isinstance(node, ast.Name))
    variables = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    for block in blocks:
        block.doubtful &= variables
    return blocks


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
    pending = children(owner)
    while pending:
        yield (node := pending.pop())
        if not isinstance(node, (*_DEFINITIONS, ast.Lambda, ast.comprehension)):
            pending += children(node)


def _collect(block: Block) -> None:
    origins, members = defaultdict(set), set()
    for node in block.nodes:
        match node:
            case ast.Name(name, ast.Load()):
                block.used.add(name)
                continue
            case ast.Attribute(_, name, ast.Store()):
                block.page.attributes.add(name)
            case ast.Call(ast.Name("setattr" | "hasattr"), [_, ast.Constant(str(name)), *_]):
                block.page.assigned.add(name)
            case ast.ClassDef(name, bases):
                if bases:
                    block.page.subclasses.setdefault(name, []).append(block)
                members.update(inside := list(scope(node)))
                block.page.attributes |= {name for each in inside for name, _ in bindings(each)}
            case ast.FunctionDef(name, ast.arguments(args=[ast.arg("self" | "cls"), *_])):
                block.page.attributes.add(name)
        if isinstance(node, _BINDERS) and node not in members:
            for name, path in bindings(node):
                origins[name].add(path)
    block.bound = {name for node in scope(block.fragment.tree) for name, _ in bindings(node)}
    # Until `_link` is done, a name with any other meaning in the block stands here as `_OTHER`.
    block.imports = {
        name: min(all_) if len(all_) == 1 else _OTHER for name, all_ in origins.items()
    }


def _assigned(page: Page) -> Iterator[str]:
    """The attributes that are set, but for those that an unrelated class sets on itself."""
    nodes = [(block, node) for block in page.blocks for node in block.nodes]
    classes = [(block, node) for block, node in nodes if isinstance(node, ast.ClassDef)]
    bases = {text_of(base) for _, each in classes for base in each.bases}
    unrelated = {
        node
        for block, each in classes
        if each.name not in bases and all(_is_standard(base, block) for base in each.bases)
        for node in walk(each)
    }
    for _, node in nodes:
        match node:
            case ast.Attribute(ast.Name("self" | "cls")) if node in unrelated:
                pass
            case ast.Attribute(_, name, ast.Store()):
                yield name


def _is_standard(base: ast.expr, block: Block) -> bool:
    path = dotted(base, block.imports)
    return path.partition(".")[0] in STANDARD if path else hasattr(builtins, text_of(base))


def _conventions(blocks: list[Block], library: Library) -> tuple[dict[str, str], dict[str, str]]:
    """What names mean throughout the docs: imports from the library, and its classes' instances."""
    offered: dict[str, str] = {}
    for module in library.modules:
        with suppress(UnreadableError):
            for name in exported_names(library, library.module(module)):
                offered.setdefault(name, f"{module}.{name}")
    meanings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for block in blocks:
        for name in block.bound:
            meanings[name][block.imports.get(name, _OTHER)] += 1
    # A plain word that no example imports could as well be a variable of the reader's.
    called = (node.func for block in blocks for node in block.nodes if isinstance(node, ast.Call))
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
    return imports, _instances(blocks, library, imports)


def _instances(blocks: list[Block], library: Library, usual: dict[str, str]) -> dict[str, str]:
    """Such as `app`, where the docs keep writing `app = Flask(...)`."""
    classes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for block in blocks:
        imports = usual | block.imports
        for node in block.nodes:
            match node:
                case ast.Assign([ast.Name(name)], ast.Call(called)):
                    path = dotted(called, imports) or _OTHER
                    # A function such as `create_app()` says nothing either way.
                    if text_of(called).rpartition(".")[2][:1].isupper():
                        classes[name][path if library.owns(path) else _OTHER] += 1
    found = {}
    for name, votes in classes.items():
        path, count = votes.most_common(1)[0]
        if path and count >= max(_LEAST_INSTANCES, _AGREEMENT * votes.total()):
            found[name] = path
    return found


def _link(page: Page, library: Library, imports: dict[str, str], instances: dict[str, str]) -> None:
    latest: dict[str, Block] = {}
    # A name that the page gives another meaning, even further down, is not supplied.
    taken = {
        name
        for block in page.blocks
        for name in block.bound
        if not library.owns(block.imports.get(name, _OTHER))
    }
    for block in page.blocks:
        for name in sorted(block.used):
            if earlier := latest.get(name):
                path = earlier.imports.get(name, _OTHER)
                if not (name in block.bound and block.imports.get(name)):
                    block.prelude.append(f"from {earlier.module} import {name}")
                block.imports.setdefault(name, path)
            elif name in block.bound or ("*" in taken and name not in library.modules):
                continue
            elif name in imports and name not in taken:
                block.prelude.append(_import(imports[name], name))
                block.imports.setdefault(name, imports[name])
                block.doubtful.add(name)
            elif name in instances and name not in block.imports:
                block.prelude.append(_import(instances[name], f"_class_of_{name}"))
                block.prelude.append(f"{name}: _class_of_{name} = _unknown")
        block.imports = {name: path for name, path in block.imports.items() if path}
        latest |= dict.fromkeys(block.bound, block)


def _import(path: str, name: str) -> str:
    module, _, member = path.rpartition(".")
    return f"from {module} import {member} as {name}" if module else f"import {path} as {name}"
