"""The table of Markdown dialects: the includes and code tags of each site generator."""

from functools import cache
from pkgutil import resolve_name

from c7score.readers.markdown.dialects.base import Dialect

# Where each `Dialect` is defined. The first one to accept a line or a fence reads it.
DIALECTS: list[str] = [
    "c7score.readers.markdown.dialects.mdx_imports:DIALECT",
    "c7score.readers.markdown.dialects.mdx:DIALECT",
    "c7score.readers.markdown.dialects.mdx:BROKEN",
    "c7score.readers.markdown.dialects.fumadocs:DIALECT",
    "c7score.readers.markdown.dialects.mkdocstrings:DIALECT",
    "c7score.readers.markdown.dialects.mkdocs:DIALECT",
    "c7score.readers.markdown.dialects.mkdocs:FASTAPI",
    "c7score.readers.markdown.dialects.mdbook:DIALECT",
    "c7score.readers.markdown.dialects.vitepress:DIALECT",
    "c7score.readers.markdown.dialects.file_fences:DIALECT",
    "c7score.readers.markdown.dialects.hugo:DIALECT",
    "c7score.readers.markdown.dialects.jekyll:DIALECT",
    "c7score.readers.markdown.dialects.pre:DIALECT",
    "c7score.readers.markdown.dialects.unknown:DIALECT",
]


@cache
def dialects() -> tuple[Dialect, ...]:
    return tuple(map(resolve_name, DIALECTS))
