"""Tell ordinary documentation from Context7's formats, and one markup from another."""

import re
from pathlib import PurePosixPath

from c7score.errors import InputError
from c7score.snippets.context7 import read_context7
from c7score.snippets.includes import Includes
from c7score.snippets.markdown import read_markdown
from c7score.snippets.model import Format, Library
from c7score.snippets.notebooks import as_written, is_notebook, read_notebook
from c7score.snippets.outline import sections
from c7score.snippets.rst import Rst

MARKDOWN = frozenset({".md", ".mdx", ".markdown", ".qmd"})
PAGES = MARKDOWN | {".rst", ".ipynb"}
_HEADING = re.compile(r"^#{1,6} ++\S", re.MULTILINE)
_UNDERLINE = re.compile(r"\w[^\w\n]*+\n(?:={3,}+|-{3,31}+|~{3,}+|\^{3,}+|\*{3,}+|#{3,}+)$", re.M)
_FENCE = re.compile(r"^[ >]*+(?:```|~~~)", re.MULTILINE)
_RST = re.compile(r"^\.\. [\w:-]+::|\w::\n\n ", re.MULTILINE)


def suffix_of(path: str) -> str:
    return PurePosixPath(path).suffix.lower()


def has_heading(text: str) -> bool:
    return bool(_HEADING.search(text) or _UNDERLINE.search(text))


def has_fence(text: str) -> bool:
    return bool(_FENCE.search(text))


def is_rst(text: str) -> bool:
    return "```" not in text and bool(_RST.search(text))


def is_page(text: str, path: str) -> bool:
    """Whether text in none of Context7's formats is documentation, and not a saved message."""
    breaks = text.strip().count("\n")
    if is_notebook(text) or (breaks > 2 and suffix_of(path) in PAGES):
        return True
    return breaks > 1 and (has_heading(text) or has_fence(text) or is_rst(text))


def read_dump(text: str, name: str, path: str) -> Library | None:
    """Context7's snippets, unless the text is a page that only quotes or resembles them."""
    if is_notebook(text):
        return None
    library = read_context7(text, name=name, path=path)
    if library is None or not library.entries or library.entries[0].format is Format.JSON:
        return library
    entries = library.entries
    *above, opening = text.split("\n", entries[0].line)[: entries[0].line]
    preamble = "\n".join(above)
    if has_heading(preamble) or preamble.startswith("---\n"):
        quoted = len(_FENCE.findall(preamble)) % 2 or opening.startswith(("    ", ">"))
        if quoted or is_rst(preamble + "\n "):
            return None
    others = len(_HEADING.findall(preamble))
    marked = 0
    for entry in entries:
        marked += bool(entry.source) or entry.format is not Format.HEADINGS
        if entry.format is Format.HEADINGS and "```APIDOC" not in entry.raw:
            others += len(_HEADING.findall(entry.description))
    if entries[0].format is not Format.HEADINGS:
        return None if others > marked else library
    parted = marked > 1 and "\n" + "-" * 32 + "\n" in text
    return None if others and others >= marked and not parted else library


def read_page(text: str, path: str, source: str, includes: Includes) -> Library:
    """`source` is the page's path within the docs, which is the same wherever they lie."""
    suffix = suffix_of(source)
    if suffix == ".ipynb" or is_notebook(text):
        parts, text = read_notebook(text, path, includes), as_written(text)
    elif suffix == ".rst" or (suffix not in MARKDOWN and is_rst(text)):
        parts = Rst().parts(text, 1, includes)
    else:
        parts = read_markdown(text, includes, mdx=suffix == ".mdx")
    title = re.sub(r"[-_]", " ", PurePosixPath(source).stem) if suffix in PAGES else ""
    try:
        return Library(path, tuple(sections(parts, text, path, source, title)), source="docs")
    except RecursionError:
        raise InputError(f"{path} is nested too deeply to read. Flatten it.") from None
