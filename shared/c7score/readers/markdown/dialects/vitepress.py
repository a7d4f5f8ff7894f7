"""VitePress: `<<< @/file.js#region{2 ts} [title]` and `<!--@include: ./part.md{3,}-->`."""

import re
from collections.abc import Iterator

from c7score.code.tags import MARKDOWN
from c7score.readers.includes import relative
from c7score.readers.markdown.dialects.base import Dialect, Fence, Page
from c7score.readers.markdown.dialects.filling import Target, any_file, code_file, expand, filled
from c7score.readers.parts import Part

_SNIPPET = re.compile(r"<<< *+([^#{[]++)(?:#([\w.-]++))? *+(?:\{([^}]*+)\})? *+(?:\[(.*)\])?")
_LANGUAGE = re.compile(r"(?:^| )([A-Za-z][\w+#-]*+)")
_INCLUDE = r"<!-- *+@include: *+([^\s#{>]+?)(?:#([\w.-]+?))?(?:\{(\d*+),(\d*+)\})? *+-->$"
_LINE = re.compile(rf"^[ \t]*+{_INCLUDE}", re.MULTILINE)


def _target(path: str, region: str | None, lines: str = "") -> Target:
    """`@` is the site's root, which is one of the folders above the page."""
    return path.removeprefix("@"), {"region": region or "", "lines": lines, **relative(path)}


def _included(found: re.Match[str]) -> Target:
    return _target(found[1], found[2], "" if found[3] is None else f"{found[3]}:{found[4]}")


def _read(text: str, line: int, page: Page) -> Iterator[Part]:
    if found := _LINE.match(text):
        yield from any_file(_included(found), line, page)
    elif found := _SNIPPET.match(text):
        target = _target(found[1].strip(), found[2])
        # Numbers in braces only highlight lines.
        named = _LANGUAGE.search(found[3] or "")
        yield from code_file(target, line, page, named[1] if named else "", found[4] or "")


def _fence(fence: Fence, page: Page) -> Iterator[Part] | None:
    # In these languages the tag is a sample of itself.
    if fence.language in {*MARKDOWN, "", "text", "html", "vue"} or not _LINE.search(fence.body):
        return None
    return filled(fence, expand(fence, _LINE, lambda found: [_included(found)], page), page)


DIALECT = Dialect(rf"<<< *+(?:[@./]|[\w-]++[./])|{_INCLUDE}", read=_read, fence=_fence)
