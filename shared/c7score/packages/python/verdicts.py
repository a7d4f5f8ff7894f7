"""Keep, of what ty says, the misuses of things that the library defines."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress

from griffe import Class, Function, Module, Object

from c7score.packages.model import Misuse
from c7score.packages.python import dynamic
from c7score.packages.python.blocks import PREFIX, Block, dotted
from c7score.packages.python.coverage import exports
from c7score.packages.python.library import STANDARD, Library, UnreadableError
from c7score.packages.python.nearest import is_typo, nearest
from c7score.packages.python.probes import Probe

_ONE_TYPE = re.compile(r"(?:<(?:class|module) '|type\[)?([\w.]+)(?:\[[^&]*\])?(?:'>|\])?")
_ELIDED = re.compile(r"\.\.\.|…|#")
_CLOSE_LIKENESS = 0.8


class Verdicts:
    def __init__(self, library: Library, probes: list[Probe]) -> None:
        self.library = library
        self.used: set[str] = set()
        """The paths of the definitions that the examples use."""
        self.touching: set[Block] = set()
        """The blocks that use the library."""
        self._probes: dict[ast.AST, Probe] = {probe.node: probe for probe in probes}

    def of(self, probe: Probe) -> Iterator[Misuse]:
        """Raises UnreadableError if the verdict depends on something that is missing."""
        if isinstance(probe.node, ast.alias):
            return self._import(probe, probe.node)
        if isinstance(probe.node, ast.Attribute):
            return self._attribute(probe, probe.node)
        return self._call(probe, probe.node)

    def note_names(self, block: Block) -> None:
        """Record the library's names that a block uses, whoever imported them."""
        for name in block.used & block.imports.keys():
            if self.library.owns(path := block.imports[name]):
                with suppress(UnreadableError):
                    if (found := self.library.resolve(path)) is not None:
                        self._note(block, found)

    def _import(self, probe: Probe, node: ast.alias) -> Iterator[Misuse]:
        library, path = self.library, probe.module or node.name
        statement = next(each for each in probe.block.nodes if node in getattr(each, "names", ()))
        line = getattr(statement, "lineno", 1) if probe.module else node.lineno
        if not library.owns(path):
            if meant := self._misspelt(probe, node):
                message = f"there is no module `{path.partition('.')[0]}`"
                yield Misuse(probe.block.example, line, "unknown-import", message, meant)
            return
        self.touching.add(probe.block)
        if not library.exists(path):
            parent, _, name = path.rpartition(".")
            while parent and not library.exists(parent):
                parent, _, name = parent.rpartition(".")
            owner = library.module(parent or path)
            if not dynamic.makes_names(library, owner) and not self._is_generated(owner, name):
                near = nearest(name, library.submodules(parent))
                message = f"there is no module `{parent}.{name}`"
                suggestion = near and f"{parent}.{near}"
                yield Misuse(probe.block.example, line, "unknown-import", message, suggestion)
        elif probe.module and node.name != "*":
            yield from self._in_module(probe, library.module(path), node.name, node.lineno)

    def _is_generated(self, package: Module, name: str) -> bool:
        """Whether a package imports a submodule that it lacks, as one that its build makes."""
        return name in package.members or any(
            each.startswith(f"{package.path}.{name}.") for each in package.imports.values()
        )

    def _misspelt(self, probe: Probe, node: ast.alias) -> str:
        """The library's module, if an import of something that is not there was meant for it."""
        library, page = self.library, probe.block.page
        top, _, rest = (probe.module or node.name).partition(".")
        meant = next((name for name in library.modules if len(name) > 3 and is_typo(top, name)), "")
        if not meant or top in STANDARD or library.exists(top):
            return ""
        if rest:
            is_there = library.exists(f"{meant}.{rest}")
            names = library.names(library.module(f"{meant}.{rest}")) if is_there else set()
            return meant if probe.module and node.name in names else ""
        paths = {
            path
            for block in page.blocks
            for path in (*block.imports.values(), *(dotted(n, block.imports) for n in block.nodes))
            if path and path.startswith(f"{top}.")
        }
        used = {path.split(".")[1] for path in paths}
        if used:
            return meant if used <= exports(library, library.module(meant)).keys() else ""
        # It is never used, and the library's own name is, which this block does not import.
        later = page.blocks[page.blocks.index(probe.block) :]
        return meant if any(meant in each.used - each.bound for each in later) else ""

    def _in_module(self, probe: Probe, module: Module, name: str, line: int) -> Iterator[Misuse]:
        library, is_import = self.library, isinstance(probe.node, ast.alias)
        if name in library.names(module):
            # The name is there even if what it leads to is not installed.
            with suppress(UnreadableError):
                yield from self._present(probe, library.member(module, name), name, line)
            return
        sources = [library.source(each) for each in library.with_stars(module)]
        if dynamic.warns_on_access(library, module, name):
            yield _deprecated(probe, line, f"{module.path}.{name}")
        if name.startswith("__") or name in probe.block.page.attributes:
            return
        refused = _has(probe, "missing-module-member", "missing-attribute")
        if "__getattr__" in module.members:
            is_listed = any(re.search(rf"""["']{name}["']|^{name}\b""", s, re.M) for s in sources)
            refused = not is_listed and (refused or dynamic.serves_listed_names(library, module))
        elif not (is_import or probe.type):
            refused = not any(re.search(rf"\b{name}\b", each) for each in sources)
        if refused and not dynamic.makes_names(library, module):
            rule = "unknown-import" if is_import else "unknown-attribute"
            near = nearest(name, {*exports(library, module), *library.submodules(module.path)})
            yield Misuse(probe.block.example, line, rule, f"`{module.path}` has no `{name}`", near)

    def _attribute(self, probe: Probe, node: ast.Attribute) -> Iterator[Misuse]:
        library, name, line = self.library, node.attr, node.end_lineno or node.lineno
        owner = self._subject(probe, node.value)
        if isinstance(owner, Module) and library.owns(owner.path):
            self.touching.add(probe.block)
            yield from self._in_module(probe, owner, name, line)
        if not isinstance(owner, Class) or (base := self._library_class(owner)) is None:
            return
        self._note(probe.block, base)
        if (member := library.member(owner, name)) is not None:
            yield from self._present(probe, member, f"{base.name}.{name}", line)
        elif _has(probe, "missing-attribute") and not self._may_have(probe, owner, name):
            # An example's own class may well have a method that the docs leave out.
            inside = ast.unparse(node.value) in ("self", "cls")
            if not inside or nearest(name, library.names(base), _CLOSE_LIKENESS):
                message = f"`{base.name}` has no attribute `{name}`"
                near = nearest(name, library.names(base))
                yield Misuse(probe.block.example, line, "unknown-attribute", message, near)

    def _may_have(self, probe: Probe, owner: Class, name: str) -> bool:
        library = self.library
        classes = list(library.ancestors(owner))
        own = [each for each in classes if each.path.startswith(PREFIX)]
        return (
            name in probe.block.page.attributes
            or name in library.assigned_from_outside
            or name.startswith("__")
            or dynamic.makes_attributes(library, classes)
            or any(each.decorators or "...\n" in library.source(each) + "\n" for each in own)
            or (bool(own) and bool(nearest(name, probe.block.page.attributes, _CLOSE_LIKENESS)))
        )

    def _call(self, probe: Probe, node: ast.Call) -> Iterator[Misuse]:
        library = self.library
        called = self._subject(probe, node.func)
        if isinstance(called, Class) and not probe.type.startswith(("<class", "type[")):
            called = None
        if called is None and isinstance(node.func, ast.Attribute) and node.func in self._probes:
            owner = self._subject(self._probes[node.func], node.func.value)
            if isinstance(owner, Class) and self._library_class(owner) is not None:
                called = library.member(owner, node.func.attr)
        function = self._constructor(called) if isinstance(called, Class) else called
        if called is None or not isinstance(function, Function) or not library.owns(function.path):
            return
        name = ast.unparse(node.func).rpartition(".")[2]
        example, unknown = probe.block.example, []
        if node.keywords and (known := dynamic.keywords(library, function)) is not None:
            refused = _has(probe, "unknown-argument", "no-matching-overload")
            if refused or (dynamic.takes_any_keyword(function) and probe.type):
                unknown = [each for each in node.keywords if each.arg and each.arg not in known]
            free = known - {each.arg for each in node.keywords} - {"self", "cls"}
            for each in unknown:
                message = f"`{name}()` takes no argument `{each.arg}`"
                near = nearest(each.arg or "", free)
                yield Misuse(example, each.lineno, "unknown-argument", message, near)
        said = "".join(message for rule, message in probe.errors if rule == "missing-argument")
        missing = [
            each for each in function.parameters if f"`{each.name}`" in said.split(" of ")[0]
        ]
        names = [f"`{each.name}`" for each in missing if each.default is None]
        is_unbound = bool({"`self`", "`cls`"} & set(names))
        if names and not (unknown or is_unbound or _is_elided(probe.block, node)):
            message = f"`{name}()` needs the argument{'s' * (len(names) > 1)} {', '.join(names)}"
            yield Misuse(example, node.func.end_lineno or node.lineno, "missing-argument", message)
        if function is not called and dynamic.is_deprecated(library, function):
            yield _deprecated(probe, node.lineno, name)

    def _constructor(self, called: Class) -> Object | None:
        if self._library_class(called) is None:
            return None
        for each in self.library.ancestors(called):
            if "__init__" in each.members:
                return self.library.member(each, "__init__")
            if "__new__" in each.members or (each.decorators and each.path.startswith(PREFIX)):
                break
            if any(one.callable_path == "dataclasses.dataclass" for one in each.decorators):
                return dynamic.generated_constructor(self.library, each)
        return None

    def _present(self, probe: Probe, used: Object | None, name: str, line: int) -> Iterator[Misuse]:
        if used is not None and self.library.owns(used.path):
            self._note(probe.block, used)
            if _has(probe, "deprecated") or dynamic.is_deprecated(self.library, used):
                yield _deprecated(probe, line, name)

    def _note(self, block: Block, used: Object) -> None:
        self.used.add(used.path)
        self.touching.add(block)

    def _subject(self, probe: Probe, node: ast.expr) -> Object | None:
        """The module, class or function that an expression is, or the class of its value."""
        library = self.library
        if (path := dotted(node, probe.block.imports)) and library.owns(path):
            found = library.resolve(path)
            if isinstance(found, Module | Class | Function) and "property" not in found.labels:
                return found
        written = probe.type
        if written.startswith("Self@"):
            return self._enclosing_class(probe.block, node)
        if not (single := _ONE_TYPE.fullmatch(written)) or _is_union(written):
            return None
        if library.owns(path := single[1]) or path.startswith(PREFIX):
            return library.resolve(path)
        blocks = probe.block.page.blocks
        for block in reversed(blocks[: blocks.index(probe.block) + 1]):
            if path in block.bound:
                found = library.module(block.module).members.get(path)
                return found if isinstance(found, Class) else None
        return None

    def _enclosing_class(self, block: Block, node: ast.expr) -> Object | None:
        classes = [each for each in block.nodes if isinstance(each, ast.ClassDef)]
        around = [each for each in classes if each.lineno <= node.lineno <= (each.end_lineno or 0)]
        if len(around) != 1 or sum(each.name == around[0].name for each in classes) > 1:
            return None
        return self.library.resolve(f"{block.module}.{around[0].name}")

    def _library_class(self, owner: Class) -> Class | None:
        """The class itself, or the library's class that an example's own derives from."""
        with suppress(UnreadableError):
            for each in self.library.ancestors(owner):
                if not each.path.startswith(PREFIX):
                    return each if self.library.owns(each.path) else None
        return None


def _has(probe: Probe, *rules: str) -> bool:
    return any(rule in rules for rule, _ in probe.errors)


def _is_union(written: str) -> bool:
    count = 1
    while count:
        written, count = re.subn(r"\[[^][]*\]", "", written)
    return "|" in written


def _is_elided(block: Block, call: ast.Call) -> bool:
    """Whether `...` or a comment stands for some of the arguments."""
    *inner, last = block.fragment.lines[call.lineno - 1 : call.end_lineno] or [""]
    return bool(_ELIDED.search("".join(inner) + last.partition("  #")[0].removesuffix(": ...")))


def _deprecated(probe: Probe, line: int, name: str) -> Misuse:
    return Misuse(probe.block.example, line, "deprecated-api", f"`{name}` is deprecated")
