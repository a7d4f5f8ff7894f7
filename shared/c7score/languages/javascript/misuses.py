"""Keep the compiler's complaints about names, where the library defines the thing misused."""

import re
from collections.abc import Iterator

from c7score.languages.javascript import names
from c7score.languages.javascript.additions import has_plugin, is_added, is_tested, names_a_plugin
from c7score.languages.javascript.calls import CALLS
from c7score.languages.javascript.compiler import Json
from c7score.languages.javascript.fragments import ELIDED
from c7score.languages.javascript.review import INCOMPLETE, Review, label_of, nearest
from c7score.languages.javascript.scopes import meant_member
from c7score.languages.javascript.shapes import Shape
from c7score.languages.javascript.tree import Kind, Node
from c7score.snippets.violations import Violation

# The compiler's error codes.
_NO_EXPORT = {2305, 2459, 2460, 2614, 2724}
_NO_DEFAULT = {1192, 2613}
_NO_MEMBER = {2339, 2551, 2576, 2694, 2724}


def misused_names(review: Review, diagnostics: list[Json]) -> Iterator[Violation]:
    yield from _modules(review)
    for each in diagnostics:
        code, word = each["code"], review.words.get(each["end"])
        if word and code in _NO_EXPORT | _NO_DEFAULT | _NO_MEMBER:
            review.spared.add(review.use(word))
        if each.get("reportsDeprecated"):
            yield from _deprecated(review, each, word)
        elif word and word.parent.kind in (Kind.IMPORT_SPECIFIER, Kind.EXPORT_SPECIFIER):
            yield from _export(review, word, word.text) if code in _NO_EXPORT else ()
        elif word and code in _NO_DEFAULT:
            yield from _export(review, word, "default")
        elif word and code in _NO_MEMBER:
            yield from _member(review, word)


def _modules(review: Review) -> Iterator[Violation]:
    for node in filter(names.is_module_name, review.nodes):
        layout, typed = review.workspace.provider(node.text), review.exports.typed
        if layout and node.text not in typed and layout.lacks(node.text):
            message = f"{layout.name} has no module `{node.text}`"
            paths = (each[len(layout.name) :] for each in typed if layout.has(each))
            near = nearest(node.text[len(layout.name) :], paths)
            yield review.at(node, "unknown-import", message, near and layout.name + near)
        elif not layout and (renamed := review.workspace.former_provider(node.text)):
            message = f"there is no module `{node.text}`"
            yield review.at(node, "unknown-import", message, renamed.name)
        elif not layout and (meant := meant_member(review.workspace, node.text)):
            message = f"the project has no package `{node.text}`, and none is installed"
            found = review.at(node, "unknown-import", message, meant, sign=True)
            remedy = "Correct the name, or install the package if it is published elsewhere."
            yield found._replace(is_inferred=True, remedy=remedy)


def _export(review: Review, word: Node, name: str) -> Iterator[Violation]:
    statements = (each for each in word.ancestors() if each.kind in (Kind.IMPORT, Kind.EXPORT))
    module = next(statements, word).child(Kind.STRING)
    if name == ELIDED or not module or not (layout := review.workspace.provider(module.text)):
        return
    if review.shapes.is_incomplete(review.program.symbol_at(module)):
        review.verdict.reason = INCOMPLETE
    elif not (layout.may_have_default() if name == "default" else layout.may_have(name)):
        what = "default export" if name == "default" else f"export `{name}`"
        near = nearest(word.text, review.exports.typed.get(module.text, ()))
        yield review.at(word, "unknown-import", f"`{module.text}` has no {what}", near)


def _member(review: Review, word: Node) -> Iterator[Violation]:
    name, parent = word.text, word.parent
    outer = next(each for each in word.ancestors() if each.kind != Kind.QUALIFIED_NAME)
    if parent.kind == Kind.QUALIFIED_NAME and outer.kind != Kind.TYPE_QUERY:
        yield from _type_name(review, word)
        return
    if parent.kind == Kind.BINDING:
        receiver, module = parent.parent, names.required(parent.parent.parent.children[-1])
    elif names.is_attribute(word) and not is_tested(review, name):
        receiver, module = parent.children[0], names.required(parent.children[0])
    else:
        return
    shape = review.shapes.receiver(review.program.type_at(receiver))
    if name == ELIDED or not shape.owner or not review.lacks(shape, name):
        return
    # `require` may return the default export itself.
    if default := shape.members.get("default"):
        inner = review.shapes.of(review.program.ask("getTypeOfSymbol", symbol=default["reference"]))
        if inner.open or name in inner.members:
            return
    near = nearest(name, shape.members)
    if module:
        yield review.at(word, "unknown-import", f"`{module}` has no export `{name}`", near)
    # What a generic type has depends on type arguments, which examples often leave out.
    elif (shape.generic and shape.owner.declares(name)) or review.is_only_bound(shape):
        return
    elif (
        is_added(review, name)
        or names_a_plugin(review, name, near)
        or (not (near or shape.is_module) and has_plugin(review, receiver))
    ):
        review.verdict.reason = f"`{name}` may be added at run time"
    else:
        yield _missing_member(review, word, receiver, shape)


def _missing_member(review: Review, word: Node, receiver: Node, shape: Shape) -> Violation:
    name, parent = word.text, word.parent
    message = f"`{shape.name or label_of(receiver)}` has no attribute `{name}`"
    # An intersection is often put together from the arguments of one example.
    sign = not review.is_heard_of(name) and len(shape.parts) == 1
    found = review.at(word, "unknown-attribute", message, nearest(name, shape.members), sign=sign)
    # Plain JavaScript may read what the types leave out, and gets `undefined` at worst.
    is_read = parent.kind == Kind.BINDING or parent.parent.kind not in CALLS
    if is_read and review.is_plain and review.is_heard_of(name):
        found = found._replace(is_inferred=True)
    return _unless_elsewhere(review, word, found) if shape.is_module else found


def _unless_elsewhere(review: Review, word: Node, found: Violation) -> Violation:
    """A block that leaves out its import may mean another of the library's entry points."""
    is_exported = any(word.text in each for each in review.exports.typed.values())
    is_unsure = is_exported and word.parent.children[0].text in review.unit.lent_imports
    return found._replace(is_inferred=True, has_second_sign=False) if is_unsure else found


def _type_name(review: Review, word: Node) -> Iterator[Violation]:
    left = word.parent.children[0]
    symbol = review.program.resolve(review.program.symbol_at(left))
    layout = review.workspace.definer(symbol)
    if layout and not review.shapes.is_incomplete(symbol):
        found = [
            each["name"]
            for each in review.program.each("getExportsOfModule", symbol=symbol["reference"])
        ]
        if found and word.text not in {*found, *review.unit.page.declared}:
            message = f"`{label_of(left)}` has no member `{word.text}`"
            near, sign = nearest(word.text, found), not layout.declares(word.text)
            found_here = review.at(word, "unknown-attribute", message, near, sign=sign)
            yield _unless_elsewhere(review, word, found_here)


def _deprecated(review: Review, diagnostic: Json, word: Node | None) -> Iterator[Violation]:
    tag: Json = next(iter(diagnostic.get("relatedInformation", ())), {})
    if word and review.workspace.owner(tag.get("fileName", "")):
        lines = " ".join(line["text"].strip(" \t\r\n*/") for line in tag.get("sourceLines", ()))
        advice = re.sub(r"\{@link(?:code)? ([^}]*)\}", r"\1", lines.partition("@deprecated")[2])
        advice = re.split(r"\*/| @|(?<=\w)\. ", advice)[0].strip(" .-:").replace("`", "")[:120]
        what = (
            f"this call of `{word.text}`" if "signature" in diagnostic["text"] else f"`{word.text}`"
        )
        if word.parent.kind != Kind.IMPORT_SPECIFIER:
            message = f"{what} is deprecated" + (f": {advice}" if advice else "")
            yield review.at(word, "deprecated-api", message)
