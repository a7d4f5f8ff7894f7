"""Ask whether a type is the library's, and whether all of its members are known."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from c7score.languages.javascript.compiler import Json, Program, file_of
from c7score.languages.javascript.layout import Layout
from c7score.languages.javascript.tree import Kind, Node
from c7score.languages.javascript.workspace import Workspace

_ANY, _UNKNOWN, _OBJECT, _UNION, _INTERSECTION = 1, 2, 1 << 20, 1 << 27, 1 << 28
_PRIMITIVE = ((1 << 17) - 4) | 1 << 18 | 1 << 22 | 1 << 23
_NULLISH, _NUMBER, _VARIABLE = 4 | 8 | 16, 64, 1 << 19
_MAPPED, _INSTANTIATED = 32, 64
_NAMED, _MODULE, _TYPE_PARAMETER = 32 | 64, 512, 1 << 18


class Sort(StrEnum):
    STRING = "a string"
    NUMBER = "a number"
    BOOLEAN = "a boolean"
    ARRAY = "an array"
    OBJECT = "an object"
    FUNCTION = "a function"


_FLAGS = {
    Sort.STRING: 32 | 1 << 10 | 1 << 22 | 1 << 23,
    Sort.NUMBER: 64 | 128 | 1 << 11 | 1 << 12 | 1 << 16,
    Sort.BOOLEAN: 256 | 1 << 13,
}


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
    is_module: bool = False
    parts: set[int] = field(default_factory=set)

    @cached_property
    def places(self) -> set[str]:
        return {at for member in self.members.values() for at in member.get("declarations", ())}


class Shapes:
    def __init__(self, program: Program, workspace: Workspace) -> None:
        self._program, self._workspace = program, workspace
        self._shapes: dict[int, Shape] = {}
        self._incomplete: dict[str, bool] = {}
        self._overloads: dict[int, list[Json]] = {}
        self._ours: dict[int, bool] = {}
        self._bounds: dict[Node, list[Json]] = {}

    def alternatives(self, type_: Json) -> list[Json]:
        """The members of a union, other than strings, numbers, `undefined` and their like."""
        return [each for each in self._split(type_, _UNION) if not each["flags"] & _PRIMITIVE]

    def members(self, type_: Json) -> list[Json]:
        return self._split(type_, _UNION)

    def sorts(self, type_: Json) -> list[Sort]:
        """The literals that may have a type, likeliest first. Where nothing is known, all may."""
        if type_["flags"] & _NULLISH:
            return []
        if found := [sort for sort, flags in _FLAGS.items() if type_["flags"] & flags]:
            return found
        shape = self.of(type_)
        if shape.incomplete or not all(
            e["flags"] & _OBJECT for e in self._split(type_, _INTERSECTION)
        ):
            return [*Sort]
        if self.signatures(type_) or "apply" in shape.members:
            return [Sort.FUNCTION]
        if "length" in shape.members and "concat" in shape.members:
            return [Sort.ARRAY]
        is_list = any(name.startswith(("length", "__@iterator")) for name in shape.members)
        return [Sort.OBJECT, *[Sort.ARRAY, Sort.STRING] * is_list]

    def may_be_function(self, type_: Json) -> bool:
        parts = (p for each in self.members(type_) for p in self._split(each, _INTERSECTION))
        return any(
            is_any(e) or e["flags"] & _VARIABLE or self.sorts(e) == [Sort.FUNCTION] for e in parts
        )

    def promised(self, type_: Json) -> Json | None:
        """What a built-in promise gives."""
        symbol = (
            self._program.ask("getSymbolOfType", objectId=type_["id"]) if "symbol" in type_ else {}
        )
        if symbol.get("name") != "Promise" or self._is_declared_here(symbol):
            return None
        return self._program.each("getTypeArguments", type=type_["id"])[0]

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
        type_ = self._program.type_at(function)
        if type_["id"] not in self._overloads:
            types = [] if is_any(type_) else self.alternatives(type_)
            found = self.signatures(types[0]) if len(types) == 1 else []
            files = (
                file_of(each["declaration"]) if "declaration" in each else "" for each in found
            )
            self._overloads[type_["id"]] = found if all(map(self._workspace.owner, files)) else []
        return self._overloads[type_["id"]]

    def as_declared(self, signature: Json) -> Json:
        """Before type arguments were filled in."""
        while "target" in signature:
            signature = self._program.ask("getTargetOfSignature", objectId=signature["id"])
        return signature

    def returned(self, signature: Json) -> Json:
        found: Json = self._program.ask("getReturnTypeOfSignature", objectId=signature["id"])
        return found

    def is_ours(self, type_: Json) -> bool:
        """Whether the library declares it, or a part of it. This is cheaper than its shape."""
        if type_["id"] not in self._ours:
            parts = (
                p for each in self.alternatives(type_) for p in self._split(each, _INTERSECTION)
            )
            symbols = (symbol for part in parts for symbol in self._symbols(part))
            self._ours[type_["id"]] = any(map(self._is_declared_here, symbols))
        return self._ours[type_["id"]]

    def may_be_empty(self, type_: Json) -> bool:
        return any(is_any(each) or each["flags"] & _NULLISH for each in self._split(type_, _UNION))

    def is_only_bound(self, shape: Shape, call: Node) -> bool:
        """Whether the call left a type parameter at its constraint, and the shape comes from that.

        The compiler does so when nothing says what the type is, as is usual in plain JavaScript.
        """
        if call not in self._bounds:
            self._bounds[call] = list(self._fallbacks(call))
        return any(
            each["id"] in shape.parts or (shape.places and shape.places <= self.of(each).places)
            for each in self._bounds[call]
        )

    def _fallbacks(self, call: Node) -> Iterator[Json]:
        program = self._program
        if not any("typeParameters" in each for each in self.overloads(call.children[0])):
            return
        signature = program.ask("getResolvedSignature", location=call.handle) or {}
        if "target" in signature:
            generic = program.ask("getTargetOfSignature", objectId=signature["id"])
            declared = program.each("getTypeParametersOfSignature", objectId=generic["id"])
            given = program.each("getTypeArgumentsForResolvedSignature", objectId=signature["id"])
            for parameter, argument in zip(declared, given, strict=False):
                bound = program.ask("getConstraintOfTypeParameter", objectId=parameter["id"])
                if bound and bound["id"] == argument["id"]:
                    yield from self.alternatives(argument)

    def as_options(self, type_: Json) -> list[Json]:
        """`T extends Options` lets a result depend on the options, and adds none to them."""
        ask = self._program.ask
        if type_["flags"] & _VARIABLE:
            bound = ask("getConstraintOfTypeParameter", objectId=type_["id"])
            if bound and ask("typeToString", type=bound["id"]).endswith("Options"):
                return self.alternatives(bound)
        return [type_]

    def is_partly_computed(self, type_: Json) -> bool:
        """Whether it is the library's options, joined with some that its type arguments choose."""
        flags = [each["flags"] for each in self._split(type_, _INTERSECTION)]
        kinds = {bool(each & _OBJECT) for each in flags}
        return len(kinds) == 2 and not any(each & _VARIABLE for each in flags)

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
        shape.parts = {part["id"] for part in parts}
        callable_ = bool(self.signatures(type_))
        indexes = program.each("getIndexInfosOfType", type=type_["id"])
        shape.open = (
            any(map(workspace.is_from_example, (*symbols, *members)))
            or any(symbol["flags"] & _TYPE_PARAMETER for symbol in symbols)
            or not (members or callable_)
            or any(not each["keyType"]["flags"] & _NUMBER for each in indexes)
        )
        owners = map(workspace.definer, [*members, *symbols] if callable_ else members)
        # The library may add to a type of someone else's, such as `Window`.
        is_foreign = all(s["flags"] & _NAMED and not self._is_declared_here(s) for s in symbols)
        is_foreign |= any(each["name"] == "globalThis" for each in symbols)
        shape.is_module = not callable_ and any(each["flags"] & _MODULE for each in symbols)
        if not shape.open and not (symbols and is_foreign):
            shape.owner = next(filter(None, owners), None)
        if shape.owner:
            alias = type_.get("aliasSymbol") and program.ask(
                "getAliasSymbolOfType", objectId=type_["id"]
            )
            named = filter(workspace.definer, [alias or {}, *symbols])
            shape.name = next((each["name"] for each in named if each["name"][0].isalpha()), "")
            shape.generic = len(parts) > 1 or is_generic(type_)
        shape.incomplete = any(map(self.is_incomplete, symbols))
        return shape

    def _is_declared_here(self, symbol: Json) -> bool:
        return any(self._workspace.owner(file_of(at)) for at in symbol.get("declarations", ())[:1])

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


def is_generic(type_: Json) -> bool:
    is_filled_in = type_.get("objectFlags", 0) & _INSTANTIATED or "aliasTypeArguments" in type_
    return bool(is_filled_in or type_.get("target", type_["id"]) != type_["id"])


def is_any(type_: Json) -> bool:
    return bool(type_["flags"] & (_ANY | _UNKNOWN))


def is_unresolved(type_: Json) -> bool:
    return type_.get("intrinsicName") in ("error", "unresolved")
