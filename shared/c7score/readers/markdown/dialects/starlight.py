"""Starlight and Astro: `<Code code={...} />`, and other components that take code that way."""

from collections.abc import Iterable

from c7score.readers.markdown.dialects.base import Page
from c7score.readers.markdown.dialects.jsx import Element
from c7score.readers.markdown.dialects.mdx_code import block
from c7score.readers.parts import Part


def read(element: Element, line: int, page: Page) -> Iterable[Part] | None:
    value = element.attributes.get("code")
    if value is None:
        return None
    # In <Status code="404" /> it is no program.
    is_code = element.name == "Code" or element.name.endswith("CodeBlock")
    if is_code or element.word("lang", "language") or value.text.startswith("`"):
        return block(element, value, line, page)
    return None
