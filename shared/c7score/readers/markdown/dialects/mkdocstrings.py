"""mkdocstrings: `::: package.name`, with YAML options indented below it."""

import re
from collections.abc import Iterable

from c7score.readers.markdown.dialects.base import Ahead, Dialect, Page
from c7score.readers.parts import MKDOCSTRINGS, DocstringRequest, Part

_OPENING = r"(?:#{1,6} *+)?::: ?([^\W\d][\w.]*+) *+$"
_DIRECTIVE = re.compile(_OPENING, re.MULTILINE)
_OPTIONS = re.compile(r"\n++[ \t]++(?:options|handler|selection|rendering):")
_INDENTED = re.compile(r"\n[ \t]++\S")
_NEXT_MARK = re.compile(r"\n[ \t>]*+:{3,}+ *+(\S?)")
_CONTAINERS = frozenset(
    {"note", "tip", "info", "warning", "danger", "caution", "details", "tabs", "raw", "demo"}
)


def _claim(ahead: Ahead) -> int | None:
    text, start = ahead.text, ahead.start
    directive = _DIRECTIVE.match(text, start, ahead.end)
    if directive is None:
        return None
    place = text, directive.end(), ahead.end
    if not _OPTIONS.match(*place):
        if _is_container(directive[1], ahead):
            return None
        if not _INDENTED.match(*place):
            return start
    indent = start - text.rfind("\n", 0, start) - 1
    options = re.compile(rf"(?:\n++(?: {{{indent + 1}}}| *+\t)[^\n]*+)*+").match(*place)
    return options.end() if options else start


def _is_container(name: str, ahead: Ahead) -> bool:
    """VitePress and Docusaurus open one in the same way, and close it with the next mark."""
    if "." in name:
        return False
    return (
        name in _CONTAINERS or ahead.mdx or bool((mark := ahead.find(_NEXT_MARK)) and not mark[1])
    )


def _read(text: str, line: int, page: Page) -> Iterable[Part]:
    opening, _, options = text.partition("\n")
    return [DocstringRequest(MKDOCSTRINGS, opening.rpartition(":::")[2].strip(), {}, options, line)]


DIALECT = Dialect(_OPENING, _claim, _read)
