"""mkdocstrings: `::: package.name`, with YAML options indented below it."""

import re
from collections.abc import Iterable

from c7score.snippets.dialects.base import Ahead, Dialect, Page
from c7score.snippets.parts import Part

_OPENING = r"(?:#{1,6} *+)?::: ?([^\W\d][\w.]*+) *+$"
_DIRECTIVE = re.compile(_OPENING, re.MULTILINE)
_OPTIONS = re.compile(r"\n++[ \t]++(?:options|handler|selection|rendering):")
_CLOSING = re.compile(r"^[ \t>]*+:{3,}+ *+$", re.MULTILINE)
_CONTAINERS = frozenset({"note", "tip", "info", "warning", "danger", "caution", "details"})


def _claim(ahead: Ahead) -> int | None:
    text, start = ahead.text, ahead.start
    directive = _DIRECTIVE.match(text, start, ahead.end)
    if directive is None:
        return None
    if _OPTIONS.match(text, directive.end(), ahead.end):
        indent = start - text.rfind("\n", 0, start) - 1
        indented = re.compile(rf"(?:\n++(?: {{{indent + 1}}}| *+\t)[^\n]*+)*+")
        options = indented.match(text, directive.end(), ahead.end)
        return options.end() if options else start
    # VitePress and Docusaurus open a container in the same way, and close it.
    name = directive[1]
    is_container = "." not in name and (name in _CONTAINERS or ahead.mdx or ahead.find(_CLOSING))
    return None if is_container else start


def _read(text: str, line: int, page: Page) -> Iterable[Part]:
    from c7score.snippets.docstrings.mkdocstrings import expand

    opening, _, options = text.partition("\n")
    return expand(opening.rpartition(":::")[2].strip(), options, line, page.includes)


DIALECT = Dialect(_OPENING, _claim, _read)
