"""Fumadocs: `<include>file#part</include>`, and `::include[file#part]` in plain Markdown."""

import re
from collections.abc import Iterable, Iterator

from c7score.readers.includes import relative
from c7score.readers.markdown.dialects.base import Dialect, Page
from c7score.readers.markdown.dialects.filling import code_file
from c7score.readers.markdown.dialects.jsx import Element
from c7score.readers.markdown.dialects.mdx_imports import PAGE_SUFFIXES, PARTIAL
from c7score.readers.parts import Part

_DIRECTIVE = re.compile(r"::include\[([^]\n]++)\](.*+)")
_LANGUAGE = re.compile(r"""\blang=["']?([\w+#-]++)""")
_FENCE = re.compile(r"`{3,}+(?=[^`]*+$)|~{3,}+")
_HEADING = re.compile(r"(#{1,6}) ++(.*+)")
_OWN_ID = re.compile(r"\[#([\w-]++)\]$")
_SECTION = re.compile(r"""<section\b(?:[^<>]*?\bid=["']([^"']*+))?|:{3,}+\w++(?:\{#([\w-]++))?""")
_SECTION_END = re.compile(r"</section>|^:{3,}+$")


def read_include(element: Element, line: int, page: Page) -> Iterable[Part] | None:
    children = element.children or []
    if element.name != "include" or len(children) != 1 or not children[0].text.strip():
        return None
    written = children[0].text.strip()
    if "cwd" in element.attributes:
        written = f"/{written}"  # From the project's root, which is a folder above the page.
    return _include(written, element.word("lang"), element.word("meta"), line, page)


def _read_directive(text: str, line: int, page: Page) -> Iterator[Part]:
    if found := _DIRECTIVE.match(text):
        language = _LANGUAGE.search(found[2])
        yield from _include(found[1], language[1] if language else "", "", line, page)


def _include(written: str, language: str, meta: str, line: int, page: Page) -> Iterator[Part]:
    target, _, name = written.strip().partition("#")
    where = relative(target)
    if language or not target.endswith(PAGE_SUFFIXES):
        yield from code_file((target, {"region": name, **where}), line, page, language, meta)
    elif not name:
        yield from page.include(target, {**PARTIAL, **where}, line)
    elif whole := page.includes.code(target, where, line):
        if lines := _section(whole.text, name) or _under_heading(whole.text, name):
            # The rest of the file is not in this page, so the file stays a page too.
            yield from page.include(target, {**PARTIAL, "shared": "yes", "lines": lines}, line)
        else:
            message = f"{target[:200]!r} has no section or heading {name[:200]!r} to include."
            page.includes.warn(line, message)


def _outside_fences(text: str) -> Iterator[tuple[int, str]]:
    mark = ""
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if mark:
            mark = "" if line.startswith(mark) and not line.strip(mark[0]) else mark
        elif fence := _FENCE.match(line):
            mark = fence[0]
        else:
            yield number, line


def _section(text: str, name: str) -> str | None:
    """The lines of `<section id="name">` or `:::section{#name}`."""
    first = depth = 0
    for number, line in _outside_fences(text):
        if (opening := _SECTION.match(line)) and (first or name in opening.groups()):
            first, depth = first or number, depth + 1
        if first and _SECTION_END.search(line) and not (depth := depth - 1):
            return f"{first}-{number}"
    return f"{first}-" if first else None


def _under_heading(text: str, name: str) -> str | None:
    first = level = 0
    for number, line in _outside_fences(text):
        if heading := _HEADING.match(line):
            if first and len(heading[1]) <= level:
                return f"{first}-{number - 1}"
            if not first and _anchor(heading[2]) == name:
                first, level = number, len(heading[1])
    return f"{first}-" if first else None


def _anchor(title: str) -> str:
    own = _OWN_ID.search(title)
    return own[1] if own else re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")


DIALECT = Dialect(r"::include\[[^]\n]++\]", read=_read_directive)
