"""Decide whether a text is Context7's snippets or a documentation page, and read it."""

import re
from itertools import islice
from pathlib import PurePosixPath
from textwrap import dedent

from c7score.errors import InputError
from c7score.limits import MAX_SNIPPETS, check_snippet_count
from c7score.readers.context7.reader import read_context7
from c7score.readers.docstrings.expansion import expand_docstrings
from c7score.readers.docstrings.pages import CODE_SUFFIXES
from c7score.readers.formats import (
    certain_format,
    format_of,
    likely_format,
    page_suffixes,
    suffix_of,
)
from c7score.readers.hidden import with_hidden
from c7score.readers.html import pages as html_pages
from c7score.readers.includes import Includes
from c7score.readers.refusals import reject_page
from c7score.readers.rst.reader import is_rst
from c7score.readers.sections import sections
from c7score.snippets.model import Format, Library

_HEADING = re.compile(r"^#{1,6} ++\S", re.MULTILINE)
_UNDERLINE = re.compile(r"\w[^\w\n]*+\n(?:={3,}+|-{3,31}+|~{3,}+|\^{3,}+|\*{3,}+|#{3,}+)$", re.M)
_LINE = re.compile(r"^.*+", re.MULTILINE)
_FENCE = re.compile(r"^[ >]*+(?:```|~~~)", re.MULTILINE)
_INDENTED_UNDERLINE = re.compile(r"\n*+\S[^\n]*+\n(?=[ \t]++={3,}+\n)")


def has_heading(text: str) -> bool:
    return bool(_HEADING.search(text) or _UNDERLINE.search(text))


def has_fence(text: str) -> bool:
    return bool(_FENCE.search(text))


def is_page(text: str, path: str) -> bool:
    """Whether text in none of Context7's formats is documentation, and not a saved message."""
    if suffix_of(path) in CODE_SUFFIXES:
        return True
    if html_pages.is_html(path) and html_pages.has_tags(text):
        return True
    text = _unindent(text)
    breaks = text.strip().count("\n")
    if certain_format(text) or (breaks > 2 and suffix_of(path) in page_suffixes()):
        return True
    return breaks > 1 and (has_heading(text) or has_fence(text) or bool(likely_format(text)))


def read_dump(text: str, name: str, path: str) -> Library | None:
    """Context7's snippets, unless the text is a page that only quotes or resembles them."""
    is_markup = html_pages.is_html(path) and html_pages.has_tags(text)
    if is_markup or html_pages.has_examples(text):
        reject_page(text, path)
        return None
    if certain_format(text):
        return None
    library = read_context7(text, name=name, path=path)
    if library is None or not library.entries or library.entries[0].format is Format.JSON:
        return library
    entries = library.entries
    lines = islice(_LINE.finditer(text), entries[0].line)
    *above, opening = (line[0] for line in lines)
    preamble = "\n".join(above)
    if has_heading(preamble) or preamble.startswith("---\n"):
        quoted = len(_FENCE.findall(preamble)) % 2 or opening.startswith(("    ", ">"))
        if quoted or is_rst(preamble + "\n "):
            return None
    other_headings = len(_HEADING.findall(preamble))
    context7_entries = 0
    for entry in entries:
        context7_entries += bool(entry.source) or entry.format is not Format.HEADINGS
        if entry.format is Format.HEADINGS and "```APIDOC" not in entry.raw:
            other_headings += len(_HEADING.findall(entry.description))
    if entries[0].format is not Format.HEADINGS:
        return None if other_headings > context7_entries else library
    has_separators = context7_entries > 1 and "\n" + "-" * 32 + "\n" in text
    mostly_headings = other_headings and other_headings >= context7_entries
    return None if mostly_headings and not has_separators else library


def read_page(text: str, path: str, source: str, includes: Includes) -> Library:
    """`source` is the page's path within the docs, which does not depend on where the docs are."""
    text = _unindent(text)
    check_snippet_count(count_headings(text, source), path)
    page_format = format_of(text, source)
    parts = expand_docstrings(page_format.read(text, path, includes), includes)
    text = page_format.raw_text(text)
    is_named = suffix_of(source) in page_suffixes()
    title = re.sub(r"[-_]", " ", PurePosixPath(source).stem) if is_named else ""
    try:
        entries = sections(with_hidden(parts), text, path, source, title)
        return Library(path, tuple(entries), source="docs")
    except RecursionError:
        raise InputError(f"{path} is nested too deeply to read. Flatten it.") from None


def count_headings(text: str, source: str) -> int:
    """A quick count, which stops past the limit. Parsing would take many seconds to get there."""
    pattern = format_of(text, source).headings
    if pattern is None:
        return 0
    headings = (1 for found in pattern.finditer("\n\n" + text) if found["heading"])
    return sum(islice(headings, MAX_SNIPPETS + 1))


def _unindent(text: str) -> str:
    """Undo the indent of a pasted page, whose first line may have been left flush."""
    if title := _INDENTED_UNDERLINE.match(text):
        return title[0] + dedent(text[title.end() :])
    if text.lstrip("\n").startswith((" ", "\t")):
        flush = dedent(text)
        if has_heading(flush) or has_fence(flush):
            return flush
    return text
