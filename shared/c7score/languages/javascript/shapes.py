"""Ask whether a type is the library's, and whether all of its members are known."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from c7score.languages.javascript.compiler import Json, Program, RefusedError, file_of
from c7score.languages.javascript.layout import Layout
from c7score.languages.javascript.tree import Kind, Node
from c7score.languages.javascript.workspace import Workspace

_ANY, _OBJECT, _UNION, _INTERSECTION = 1, 1 << 20, 1 << 27, 1 << 28
_PRIMITIVE = ((1 << 17) - 4) | 1 << 18 | 1 << 22 | 1 << 23
_MAPPED = 32
_ENUM = 128 | 256


@dataclass
class Shape:
    name: str = ""
    members: dict[str, Json] = field(default_factory=dict)
    owner: Layout | None = None
    """None unless the library defines it, and no example has a part in it."""
    open: bool = False
    """It takes any name, or names that an example chose."""
    incomplete: bool = False
    """Some of it comes from a dependency that is missing."""
    generic: bool = False


class Shapes:
    def __init__(self, program: Program, workspace: Workspace) -> None:
        self._program, self._workspace = program, workspace
        self._shapes: dict[int, Shape] = {}
        self._incomplete: dict[str, bool] = {}

    def alternatives(self, type_: Json) -> list[Json]:
        """The members of a union, other than strings, numbers, `undefined` and their like."""
        return [each for each in self._split(type_, _UNION) if not each["flags"] & _PRIMITIVE]

    def receiver(self, type_: Json) -> Shape:
        if type_["flags"] & _UNION:
            type_ = self._program.ask("getNonNullableType", objectId=type_["id"])
        return self.of(type_)

    def of(self, type_: Json) -> Shape:
        if type_["id"] not in self._shapes:
            self._shapes[type_["id"]] = self._describe(type_)
        return self._shapes[type_["id"]]

    def signatures(self, type_: Json) -> list[Json]:
        kinds = (
            self._program.each("getSignaturesOfType", type=type_["id"], kind=n) for n in (0, 1)
        )
        return next(filter(None, kinds), [])

    def overloads(self, function: Node) -> list[Json]:
        """The signatures of what is called, if all are the library's."""
        types = self.alternatives(self._program.type_at(function))
        found = self.signatures(types[0]) if len(types) == 1 else []
        files = (file_of(each["declaration"]) if "declaration" in each else "" for each in found)
        return found if all(map(self._workspace.owner, files)) else []

    def uses_missing_type(self, nodes: Iterable[Node]) -> bool:
        """Whether one is a value that the library gets from a missing package."""
        program, definer = self._program, self._workspace.definer
        for node in nodes:
            is_used = node.parent.kind in (Kind.VARIABLE, Kind.ACCESS)
            if is_used and node.kind in (Kind.CALL, Kind.ACCESS):
                source = node.children[0] if node.kind == Kind.CALL else node
                with suppress(RefusedError):
                    if definer(program.symbol_at(source)) and is_unresolved(program.type_at(node)):
                        return True
        return False

    def element(self, type_: Json) -> Json | None:
        """What an array holds."""
        if not type_["flags"] & _OBJECT or not self._program.ask("isArrayType", type=type_["id"]):
            return None
        return self._program.each("getTypeArguments", type=type_["id"])[0]

    def is_incomplete(self, symbol: Json) -> bool:
        """Whether it extends or re-exports something that the compiler cannot find."""
        if not symbol.get("declarations"):
            return False
        key = symbol["declarations"][0]
        if key not in self._incomplete:
            self._incomplete[key] = False  # Modules may export each other.
            if "/node_modules/" in key:
                nodes = self._program.declarations(symbol)
                self._incomplete[key] = any(gap for node in nodes for gap in self._gaps(node))
        return self._incomplete[key]

    def _gaps(self, declaration: Node) -> Iterator[bool]:
        for item in declaration.items:
            if item.kind == Kind.EXPORT and item.children and item.children[0].kind == Kind.STRING:
                module = self._program.symbol_at(item.children[0])
                yield not module or self.is_incomplete(module)
        for base in declaration.bases:
            for part in self._split(self._program.type_at(base), _INTERSECTION):
                yield bool(part["flags"] & _ANY) or any(
                    map(self.is_incomplete, self._symbols(part))
                )

    def _describe(self, type_: Json) -> Shape:
        parts = self._split(type_, _INTERSECTION)
        if not all(part["flags"] & _OBJECT for part in parts):
            return Shape(open=True, incomplete=is_unresolved(type_))
        program, workspace = self._program, self._workspace
        members = program.each("getPropertiesOfType", type=type_["id"])
        symbols = [symbol for part in parts for symbol in self._symbols(part)]
        shape = Shape(members={member["name"]: member for member in members})
        callable_ = bool(self.signatures(type_))
        # An enum has an index, which takes only its numbers.
        is_enum = any(symbol["flags"] & _ENUM for symbol in symbols)
        shape.open = (
            any(map(workspace.is_from_example, (*symbols, *members)))
            or not (members or callable_)
            or (not is_enum and bool(program.each("getIndexInfosOfType", type=type_["id"])))
        )
        owners = map(workspace.definer, [*members, *symbols] if callable_ else members)
        shape.owner = None if shape.open else next(filter(None, owners), None)
        if shape.owner:
            alias = type_.get("aliasSymbol") and program.ask(
                "getAliasSymbolOfType", objectId=type_["id"]
            )
            named = filter(workspace.definer, [alias or {}, *symbols])
            shape.name = next((each["name"] for each in named if each["name"][0].isalpha()), "")
            shape.generic = len(parts) > 1 or "aliasTypeArguments" in type_
            shape.generic |= type_.get("target", type_["id"]) != type_["id"]
        shape.incomplete = any(map(self.is_incomplete, symbols))
        return shape

    def _symbols(self, type_: Json) -> Iterator[Json]:
        """Of a type, and of what it is mapped from, as `Omit<Options, "key">` is."""
        if "symbol" in type_:
            yield self._program.ask("getSymbolOfType", objectId=type_["id"])
        if type_.get("objectFlags", 0) & _MAPPED and type_.get("aliasTypeArguments"):
            first = self._program.each("getAliasTypeArgumentsOfType", objectId=type_["id"])[0]
            for part in self._split(first, _INTERSECTION):
                yield from self._symbols(part)

    def _split(self, type_: Json, flag: int) -> list[Json]:
        if type_["flags"] & flag:
            return self._program.each("getTypesOfType", objectId=type_["id"])
        return [type_]


def is_unresolved(type_: Json) -> bool:
    return type_.get("intrinsicName") in ("error", "unresolved")
