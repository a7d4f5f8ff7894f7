"""The table of Markdown dialects: the includes and code tags of each site generator."""

from functools import cache
from pkgutil import resolve_name

from c7score.snippets.dialects.base import Dialect

# Where each `Dialect` is defined. The first that takes a line or a fence has it.
DIALECTS: list[str] = [
    "c7score.snippets.dialects.mdx_modules:DIALECT",
    "c7score.snippets.dialects.mdx:DIALECT",
    "c7score.snippets.dialects.mdx:BROKEN",
    "c7score.snippets.dialects.mdx_partials:DIALECT",
    "c7score.snippets.dialects.fumadocs:DIALECT",
    "c7score.snippets.dialects.mkdocstrings:DIALECT",
    "c7score.snippets.dialects.mkdocs:DIALECT",
    "c7score.snippets.dialects.fastapi:DIALECT",
    "c7score.snippets.dialects.mdbook:DIALECT",
    "c7score.snippets.dialects.vitepress:DIALECT",
    "c7score.snippets.dialects.file_fences:DIALECT",
    "c7score.snippets.dialects.hugo:DIALECT",
    "c7score.snippets.dialects.jekyll:DIALECT",
    "c7score.snippets.dialects.pre:DIALECT",
    "c7score.snippets.dialects.unknown:DIALECT",
]


@cache
def dialects() -> tuple[Dialect, ...]:
    return tuple(map(resolve_name, DIALECTS))
