"""A JavaScript or TypeScript file as a page: the `@example` tags of what it exports."""

import posixpath
import re
from collections.abc import Iterator
from textwrap import dedent

from c7score.readers.docstrings.pages import SCRIPT_SUFFIXES
from c7score.readers.formats import PageFormat
from c7score.readers.includes import Includes
from c7score.readers.markdown.reader import Markdown
from c7score.readers.parts import Documented, Heading, Part, Text, code

_COMMENT = re.compile(r"^[ \t]*+/\*\*(.*?)(?:\*/|\Z)", re.MULTILINE | re.DOTALL)
_MARGIN = re.compile(r"^[ \t]*+\* ?", re.MULTILINE)
_TAG = re.compile(r" *+@([a-z]\w*+)(?: ++|$)")
_FENCE = re.compile(r"^ *+(?:```|~~~)", re.MULTILINE)
_TITLE = re.compile(r"<caption>(.*)</caption> *|(\w[^(){};=]*+)")
_HIDING = {"internal", "private", "ignore", "hidden"}
_MODIFIERS = (
    "export|default|declare|abstract|async|function|class|interface|type|enum|namespace|module|"
    "const|let|var|public|protected|private|static|readonly|override|get|set"
)
_DECLARATION = re.compile(
    rf"(?:\s*+(?://|@\w).*+)*+\s*+(?P<modifiers>(?:(?:{_MODIFIERS})[ *]++(?=[\w$#]))*+)"
    r"(?P<name>[\w$#.]*+)"
)
_PROPERTY = re.compile(r"\??:(?!.*=>)")
_AT_THE_MARGIN = re.compile(r"^[A-Za-z_$]", re.MULTILINE)
_EXPORTS = re.compile(r"\b(?:export (?:type |default |= )?|exports[\w.]*+ = )(\{[^{}]*+|[\w$]++)")


def read_script(text: str, path: str, includes: Includes) -> Iterator[Part]:
    stem, suffix = posixpath.splitext(posixpath.basename(includes.path))
    yield Heading(0, stem, 1)
    exported = {"exports", "module", *re.findall(r"[\w$]+", " ".join(_EXPORTS.findall(text)))}
    line, read, outer = 1, 0, 0
    for comment in _COMMENT.finditer(text):
        line += text.count("\n", read, comment.start())
        margins = _AT_THE_MARGIN.finditer(text, read, comment.start())
        read, outer = comment.start(), max((each.start() for each in margins), default=outer)
        own = _DECLARATION.match(text, comment.end())
        tags = _tags(dedent(_MARGIN.sub("", comment[1])), line) if "@example" in comment[1] else []
        names = {name for name, _, _ in tags}
        # An indented comment is on a member of the last declaration at the margin.
        is_member = comment[0][0] != "/"
        top = _DECLARATION.match(text, outer) if is_member else own
        if not (own and top):
            continue
        is_public = "export" in top["modifiers"] or top["name"].partition(".")[0] in exported
        if "example" in names and not names & _HIDING and is_public and not _is_private(own):
            title = f"{top['name']}.{own['name']}" if is_member else own["name"]
            is_property = is_member and _PROPERTY.match(text, own.end())
            parts = tuple(
                _parts(tags, suffix[1:].lower(), includes, own["name"] if is_property else "")
            )
            yield Documented(title or stem, "", line, comment[0], parts)


FORMAT = PageFormat("JSDoc", (), read_script, code_suffixes=SCRIPT_SUFFIXES)


def _is_private(declaration: re.Match[str]) -> bool:
    name = declaration["name"].rpartition(".")[2]
    return "private" in declaration["modifiers"] or name.startswith(("_", "#"))


def _tags(comment: str, first: int) -> list[tuple[str, int, list[str]]]:
    """The name, first line and text of each. The description comes first, and has no name."""
    tags: list[tuple[str, int, list[str]]] = [("", first, [])]
    is_fenced = False
    for number, line in enumerate(comment.split("\n"), first):
        tag = None if is_fenced else _TAG.match(line)
        tags += [(tag[1], number, [])] if tag else []
        tags[-1][2].append(line[tag.end() :] if tag else line)
        is_fenced ^= bool(_FENCE.match(tags[-1][2][-1]))
    return tags


def _parts(
    tags: list[tuple[str, int, list[str]]], language: str, includes: Includes, key: str
) -> Iterator[Part]:
    """A property's bare example that is no use of its `key` is a value, such as `rgb(0 0 0)`."""
    for name, line, lines in tags:
        text = "\n".join(lines)
        if not name or (name == "example" and _FENCE.search(text)):
            for part in Markdown().parts(text, line, includes):
                yield Text(part.title, part.line) if isinstance(part, Heading) else part
        elif name == "example":
            if title := _TITLE.fullmatch(lines[0]):
                yield Text(title[1] or title[2] or "", line)
                text = text.removeprefix(lines[0])
            if key and not re.search(
                rf"\b{re.escape(key)}\b(?: ?[:=(.]|\W*+$)|\bimport ", text, re.M
            ):
                yield Text(text.strip(), line)
            elif text.strip():
                yield code(language, dedent(text), line)
