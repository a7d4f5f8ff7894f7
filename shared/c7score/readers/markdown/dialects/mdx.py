"""Find the components of an MDX page that stand for code or for another file."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from c7score.readers.markdown.dialects.base import Ahead, Dialect, Page
from c7score.readers.markdown.dialects.jsx import BrokenTagError, Element, Scanner
from c7score.readers.markdown.dialects.mdx_components import CODE_BLOCK, read_component
from c7score.readers.markdown.dialects.mdx_imports import Names, partials_in
from c7score.readers.parts import Part, Text, labelled

_PROPS = r"(?:[^<>\n]|\n(?![ \t]*+\n))"
_CODE = re.compile(
    rf"<(?:{CODE_BLOCK}(?!\.)|include[\s>]|Code(?=\s|$)"
    rf"|[A-Z][\w.]*+\s(?:{_PROPS}*?\bcode=\{{\s*+`|{_PROPS}*+(?<!/)>\s*+\{{\s*+`))"
)
# Any of these may be a partial or a wrapper. Only the page's imports tell.
_MAYBE_IMPORTED = re.compile(
    rf"<([A-Z][\w.]*+)(?:\s{_PROPS}*+(?<=/)>|/>"
    rf"|(?:\s{_PROPS}*+)?>\s*+(?:\{{\s*+(?:[\w$]++|require\([^()<]*+\))[^<>{{}}]*+\}}\s*+)?</\1>)"
)
_LAYOUT = re.compile(r"</?[A-Za-z][\w.-]*+(?:[ \t][^<>\n]*+)?/?>")
_SPACE = re.compile(r"[ \t]*+")
_LABEL = re.compile(r"""<\w{0,20}Tab.*?\b(?:label|title)=["']([^"']*+)""")
_SUSPECT = re.compile(r"Code(?![a-z])|Snippet|Include|Partial|Markdown|Example|Source|Sandpack")
_CODE_NAMES = frozenset({"Code", "include", "ComponentPreview", "ComponentSource"})
_SOURCES = frozenset({"file", "files", "filePath", "src", "path", "source"})
_WORD = re.compile(r"[\w$]++")
_CHILDREN = frozenset({"children", "props.children"})
_MAX_RESCANNED = 300
_NOT_CLOSED = "a component here is not closed, or mixes code with tags, so its code was not read."


class _Found(NamedTuple):
    element: Element
    start: int
    is_code: bool
    label: str


def _scan(text: str, at: int, end: int) -> tuple[list[_Found], int]:
    """The components among the tags that start a line, and where those tags end."""
    found: list[_Found] = []
    label = ""
    while True:
        if _CODE.match(text, at, end):
            found.append(_Found(Scanner(text, at, end).element(), at, True, label))
            at = found[-1].element.end
        elif maybe := _MAYBE_IMPORTED.match(text, at, end):
            try:
                found.append(_Found(Scanner(text, at, maybe.end()).element(), at, False, label))
            except BrokenTagError:
                return found, at
            at = maybe.end()
        elif layout := _LAYOUT.match(text, at, end):
            tab = _LABEL.match(layout[0])
            at, label = layout.end(), tab[1] if tab else label
        else:
            return found, at
        at = space.end() if (space := _SPACE.match(text, at, end)) else at


def _claim(ahead: Ahead) -> int | None:
    try:
        found, at = _scan(ahead.text, ahead.start, ahead.end)
    except BrokenTagError as error:
        # Claim the rest of the page, or each of many unclosed tags would scan all of it.
        return ahead.end if error.position - ahead.start > _MAX_RESCANNED else None
    is_alone = at >= ahead.end or ahead.text[at] == "\n"
    if not found or not (is_alone or any(each.is_code for each in found)):
        return None
    return at


def _read(text: str, line: int, page: Page) -> Iterator[Part]:
    try:
        found, at = _scan(text, 0, len(text))
    except BrokenTagError:
        page.includes.warn(line, _NOT_CLOSED)
        yield from page.parts(text.partition("\n")[2], line + 1)
        return
    done = 0
    for each in found:
        yield from partials_in(text[done : each.start], line, page)
        line += text.count("\n", done, each.start)
        yield from labelled(_parts(each.element, line, page), each.label)
        done = each.element.end
        line += text.count("\n", each.start, done)
    yield from partials_in(text[done:at], line, page)
    if text[at:].strip():
        yield from page.parts(text[at:], line + text.count("\n", done, at))


def _claim_broken(ahead: Ahead) -> int | None:
    """Only the first line, so that what follows is read as if the tag were not there."""
    try:
        _scan(ahead.text, ahead.start, ahead.end)
    except BrokenTagError:
        return ahead.start
    return None


def _read_broken(text: str, line: int, page: Page) -> list[Part]:
    page.includes.warn(line, _NOT_CLOSED)
    return []


def _parts(element: Element, line: int, page: Page) -> Iterator[Part]:
    if (parts := read_component(element, line, page)) is not None:
        yield from parts
    elif _looks_like_code(element, page):
        message = f"<{element.name[:60]}> looks like code or an include, and was not understood."
        page.includes.warn(line, message)
        page.state(Names).used.update(_names_in(element))
    else:
        for child in element.children or ():
            if text := child.text.strip():
                yield Text(f"{{{text}}}" if child.is_expression else text, line)


def _looks_like_code(element: Element, page: Page) -> bool:
    if element.children is None and not _SOURCES & element.attributes.keys():
        return False  # It wraps fences or other tags, which are read in their turn.
    if any(each.is_expression and each.text in _CHILDREN for each in element.children or ()):
        return False  # The page defines a wrapper here, and shows no code.
    if element.name in _CODE_NAMES or re.match(CODE_BLOCK, element.name):
        return True
    code = element.attributes.get("code")
    if code and code.is_expression and not code.text.isdecimal():
        return True
    files = page.state(Names).files
    if any(name in files and not files[name].endswith(".svg") for name in _names_in(element)):
        return True
    return bool(_SUSPECT.search(element.name) and _SOURCES & element.attributes.keys())


def _names_in(element: Element) -> Iterator[str]:
    for value in [*element.attributes.values(), *(element.children or ())]:
        yield from _WORD.findall(value.text) if value.is_expression else ()


DIALECT = Dialect(r"</?[A-Za-z]", _claim, _read)
BROKEN = Dialect(DIALECT.opening, _claim_broken, _read_broken)
