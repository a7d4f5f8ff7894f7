"""Keep those of the compiler's complaints that are about something the library defines."""

import difflib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from c7score.packages.javascript import names
from c7score.packages.javascript.compiler import Json, Program, file_of
from c7score.packages.javascript.exports import Exports
from c7score.packages.javascript.fragments import ELIDED
from c7score.packages.javascript.pages import Unit
from c7score.packages.javascript.shapes import Shape, Shapes, is_unresolved
from c7score.packages.javascript.tree import Kind, Node
from c7score.packages.javascript.workspace import Workspace
from c7score.packages.model import Misuse

# The compiler's error codes.
_NO_EXPORT = {2305, 2459, 2460, 2614, 2724}
_NO_DEFAULT = {1192, 2613}
_NO_MEMBER = {2339, 2551, 2576, 2694, 2724}
_WRONG_COUNT = {2554, 2555}
_WRONG_ARGUMENT = {2322, 2345, 2353, 2559, 2561, 2739, 2740, 2741, 2769}

_CALLS = (Kind.CALL, Kind.NEW, Kind.JSX_OPENING, Kind.JSX_SELF_CLOSING)
_KEYED = (Kind.PROPERTY, Kind.SHORTHAND, Kind.METHOD, Kind.JSX_ATTRIBUTE)
_ANY_COMPONENT_TAKES = re.compile(r"key|ref|children|css|sx|.*-.*")
_MAY_BE_LEFT_OUT = re.compile(r"(?::|\|) *(?:any|unknown|undefined|void)(?: *\|.*)?$")
_MAX_DEPTH = 20


@dataclass
class Context:
    program: Program
    workspace: Workspace
    exports: Exports
    shapes: Shapes


class Review:
    """Of one unit."""

    def __init__(self, context: Context, unit: Unit) -> None:
        self._program, self._workspace = context.program, context.workspace
        self._exports, self._shapes, self._unit = context.exports, context.shapes, unit
        tree = self._program.tree(unit.file)
        self.nodes = [node for node in tree.values() if node.end <= len(unit.code)]
        self._words = {node.end: node for node in self.nodes if node.text}
        self.incomplete = False
        """A missing dependency kept it from a verdict."""

    def misuses(self, diagnostics: list[Json]) -> Iterator[Misuse]:
        yield from self._modules()
        for each in diagnostics:
            code, word = each["code"], self._words.get(each["end"])
            if code in _WRONG_COUNT:
                yield from self._count(each)
            elif each.get("reportsDeprecated"):
                yield from self._deprecated(each, word)
            elif word and word.parent.kind in (Kind.IMPORT_SPECIFIER, Kind.EXPORT_SPECIFIER):
                yield from self._export(word, word.text) if code in _NO_EXPORT else ()
            elif word and code in _NO_DEFAULT:
                yield from self._export(word, "default")
            elif word and code in _NO_MEMBER:
                yield from self._member(word)
        places = [each["pos"] for each in diagnostics if each["code"] in _WRONG_ARGUMENT]
        for call in self.nodes if places else ():
            if call.kind in _CALLS and any(call.start <= at < call.end for at in places):
                yield from self._arguments(call)

    def reaches_missing_types(self) -> bool:
        """Whether it uses a member of something that the library gets from a missing package."""
        for node in self.nodes:
            if node.kind in (Kind.CALL, Kind.ACCESS) and node.parent.kind in (
                Kind.VARIABLE,
                Kind.ACCESS,
            ):
                source = node.children[0] if node.kind == Kind.CALL else node
                if is_unresolved(self._program.type_at(node)) and self._is_ours(source):
                    return True
        return False

    def _is_ours(self, node: Node) -> bool:
        if node.kind == Kind.ACCESS:
            return bool(self._workspace.definer(self._program.symbol_at(node)))
        return bool(self._signatures(node))

    def _modules(self) -> Iterator[Misuse]:
        for node in filter(names.is_module_name, self.nodes):
            layout, typed = self._workspace.provider(node.text), self._exports.typed
            if layout and node.text not in typed and layout.lacks(node.text):
                message = f"{layout.name} has no module `{node.text}`"
                paths = (each[len(layout.name) :] for each in typed if layout.has(each))
                near = _nearest(node.text[len(layout.name) :], paths)
                yield self._at(node.end, "unknown-import", message, near and layout.name + near)

    def _export(self, word: Node, name: str) -> Iterator[Misuse]:
        statements = (each for each in word.ancestors() if each.kind in (Kind.IMPORT, Kind.EXPORT))
        module = next(statements, word).child(Kind.STRING)
        if not module or not (layout := self._workspace.provider(module.text)):
            return
        if self._shapes.is_incomplete(self._program.symbol_at(module)):
            self.incomplete = True
        elif not (layout.may_have_default() if name == "default" else layout.may_have(name)):
            what = "default export" if name == "default" else f"export `{name}`"
            near = _nearest(word.text, self._exports.typed.get(module.text, ()))
            yield self._at(word.end, "unknown-import", f"`{module.text}` has no {what}", near)

    def _member(self, word: Node) -> Iterator[Misuse]:
        name, parent, page = word.text, word.parent, self._unit.page
        if parent.kind == Kind.QUALIFIED_NAME:
            yield from self._type_name(word)
            return
        if parent.kind == Kind.BINDING:
            receiver, module = parent.parent, names.required(parent.parent.parent.children[-1])
        elif names.is_attribute(word) and parent.parent.kind not in (Kind.TYPEOF, Kind.IF):
            receiver, module = parent.children[0], names.required(parent.children[0])
        else:
            return
        shape = self._shapes.receiver(self._program.type_at(receiver))
        if name == ELIDED or not shape.owner or not self._lacks(shape, name):
            return
        # `require` may return the default export itself.
        if default := shape.members.get("default"):
            inner = self._shapes.of(
                self._program.ask("getTypeOfSymbol", symbol=default["reference"])
            )
            if inner.open or name in inner.members:
                return
        near = _nearest(name, shape.members)
        if module:
            yield self._at(word.end, "unknown-import", f"`{module}` has no export `{name}`", near)
        # What a generic type has depends on type arguments, which examples often leave out.
        elif not (
            name in page.invented
            or (page.has_plugins and not near)
            or (shape.generic and shape.owner.declares(name))
        ):
            message = f"`{shape.name or _label(receiver)}` has no attribute `{name}`"
            yield self._at(word.end, "unknown-attribute", message, near)

    def _type_name(self, word: Node) -> Iterator[Misuse]:
        left = word.parent.children[0]
        symbol = self._program.resolve(self._program.symbol_at(left))
        layout = self._workspace.definer(symbol)
        if layout and not self._shapes.is_incomplete(symbol):
            found = [
                each["name"]
                for each in self._program.each("getExportsOfModule", symbol=symbol["reference"])
            ]
            if found and word.text not in found:
                message = f"`{_label(left)}` has no member `{word.text}`"
                yield self._at(word.end, "unknown-attribute", message, _nearest(word.text, found))

    def _lacks(self, shape: Shape, name: str) -> bool:
        if name in shape.members or (shape.owner and shape.owner.may_have(name)):
            return False
        self.incomplete |= shape.incomplete
        return not shape.incomplete

    def _signatures(self, function: Node) -> list[Json]:
        """Every overload, if all are the library's."""
        types = self._shapes.alternatives(self._program.type_at(function))
        found = self._shapes.signatures(types[0]) if len(types) == 1 else []
        files = (file_of(each["declaration"]) if "declaration" in each else "" for each in found)
        return found if all(map(self._workspace.owner, files)) else []

    def _arguments(self, call: Node) -> Iterator[Misuse]:
        attributes = call.child(Kind.JSX_ATTRIBUTES)
        arguments = [attributes] if attributes else call.items
        literals = [
            (index, each)
            for index, each in enumerate(arguments)
            if each.kind in (Kind.OBJECT, Kind.ARRAY, Kind.JSX_ATTRIBUTES)
        ]
        signatures = self._signatures(call.children[0]) if literals else []
        for index, literal in literals:
            types = [
                self._program.ask("getParameterType", signature=each["id"], index=index)
                for each in signatures
                if index < len(each.get("parameters", ())) or each.get("flags", 0) & 1
            ]
            yield from self._keys(literal, types, _label(call.children[0]))

    def _keys(
        self, literal: Node, expected: list[Json], function: str, path: tuple[str, ...] = ()
    ) -> Iterator[Misuse]:
        """The compiler names only the first unknown key, and only for one overload."""
        types = [each for type_ in expected for each in self._shapes.alternatives(type_)]
        if (
            not types
            or len(path) > _MAX_DEPTH
            or literal.kind not in (Kind.OBJECT, Kind.ARRAY, Kind.JSX_ATTRIBUTES)
        ):
            return
        elements = [self._shapes.element(each) for each in types]
        if literal.kind == Kind.ARRAY:
            for item in literal.items:
                yield from self._keys(item, list(filter(None, elements)), function, path)
            return
        shapes = [
            self._shapes.of(each) for each, held in zip(types, elements, strict=True) if not held
        ]
        if any(shape.open for shape in shapes) or not any(shape.owner for shape in shapes):
            return
        is_jsx = literal.kind == Kind.JSX_ATTRIBUTES
        for item in (item for item in literal.items if item.kind in _KEYED):
            key = item.children[0]
            if key.text in ("", ELIDED) or (is_jsx and _ANY_COMPONENT_TAKES.fullmatch(key.text)):
                continue
            if all(self._lacks(shape, key.text) for shape in shapes):
                what = f"{'prop' if is_jsx else 'option'} `{'.'.join((*path, key.text))}`"
                near = _nearest(key.text, (name for shape in shapes for name in shape.members))
                yield self._at(key.end, "unknown-argument", f"`{function}` has no {what}", near)
            elif item.children[-1].kind in (Kind.OBJECT, Kind.ARRAY):
                members = [shape.members[key.text] for shape in shapes if key.text in shape.members]
                inner = [
                    self._program.ask("getTypeOfSymbol", symbol=each["reference"])
                    for each in members
                ]
                yield from self._keys(item.children[-1], inner, function, (*path, key.text))

    def _count(self, diagnostic: Json) -> Iterator[Misuse]:
        calls = [
            node
            for node in self.nodes
            if node.kind in (Kind.CALL, Kind.NEW)
            and node.start <= diagnostic["pos"]
            and diagnostic["end"] <= node.end
        ]
        absent = next(iter(diagnostic.get("relatedInformation", ())), None)
        if not absent:
            calls = [
                call for call in calls if call.items and call.items[-1].end == diagnostic["end"]
            ]
        if not calls or not (signatures := self._signatures(calls[-1].children[0])):
            return
        call, function = calls[-1], calls[-1].children[0]
        label = _label(function)
        gaps = self._unit.code[function.end : call.end]
        for item in call.items:
            gaps = gaps.replace(self._unit.code[item.start : item.end], "", 1)
        is_sketch = "/" in gaps or any(item.text == ELIDED for item in call.items)
        if is_sketch or label.partition(".")[0] in self._unit.guessed:
            return
        if absent:
            line = absent["sourceLines"][0]["text"].rstrip()
            parameter = line[absent["startPosition"]["character"] :][
                : absent["end"] - absent["pos"]
            ]
            if not _MAY_BE_LEFT_OUT.search(parameter):
                name = re.match(r"[\w$]+", parameter)
                what = f"the argument `{name[0]}`" if name else "another argument"
                yield self._at(function.end, "missing-argument", f"`{label}` needs {what}")
        elif self._takes_no_more(function, signatures):
            most = max(len(each.get("parameters", ())) for each in signatures)
            message = f"`{label}` takes at most {most} argument{'s' * (most != 1)}"
            yield self._at(diagnostic["pos"], "unknown-argument", message)

    def _takes_no_more(self, function: Node, signatures: list[Json]) -> bool:
        """Not known of a callback's parameter, whose type depends on code that may be left out."""
        layout = self._workspace.owner(file_of(signatures[0]["declaration"]))
        declarations = self._program.declarations(self._program.symbol_at(function))
        is_parameter = any(node.kind in (Kind.PARAMETER, Kind.BINDING) for node in declarations)
        return bool(layout and not layout.by_hand and not is_parameter)

    def _deprecated(self, diagnostic: Json, word: Node | None) -> Iterator[Misuse]:
        tag = next(iter(diagnostic.get("relatedInformation", ())), {})
        if word and self._workspace.owner(tag.get("fileName", "")):
            lines = " ".join(line["text"].strip(" \t\r\n*/") for line in tag.get("sourceLines", ()))
            advice = re.sub(r"\{@link(?:code)? ([^}]*)\}", r"\1", lines.partition("@deprecated")[2])
            advice = re.split(r"\*/| @|(?<=\w)\. ", advice)[0].strip(" .-:")[:120]
            what = (
                f"this way to call `{word.text}`"
                if "signature" in diagnostic["text"]
                else f"`{word.text}`"
            )
            if word.parent.kind != Kind.IMPORT_SPECIFIER:
                message = f"{what} is deprecated" + (f": {advice}" if advice else "")
                yield self._at(word.end, "deprecated-api", message)

    def _at(self, position: int, rule: str, message: str, suggestion: str = "") -> Misuse:
        line = self._unit.code.count("\n", 0, position) + 1
        return Misuse(self._unit.fragment.example, line, rule, message, suggestion)


def _label(node: Node) -> str:
    if node.kind in (Kind.ACCESS, Kind.QUALIFIED_NAME) and node.children[0].text:
        return f"{node.children[0].text}.{node.children[-1].text}"
    while node.kind == Kind.CALL and not names.required(node):
        node = node.children[0]
    last = node.children[-1].text if node.kind == Kind.ACCESS else ""
    return node.text or names.required(node) or last or "this value"


def _nearest(name: str, candidates: Iterable[str]) -> str:
    known = {each.lower(): each for each in candidates if not each.startswith("_")}
    found = difflib.get_close_matches(name.lower(), known, 1, 0.7)
    return known[found[0]] if found else ""
