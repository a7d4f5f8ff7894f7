"""Put included files in the place of the tags that name them."""

import re
import textwrap
from collections.abc import Callable, Iterable, Iterator

from c7score.readers.includes import Selection, language_of
from c7score.readers.markdown.dialects.base import Fence, Page
from c7score.readers.parts import Part, included_code
from c7score.snippets.places import Excerpt, excerpt, join

Target = tuple[str, Selection]
MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdown", ".mkd", ".qmd", ".livemd")
_MAX_INDENT = 40
_PAGES = frozenset({"mdx", "text", "html", *(suffix[1:] for suffix in MARKDOWN_SUFFIXES)})


def is_page(target: str) -> bool:
    return language_of(target) in _PAGES


def code_file(
    target: Target, line: int, page: Page, language: str = "", label: str = ""
) -> Iterator[Part]:
    """A file as a block of its own. `label` follows the language in the block's info string."""
    source = page.includes.code(*target, line)
    if source and source.text.strip():
        language = language or language_of(target[0])
        yield included_code(language, source, info=f"{language} {label}".strip())


def any_file(target: Target, line: int, page: Page) -> Iterator[Part]:
    """Markdown is read as part of the page, and any other file as code."""
    return page.include(*target, line) if is_page(target[0]) else code_file(target, line, page)


def filled(fence: Fence, source: Excerpt, page: Page) -> Iterator[Part]:
    if source.text.strip():
        yield included_code(fence.language, source, fence.cut_off, fence.info)
    elif fence.cut_off:
        page.includes.warn(fence.line, "this code block is never closed.")


def expand(
    fence: Fence,
    tag: re.Pattern[str],
    targets: Callable[[re.Match[str]], Iterable[Target]],
    page: Page,
) -> Excerpt:
    """The fence's body with its includes followed. `tag` matches whole lines."""
    body, line, start = fence.body, fence.line + 1, 0
    pieces = []
    for found in tag.finditer(body):
        if found.start() > start:
            pieces.append(excerpt(body[start : found.start() - 1], "", line))
        line += body.count("\n", start, found.start())
        indent = found[0].removesuffix(found[0].lstrip(" \t"))[:_MAX_INDENT]
        sources = (page.includes.code(*target, line) for target in targets(found))
        pieces += [
            source._replace(text=textwrap.indent(source.text.rstrip(), indent))
            for source in sources
            if source and source.text
        ] or [excerpt("", "", line)]
        line, start = line + found[0].count("\n") + 1, found.end() + 1
    return join([*pieces, excerpt(body[start:], "", line)])
