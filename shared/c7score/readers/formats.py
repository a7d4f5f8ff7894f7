"""The table of documentation formats. Every list of suffixes or format names comes from it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import PurePosixPath
from pkgutil import resolve_name

from c7score.readers.includes import Includes
from c7score.readers.parts import Part

# Where each `PageFormat` is defined. The first reads any text that no other format claims.
FORMATS = [
    "c7score.readers.markdown.reader:FORMAT",
    "c7score.readers.markdown.reader:MDX_FORMAT",
    "c7score.readers.rst.reader:FORMAT",
    "c7score.readers.asciidoc:FORMAT",
    "c7score.readers.html.pages:FORMAT",
    "c7score.readers.docstrings.python_files:FORMAT",
    "c7score.readers.docstrings.jsdoc:FORMAT",
    "c7score.readers.notebooks:FORMAT",
]
CONTEXT7_SUFFIXES = frozenset({".txt", ".json"})
"""Saved Context7 snippets. Other files use these suffixes too, so the content decides."""

_load = cache(resolve_name)


@dataclass(frozen=True)
class PageFormat:
    name: str
    """As it appears in "Expected Markdown or notebooks"."""
    suffixes: tuple[str, ...]
    read: Callable[[str, str, Includes], Iterator[Part]]
    """Takes the text, the path for error messages, and the page's includes."""
    is_certain: Callable[[str], bool] = lambda text: False
    """Whether the text is in this format, whatever the file's suffix."""
    is_likely: Callable[[str], bool] = lambda text: False
    """Whether to read the text in this format when the suffix is unknown."""
    headings: re.Pattern[str] | None = None
    """Finds a group named `heading` without parsing, so that oversized docs are refused early."""
    raw_text: Callable[[str], str] = lambda text: text
    """The text that advisory rules search. It must keep the file's line numbers."""
    code_suffixes: tuple[str, ...] = ()
    """Of files that it reads, though their names do not say that they are docs, as in `next.js`."""


def page_formats() -> list[PageFormat]:
    return [_load(name) for name in FORMATS]


def page_suffixes() -> set[str]:
    return {suffix for each in page_formats() for suffix in each.suffixes}


def source_suffixes() -> set[str]:
    return page_suffixes() | CONTEXT7_SUFFIXES


def format_names() -> str:
    *others, last = (each.name for each in page_formats())
    return f"{', '.join(others)} or {last}"


@lru_cache(maxsize=1024)
def suffix_of(path: str) -> str:
    return PurePosixPath(path).suffix.lower()


def certain_format(text: str) -> PageFormat | None:
    return next((each for each in page_formats() if each.is_certain(text)), None)


def likely_format(text: str) -> PageFormat | None:
    return next((each for each in page_formats() if each.is_likely(text)), None)


def format_of(text: str, path: str) -> PageFormat:
    formats, suffix = page_formats(), suffix_of(path)
    by_suffix = next((e for e in formats if suffix in (*e.suffixes, *e.code_suffixes)), None)
    return certain_format(text) or by_suffix or likely_format(text) or formats[0]
