"""What the library's modules export, and which of its classes and functions an example shows."""

import json
from collections.abc import Iterable, Iterator

from c7score.languages.javascript.compiler import Compiler, Json, file_of
from c7score.languages.javascript.names import REQUIRED, WHOLE, Import, is_local
from c7score.languages.javascript.workspace import Workspace

_FILE = "__modules.ts"
_VARIABLE, _FUNCTION, _CLASS = 3, 16, 32
_ANY = 1
_ANY_MEANING = (1 << 20) - 1


class Exports:
    def __init__(
        self, compiler: Compiler, workspace: Workspace, imported: set[str], conditions: list[str]
    ) -> None:
        self._workspace = workspace
        public = [module for layout in workspace.layouts for module in layout.public_modules()]
        modules = list(filter(workspace.offers, dict.fromkeys([*public, *sorted(imported)])))
        self.options = workspace.options(modules, conditions)
        lines = (f"import m{n} = require({json.dumps(name)});" for n, name in enumerate(modules))
        files = {_FILE: "\n".join(lines)} | workspace.ambient
        self.program = program = compiler.open("modules", files, self.options)
        self.typed: dict[str, dict[str, Json]] = {}
        """The exports of each module that has types."""
        self.public: dict[Import, str] = {}
        """The one name of a class or function, for each way to import it."""
        self._names: dict[str, str] = {}
        for module, statement in zip(modules, program.tree(_FILE)[1].items, strict=True):
            if program.symbol_at(statement.children[1].children[0]):
                whole = program.resolve(program.symbol_at(statement.children[0]))
                found = program.each("getExportsOfModule", symbol=whole["reference"])
                if not found and program.type_at(statement.children[0])["flags"] & _ANY:
                    continue
                self.typed[module] = {each["name"]: program.resolve(each) for each in found}
                self._list(module, whole)

    def meanings(self, name: str) -> dict[str, Import]:
        """The things that the library exports under a name, by their declarations."""
        return {
            str(symbols[name].get("declarations")): Import(module, name)
            for module, symbols in reversed(self.typed.items())
            if name in symbols and self._workspace.definer(symbols[name])
        }

    def declared_in(self, name: str, path: str) -> Import | None:
        """What a source file exports under a name. The path may start above the package."""
        for module, symbols in self.typed.items():
            for file in map(file_of, symbols.get(name, {}).get("declarations", ())):
                layout = self._workspace.owner(file)
                inside = layout and file.rpartition(f"/node_modules/{layout.name}/")[2]
                if inside and f"/{path}".endswith(f"/{inside}"):
                    return Import(module, name)
        return None

    def find(self, name: str) -> Import | None:
        """The one thing that a name can mean in the library."""
        found = self.meanings(name)
        if name in self.typed and not found:
            found[name] = Import(name, "default" if "default" in self.typed[name] else REQUIRED)
        return next(iter(found.values())) if len(found) == 1 else None

    def is_global(self, name: str) -> bool:
        return bool(self.program.ask("resolveName", name=name, meaning=_ANY_MEANING))

    def is_foreign(self, module: str) -> bool:
        return bool(module) and not is_local(module) and not self._workspace.provider(module)

    def shown(self, imports: Iterable[Import], attributes: set[str]) -> Iterator[str]:
        for each in imports:
            ways = [each]
            if each.name in (REQUIRED, WHOLE, "default"):
                names = (REQUIRED, "default", *attributes)
                ways += [Import(each.module, name) for name in names]
            yield from (self.public[way] for way in ways if way in self.public)

    def _list(self, module: str, whole: Json) -> None:
        for name, symbol in {REQUIRED: whole, **self.typed[module]}.items():
            if name.startswith("_") or not self._is_callable(symbol):
                continue
            is_module = name in (REQUIRED, "default") or (
                name == module and self._is_callable(whole)
            )
            label = module if is_module else f"{module}.{name}"
            self.public[Import(module, name)] = self._names.setdefault(
                symbol["declarations"][0], label
            )

    def _is_callable(self, symbol: Json) -> bool:
        if not self._workspace.definer(symbol):
            return False
        if not symbol["flags"] & _VARIABLE:
            return bool(symbol["flags"] & (_FUNCTION | _CLASS))
        type_ = self.program.ask("getTypeOfSymbol", symbol=symbol["reference"])["id"]
        return any(self.program.ask("getSignaturesOfType", type=type_, kind=n) for n in (0, 1))
