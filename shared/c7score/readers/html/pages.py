"""HTML as a documentation format: which pages are documentation, and reading them."""

import html
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from c7score.readers.formats import PageFormat, suffix_of
from c7score.readers.includes import Includes
from c7score.readers.parts import Code, Heading, Part, Text
from c7score.snippets.places import Span, cut, line_places

if TYPE_CHECKING:
    from c7score.readers.html.parts import Page

SUFFIXES = (".html", ".htm")
ERROR_PAGE = "an error page"
TEMPLATE = "an HTML template"
EMPTY = "a page without text, or one that scripts fill in"

_DOCUMENT = re.compile(
    r"\s*+(?:<\?xml[^>]*+>\s*+)?(?:<!--(?:[^-]|-(?!->))*+-->\s*+)*+<(?:!doctype html|html)\b", re.I
)
_STARTS_WITH_TAG = re.compile(
    r"(?!TITLE: |TOPIC: |### |\[)\s*+(?:[^\n<]*+\n){0,20}+\s*+<[!?a-zA-Z]"
)
_PRE = re.compile(r"<pre[\s>]", re.IGNORECASE)
_HEADING = re.compile(r"<h[1-6][\s>]", re.IGNORECASE)
_HEADLINE = re.compile(r"<(?:title|h1)\b[^<>]*+>([^<]++)", re.IGNORECASE)
_TITLE_PARTS = re.compile(r" [|\u2013\u2014\u00b7-] ")
_ERROR = re.compile(
    r"(?:(?:http |error )*+[45]\d\d\W*+)?(?:(?:\w++ )?not found|forbidden|unauthorized|bad gateway"
    r"|bad request|(?:internal )?server error|service (?:temporarily )?unavailable|access denied"
    r"|too many requests|gateway time-?out|just a moment)\W*+"
    r"|(?:http |error )*+[45]\d\d",
    re.IGNORECASE,
)
_SIGN_IN = re.compile(r"(?:sign|log) ?in\W*+", re.IGNORECASE)
_PASSWORD = re.compile(r"""<input\b[^<>]*?type=["']?password""", re.IGNORECASE)
_CONTENT = re.compile(r"""<(?:main|article)[\s>]|role=["']?main""", re.IGNORECASE)
_MAX_SIGN_IN_WORDS = 50
_REFRESH = re.compile(r"""<meta\b(?=[^<>]*?http-equiv=["']?refresh)[^<>]*?url=""", re.IGNORECASE)
_TEMPLATE = re.compile(
    r"<(?:pre|code)\b|(\{%-? *+(?:extends|block|include|macro|load|if|for)\b"
    r"|\{\{-? *+(?:define|partial|block|range|with|>)|<title>[^<{]*+\{\{)"
)
_WORD_BEFORE = re.compile(r"(?:^|>)[^<>{}]*\w[,:]? +\Z")
_WORD_AFTER = re.compile(r"[^{}<>]*+\}\}? ++[a-z]++ ")
_LISTING = re.compile(
    r'<body class="rustdoc (?:src|source)\b|<h1>Source code for |class="pyfile"'
    r"|>Go to the documentation of this file\.<"
)
_SEARCH = re.compile(r"""id=["']?(?:mkdocs-search-results|search-documentation)|searchtools\.js""")
_GENERATED = re.compile(
    r"genindex(?:-.*)?|\w++-modindex|(?:all)?(?:classes|packages)-index|index-all"
)
_RUSTDOC_LISTS = re.compile(r'<body class="rustdoc (?:mod )?sys"')
_MAX_TAG, _MAX_LEAD = 2000, 200


def is_html(path: str) -> bool:
    return suffix_of(path) in SUFFIXES


def has_tags(text: str) -> bool:
    """Whether it is markup. A file of Context7's snippets may have been given any name."""
    return bool(_STARTS_WITH_TAG.match(text))


def has_examples(text: str) -> bool:
    """Whether text of any name is a whole page with a heading and code."""
    return bool(_DOCUMENT.match(text) and _PRE.search(text) and _HEADING.search(text))


def _parse(text: str) -> "Page":
    from c7score.readers.html.parts import read_html  # Only some Lambdas have lxml.

    return read_html(text)


def _is_error(text: str) -> bool:
    """Documentation about an error has its name for a title too, but goes on to explain it."""
    headlines = (html.unescape(found[1][:_MAX_TAG]) for found in _HEADLINE.finditer(text))
    names = (_TITLE_PARTS.split(" ".join(line.split()))[0] for line in headlines)
    first = list(islice(names, 3))
    is_named = any(map(_ERROR.fullmatch, first))
    if not (is_named or any(map(_SIGN_IN.fullmatch, first))):
        return False
    page = _parse(text)
    languages = [part.block.language for part in page.parts if isinstance(part, Code)]
    if not is_named:
        return not languages and (page.words < _MAX_SIGN_IN_WORDS or bool(_PASSWORD.search(text)))
    # A server prints the request or a trace on a bare page.
    headings = sum(isinstance(part, Heading) for part in page.parts)
    is_bare = headings < 2 and not _CONTENT.search(text)
    return not languages or (is_bare and languages == ["text"])


def _is_template(text: str) -> bool:
    """Whether a template's tag stands before any code, and not as a word of a sentence."""
    for found in _TEMPLATE.finditer(text):
        if not found[1]:
            return False
        before = text[max(0, found.start() - _MAX_LEAD) : found.start()]
        in_sentence = _WORD_BEFORE.search(before) or _WORD_AFTER.match(text, found.end())
        if found[1].startswith("<") or not in_sentence:
            return True
    return False


def skip_reason(text: str, path: str) -> str | None:
    """What the page is, if it is not documentation."""
    if reason := _generated(text, PurePosixPath(path)):
        return reason
    if _is_template(text):
        return TEMPLATE
    if _is_error(text):
        return ERROR_PAGE
    if _PRE.search(text):
        return None
    if _REFRESH.search(text):
        return "a redirect"
    page = _parse(text)
    if page.warnings or page.words > page.links or any(isinstance(p, Code) for p in page.parts):
        return None
    return "an index of links" if page.links else EMPTY


def _generated(text: str, path: PurePosixPath) -> str | None:
    """A page that a generator adds. A guide may be named search or print, so check its text."""
    name = (path.parent.name if path.stem == "index" else path.stem).lower()
    if _LISTING.search(text):
        return "a source listing"
    if name == "404" and not _PRE.search(text):
        return ERROR_PAGE
    if name == "search" and not _PRE.search(text) and (_SEARCH.search(text) or "<input" in text):
        return "a search page"
    is_print = name == "print" and "window.print" in text
    if is_print or name in ("_print", "print_page"):
        return "a copy of every page, for printing"
    is_list = name in ("hierarchy", "modules") and "tsd-page-toolbar" in text and "<pre" not in text
    if is_list or _GENERATED.fullmatch(name) or _RUSTDOC_LISTS.search(text):
        return "a generated index"
    return None


def wording(text: str) -> list[str]:
    """The page's lines of text, without their line numbers."""
    return [line for line in visible_text(text).split("\n") if line]


def read(text: str, path: str, includes: Includes) -> Iterator[Part]:
    page = _parse(text)
    for line, message in page.warnings:
        includes.warn(line, message)
    if page.title and not any(isinstance(p, Heading) and p.level == 1 for p in page.parts):
        yield Heading(0, _TITLE_PARTS.split(page.title)[0], 1)
    yield from page.parts


def visible_text(text: str) -> str:
    """The content and its comments, each on its line. Tags and scripts are not for readers."""
    page = _parse(text)
    lines: defaultdict[int, list[str]] = defaultdict(list)
    for part in [*page.parts, *page.comments]:
        if isinstance(part, Code):
            own = part.block.code.split("\n")
            spans = cut(part.block.spans or (Span("", part.block.line, len(own)),), 1, len(own))
            numbers = [number for _, number in line_places(spans)]
        elif not isinstance(part, Heading | Text):
            continue
        else:
            own = (part.title if isinstance(part, Heading) else part.text).split("\n")
            numbers = list(range(part.line, part.line + len(own)))
        for number, line in zip(numbers, own, strict=True):
            lines[number].append(line)
    return "\n".join(" ".join(lines.get(n, ())) for n in range(1, text.count("\n") + 2))


FORMAT = PageFormat("HTML", SUFFIXES, read, is_certain=has_examples, raw_text=visible_text)
