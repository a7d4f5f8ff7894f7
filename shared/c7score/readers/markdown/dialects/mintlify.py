"""Mintlify: `<Snippet file="..." />`.

Its imported snippets are partials, as in Docusaurus, and its `<CodeGroup>` holds plain fences.
"""

from collections.abc import Iterable

from c7score.readers.markdown.dialects.base import Page
from c7score.readers.markdown.dialects.jsx import Element
from c7score.readers.markdown.dialects.mdx_modules import PAGE_SUFFIXES, PARTIAL
from c7score.readers.parts import Part


def read(element: Element, line: int, page: Page) -> Iterable[Part] | None:
    name = element.word("file").lstrip("/")
    if element.name != "Snippet" or not name.endswith(PAGE_SUFFIXES):
        return None
    return page.include(f"snippets/{name.removeprefix('snippets/')}", PARTIAL, line)
