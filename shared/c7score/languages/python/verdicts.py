"""Turn ty's answers into violations, where the library defines the thing misused."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress

from griffe import Class, Function, Module, Object

from c7score.languages.python import dynamic
from c7score.languages.python.coverage import exports
from c7score.languages.python.imports import (
    PLACEHOLDER,
    missing_module,
    misspelt_module,
    removed_module,
)
from c7score.languages.python.library import LibraryIndex, UnreadableError
from c7score.languages.python.nearest import nearest
from c7score.languages.python.probes import Probe
from c7score.languages.python.subjects import Subclasses, is_own, library_class, subject
from c7score.languages.python.units import Unit
from c7score.snippets.violations import Violation

_STRING = re.compile(r"""("{3}|'{3})(?s:.*?)\1|(["'])(?:\\.|(?!\2).)*+\2""")
_CLOSE_LIKENESS = 0.8


class Verdicts:
    def __init__(self, library: LibraryIndex, probes: list[Probe]) -> None:
        self.library = library
        self.used: set[str] = set()
        """The paths of the definitions that the examples use."""
        self.touching: set[Unit] = set()
        """The blocks that use the library."""
        self.dynamic: set[Unit] = set()
        """The blocks that use a name which the library may or may not make as it runs."""
        self._probes: dict[ast.AST, Probe] = {probe.node: probe for probe in probes}
        self._subclasses = Subclasses(library, self._probes)

    def of(self, probe: Probe) -> Iterator[Violation]:
        """Raises UnreadableError if the verdict depends on something that is missing."""
        if isinstance(probe.node, ast.alias):
            return self._import(probe, probe.node)
        if isinstance(probe.node, ast.Attribute):
            return self._attribute(probe, probe.node)
        return self._call(probe, probe.node)

    def note_names(self, unit: Unit) -> None:
        """Record the library's names that a block uses, whoever imported them."""
        for name in unit.used & unit.imports.keys():
            if self.library.owns(path := unit.imports[name]):
                with suppress(UnreadableError):
                    if (found := self.library.resolve(path)) is not None:
                        self._note(unit, found)

    def _import(self, probe: Probe, node: ast.alias) -> Iterator[Violation]:
        library, path = self.library, probe.module or node.name
        if not library.owns(path):
            violation = removed_module(library, probe, node) or misspelt_module(
                library, probe, node
            )
            yield from filter(None, [violation])
            return
        self.touching.add(probe.unit)
        if not library.exists(path):
            yield from filter(None, [missing_module(library, probe, path)])
        elif probe.module and node.name != "*":
            yield from self._in_module(probe, library.module(path), node.name, node.lineno)

    def _in_module(self, probe: Probe, module: Module, name: str, line: int) -> Iterator[Violation]:
        library, is_import = self.library, isinstance(probe.node, ast.alias)
        if name in library.names(module):
            yield from self._exported(probe, module, name, line)
            return
        if library.is_built(f"{module.path}.{name}"):
            return
        sources = [library.source(each) for each in library.with_stars(module)]
        if dynamic.warns_on_access(library, module, name):
            yield _deprecated(probe, line, f"{module.path}.{name}")
        if name.startswith("__") or name in probe.unit.page.assigned or PLACEHOLDER.match(name):
            return
        refused = _has(probe, "missing-module-member", "missing-attribute")
        is_dynamic = dynamic.makes_names(library, module)
        word = re.compile(rf"\b{name}\b")
        is_written = any(map(word.search, sources))
        if "__getattr__" in module.members:
            is_listed = any(re.search(rf"""["']{name}["']|^{name}\b""", s, re.M) for s in sources)
            refused = not is_listed and (refused or dynamic.serves_listed_names(library, module))
            is_dynamic |= not (is_listed or refused)
        elif not (is_import or probe.type):
            refused = not is_written
        if is_dynamic or not (refused or is_written or word.search(library.stub(module.path))):
            self.dynamic.add(probe.unit)
        elif refused:
            rule = "unknown-import" if is_import else "unknown-attribute"
            near = nearest(name, {*exports(library, module), *library.submodules(module.path)})
            yield probe.violation(rule, line, f"`{module.path}` has no `{name}`", near)

    def _exported(self, probe: Probe, module: Module, name: str, line: int) -> Iterator[Violation]:
        library = self.library
        try:
            yield from self._present(probe, library.member(module, name), name, line)
        except UnreadableError as error:
            # The name is there even if the dependency that it leads to is not installed.
            if library.owns(error.module):
                raise
        origin = module.imports.get(name, "").rpartition(".")[0]
        if library.owns(origin) and not (library.exists(origin) or library.resolve(origin)):
            raise UnreadableError(origin)

    def _attribute(self, probe: Probe, node: ast.Attribute) -> Iterator[Violation]:
        library, name, line = self.library, node.attr, node.end_lineno or node.lineno
        owner = subject(library, probe, node.value)
        if isinstance(owner, Module) and library.owns(owner.path):
            self.touching.add(probe.unit)
            yield from self._in_module(probe, owner, name, line)
        if isinstance(owner, Class):
            owner = self._subclasses.constructed(probe, node.value, owner)
        if not isinstance(owner, Class) or (base := library_class(library, owner)) is None:
            return
        self._note(probe.unit, base)
        if (member := library.member(owner, name)) is not None:
            yield from self._present(probe, member, f"{base.name}.{name}", line)
        elif _has(probe, "missing-attribute") and not self._may_have(probe, owner, name):
            if self._subclasses.may_supply(probe, node.value, owner, name):
                return
            # Inside an example's own class, or on a name that the docs use for several things,
            # only the likeness to a real name shows that the library's was meant.
            doubtful = ast.unparse(node.value) in {"self", "cls", *probe.unit.doubtful}
            if not doubtful or nearest(name, library.names(base), _CLOSE_LIKENESS):
                message = f"`{base.name}` has no attribute `{name}`"
                near = nearest(name, library.names(base))
                yield probe.violation("unknown-attribute", line, message, near)
        elif name not in probe.unit.page.attributes and dynamic.makes_attributes(
            library, library.ancestors(owner)
        ):
            self.dynamic.add(probe.unit)

    def _may_have(self, probe: Probe, owner: Class, name: str) -> bool:
        library = self.library
        classes = list(library.ancestors(owner))
        own = [each for each in classes if is_own(each)]
        return (
            name in (probe.unit.page.attributes if own else probe.unit.page.assigned)
            or name in library.assigned_from_outside
            or name.startswith("_")
            or bool(PLACEHOLDER.match(name))
            or dynamic.makes_attributes(library, classes)
            or any(each.decorators or "...\n" in library.source(each) + "\n" for each in own)
            or (bool(own) and bool(nearest(name, probe.unit.page.attributes, _CLOSE_LIKENESS)))
        )

    def _call(self, probe: Probe, node: ast.Call) -> Iterator[Violation]:
        library = self.library
        called = subject(library, probe, node.func)
        if isinstance(called, Class) and not probe.type.startswith(("<class", "type[")):
            called = None
        if called is None and isinstance(node.func, ast.Attribute) and node.func in self._probes:
            owner = subject(library, self._probes[node.func], node.func.value)
            if isinstance(owner, Class) and library_class(library, owner) is not None:
                called = library.member(owner, node.func.attr)
        function = self._constructor(called) if isinstance(called, Class) else called
        if called is None or not isinstance(function, Function) or not library.owns(function.path):
            return
        name = ast.unparse(node.func).rpartition(".")[2]
        unknown = []
        if node.keywords and (known := dynamic.keywords(library, function)) is not None:
            refused = _has(probe, "unknown-argument", "no-matching-overload")
            if refused or (dynamic.takes_any_keyword(function) and probe.type):
                unknown = [each for each in node.keywords if each.arg and each.arg not in known]
            free = known - {each.arg for each in node.keywords} - {"self", "cls"}
            kept = dynamic.decorator_keywords(library, called, function) if unknown else set()
            for each in (each for each in unknown if each.arg not in kept):
                message = f"`{name}()` takes no argument `{each.arg}`"
                near = nearest(each.arg or "", free)
                yield probe.violation("unknown-argument", each.lineno, message, near)
        said = "".join(message for rule, message in probe.errors if rule == "missing-argument")
        missing = [
            each for each in function.parameters if f"`{each.name}`" in said.split(" of ")[0]
        ]
        names = [f"`{each.name}`" for each in missing if each.default is None]
        is_unbound = bool({"`self`", "`cls`"} & set(names))
        if names and not (unknown or is_unbound or _is_elided(probe.unit, node)):
            message = f"`{name}()` needs the argument{'s' * (len(names) > 1)} {', '.join(names)}"
            yield probe.violation("missing-argument", node.func.end_lineno or node.lineno, message)
        if function is not called and dynamic.is_deprecated(library, function):
            yield _deprecated(probe, node.lineno, name)

    def _constructor(self, called: Class) -> Object | None:
        if library_class(self.library, called) is None:
            return None
        for each in self.library.ancestors(called):
            if "__init__" in each.members:
                return self.library.member(each, "__init__")
            if "__new__" in each.members or (each.decorators and is_own(each)):
                break
            if dynamic.has_generated_constructor(each):
                return dynamic.generated_constructor(self.library, each)
        return None

    def _present(
        self, probe: Probe, used: Object | None, name: str, line: int
    ) -> Iterator[Violation]:
        if used is not None and self.library.owns(used.path):
            self._note(probe.unit, used)
            if _has(probe, "deprecated") or dynamic.is_deprecated(self.library, used):
                yield _deprecated(probe, line, name)

    def _note(self, unit: Unit, used: Object) -> None:
        self.used.add(used.path)
        self.touching.add(unit)


def _has(probe: Probe, *rules: str) -> bool:
    return any(rule in rules for rule, _ in probe.errors)


def _is_elided(unit: Unit, call: ast.Call) -> bool:
    """Whether `...` or a comment stands for some of the arguments."""
    values = (*call.args, *(each.value for each in call.keywords))
    if any(isinstance(each, ast.Constant) and each.value is ... for each in values):
        return True
    lines = unit.lines[(call.func.end_lineno or call.lineno) - 1 : call.end_lineno]
    # A comment on the last line comes after the closing bracket.
    return "#" in _STRING.sub("", "\n".join(lines)).rpartition("\n")[0]


def _deprecated(probe: Probe, line: int, name: str) -> Violation:
    return probe.violation("deprecated-api", line, f"`{name}` is deprecated")
