"""Tell ordinary documentation from Context7's formats, and one markup from another."""

import re
import textwrap
from itertools import islice
from pathlib import PurePosixPath

from c7score.errors import InputError
from c7score.limits import MAX_SNIPPETS, check_snippet_count
from c7score.snippets.context7 import read_context7
from c7score.snippets.includes import Includes
from c7score.snippets.markdown import read_markdown
from c7score.snippets.model import Format, Library
from c7score.snippets.notebooks import as_written, is_notebook, read_notebook
from c7score.snippets.rst import Rst
from c7score.snippets.sections import sections

MARKDOWN = frozenset({".md", ".mdx", ".markdown", ".qmd"})
PAGES = MARKDOWN | {".rst", ".ipynb"}
_HEADING = re.compile(r"^#{1,6} ++\S", re.MULTILINE)
_UNDERLINE = re.compile(r"\w[^\w\n]*+\n(?:={3,}+|-{3,31}+|~{3,}+|\^{3,}+|\*{3,}+|#{3,}+)$", re.M)
_LINE = re.compile(r"^.*+", re.MULTILINE)
_FENCE = re.compile(r"^[ >]*+(?:```|~~~)", re.MULTILINE)
_RST = re.compile(r"^\.\. [\w:-]+::|\w::\n\n ", re.MULTILINE)
_INDENTED_UNDERLINE = re.compile(r"\n*+\S[^\n]*+\n(?=[ \t]++={3,}+\n)")
# Plain headings, found without parsing. In Markdown, fenced blocks and comments are stepped over.
_RST_HEADING = re.compile(r"\n(?P<heading>\w[^\n]*+\n[-=~^*#]{4,}+)(?=\n)")
_MARKDOWN_HEADING = re.compile(
    r"\n(?: {0,3}(`{3,}+|~{3,}+)[^\n]*+(?:\n(?! {0,3}\1)[^\n]*+)*+\n?|<!--.*?(?:-->|\Z)"
    r"|(?P<heading>#{1,6} |\n\w[^\n]*+\n[-=]{3,}+(?=\n)))",
    re.DOTALL,
)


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
    text = _unindent(text)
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
    lines = islice(_LINE.finditer(text), entries[0].line)
    *above, opening = (line[0] for line in lines)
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
    suffix, text = suffix_of(source), _unindent(text)
    check_snippet_count(count_headings(text, source), path)
    if suffix == ".ipynb" or is_notebook(text):
        parts, text = read_notebook(text, path, includes), as_written(text)
    elif _reads_as_rst(text, suffix):
        parts = Rst().parts(text, 1, includes)
    else:
        parts = read_markdown(text, includes, mdx=suffix == ".mdx")
    title = re.sub(r"[-_]", " ", PurePosixPath(source).stem) if suffix in PAGES else ""
    try:
        return Library(path, tuple(sections(parts, text, path, source, title)), source="docs")
    except RecursionError:
        raise InputError(f"{path} is nested too deeply to read. Flatten it.") from None


def count_headings(text: str, source: str) -> int:
    """A quick count, which stops past the limit. Parsing would take many seconds to get there."""
    pattern = _RST_HEADING if _reads_as_rst(text, suffix_of(source)) else _MARKDOWN_HEADING
    headings = (1 for found in pattern.finditer("\n\n" + text) if found["heading"])
    return sum(islice(headings, MAX_SNIPPETS + 1))


def _reads_as_rst(text: str, suffix: str) -> bool:
    return suffix == ".rst" or (suffix not in MARKDOWN and is_rst(text))


def _unindent(text: str) -> str:
    """Undo the indent of a pasted page, whose first line may have been left flush."""
    if title := _INDENTED_UNDERLINE.match(text):
        return title[0] + textwrap.dedent(text[title.end() :])
    if text.lstrip("\n").startswith((" ", "\t")):
        flush = textwrap.dedent(text)
        if has_heading(flush) or has_fence(flush):
            return flush
    return text
