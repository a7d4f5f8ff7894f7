"""Turn the content of an HTML page into headings, prose and code."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice

from lxml import etree

from c7score.readers.html.code import read_code
from c7score.readers.html.markup import Element, classes, content, is_navigation, line_of, parse
from c7score.readers.parts import ADDRESS, Comment, Heading, Part, Text

_LEVELS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = frozenset(
    {"p", "div", "section", "article", "aside", "header", "blockquote", "details", "summary"}
    | {"ul", "ol", "li", "dl", "dt", "dd", "table", "tr", "figure", "figcaption", "hr", "label"}
)
_SIGNATURES = frozenset({"item-decl", "doc-signature", "tsd-signature"})
# Under a function's heading these are labels: a section titled "Examples" would name nothing.
_LABEL = re.compile(
    r"Examples?|Panics|Errors|Safety|(?:Type )?Parameters|Arguments|Remarks|Throws|Returns\b.*"
)
_API_TEXT = frozenset({"docblock", "tsd-description", "tsd-comment", "tsd-panel"})
_INVISIBLE = "\u200b"
_OPEN_QUOTE = re.compile(
    r"""\s[\w-]++=(?:"[^"<>]*+>[^"]*?|'[^'<>]*+>[^']*?)\n[ \t]*+<(?:pre|h[1-6])[\s>]"""
)
_OPENING = re.compile(r"<!--|<(script|style|textarea|title|iframe)(?=[\s>])[^<>]*+(?<!/)>", re.I)


@dataclass
class Page:
    title: str = ""
    parts: list[Part] = field(default_factory=list)
    comments: list[Text] = field(default_factory=list)
    warnings: list[tuple[int, str]] = field(default_factory=list)
    words: int = 0
    """Of its prose, leaving out the text of links."""
    links: int = 0


@lru_cache(maxsize=1)
def read_html(text: str) -> Page:
    """The last page is kept, as it is asked for several times in a row. Do not change it."""
    root, stopped = parse(text)
    page = Page()
    if root is None:
        return page
    page.title = " ".join((root.findtext("head/title") or "").split())
    _Reader(page).read(content(root))
    if stopped:
        message = "the markup is nested too deeply, so the rest of the page was not read."
        page.warnings.append((stopped, message))
    if found := _left_open(text):
        name = f"<{found[1].lower()}>" if found[1] else "comment"
        message = f"this {name} is never closed, so the rest of the page was not read. Close it."
        page.warnings.append((text.count("\n", 0, found.start()) + 1, message))
    if found := _OPEN_QUOTE.search(text):
        message = "this attribute's quote is never closed, so what follows was not read. Close it."
        page.warnings.append((text.count("\n", 0, found.start() + 1) + 1, message))
    return page


def _left_open(text: str) -> re.Match[str] | None:
    at = 0
    while found := _OPENING.search(text, at):
        closing = re.compile(f"</{found[1]}" if found[1] else "--!?>", re.IGNORECASE)
        if not (end := closing.search(text, found.start() + 2)):
            return found
        at = end.end()
    return None


class _Reader:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._pieces: list[str] = []
        self._line = self._start = 1
        self._links = self._lists = self._cells = 0
        self._heading: Element | None = None

    def read(self, root: Element) -> None:
        walker = etree.iterwalk(root, events=("start", "end", "comment"))
        skipped = None
        for event, element in walker:
            self._line = max(self._line, line_of(element))
            if event == "start":
                if (element is not root and is_navigation(element)) or not self._open(element):
                    walker.skip_subtree()
                    skipped = element
                continue
            if event == "comment":
                self._comment(element.text or "")
            elif element is not skipped:
                self._close(element)
            if element is not root:
                self._write(element.tail)
        self._end_paragraph()

    def _open(self, element: Element) -> bool:
        """Whether to go on into the element."""
        tag = element.tag
        if tag == "pre" and _is_left_open(element):
            message = "this <pre> is never closed, so its code may be misread. Close it."
            self._page.warnings.append((self._line, message))
        if tag == "pre" and element.find(".//pre") is None:
            self._block(element)
            return False
        if self._heading is None and (tag in _LEVELS or _is_definition(element)):
            self._end_paragraph()
            self._heading, self._start = element, self._line
        elif self._is_paragraph(element):
            self._end_paragraph()
        elif tag in ("td", "th") and self._pieces:
            self._write(" | ")
        elif tag == "br" or tag in _BLOCKS:
            self._write(" ")
        self._count(element, 1)
        self._write(element.text)
        return True

    def _close(self, element: Element) -> None:
        self._count(element, -1)
        if element is self._heading or self._is_paragraph(element):
            self._end_paragraph()

    def _is_paragraph(self, element: Element) -> bool:
        """A heading is one line whatever it holds, and so is a table's row."""
        within_line = self._heading is not None or (self._cells and element.tag != "tr")
        return element.tag in _BLOCKS and not within_line

    def _count(self, element: Element, step: int) -> None:
        if element.tag == "a" and element.get("href"):
            self._links += step
            self._page.links += step > 0
        elif element.tag == "dd":
            self._lists += step
        elif element.tag in ("td", "th"):
            self._cells += step
        elif element.tag == "code" and self._heading is None:
            self._write("`")

    def _block(self, pre: Element) -> None:
        self._end_paragraph()
        if (found := read_code(pre, self._line)) is None:
            return
        if any(_SIGNATURES & set(classes(up)) for up in [pre, *islice(pre.iterancestors(), 2)]):
            self._page.parts.append(Text(f"`{' '.join(found.block.code.split())}`", self._line))
            self._page.words += 1
        else:
            self._page.parts.append(found)

    def _comment(self, text: str) -> None:
        line = max(self._start, self._line - text.count("\n"))
        if ADDRESS in text:
            self._end_paragraph()
            self._page.parts.append(Comment(f"<!--{text}-->", line))
        if len(text.split()) > 3 or ADDRESS in text:
            self._page.comments.append(Text(f"<!--{text}-->", line))

    def _write(self, text: str | None) -> None:
        if not text or not (self._pieces or text.strip()):
            return
        if not self._pieces and self._heading is None:
            self._start = self._line
        self._pieces.append(text)
        if not self._links and self._heading is None:
            self._page.words += len(re.findall(r"\w{2,}", text))

    def _end_paragraph(self) -> None:
        written, heading = "".join(self._pieces).strip(), self._heading
        self._pieces, self._heading = [], None
        text = " ".join(written.split()).strip(f"{_INVISIBLE} ")
        if not text:
            return
        if heading is None or _is_label(heading, text):
            own = [text] if " | " in written else written.split("\n")
            lines = (" ".join(line.split()) for line in own)
            self._page.parts.append(Text("\n".join(filter(None, lines)), self._start))
        elif heading.tag == "dt":
            # Sphinx writes an object as a term, whose id is its full name.
            name = heading.get("id", "") if "py" in classes(heading) else ""
            level = len(_LEVELS) + 1 + self._lists
            self._page.parts.append(Heading(level, name or text.partition("(")[0], self._start))
            self._page.parts.append(Text(f"`{text}`", self._start))
        else:
            self._page.parts.append(Heading(_LEVELS[heading.tag], text, self._start))


def _is_left_open(pre: Element) -> bool:
    """Whether a block or a heading follows its own text. mdBook and Rouge wrap one in another."""
    has_text = False
    for element in pre.iter():
        if element is not pre and (element.tag == "pre" or element.tag in _LEVELS):
            return has_text
        if element.tag in ("pre", "code", "span"):
            has_text = has_text or bool((element.text or "").strip())
    return False


def _is_definition(element: Element) -> bool:
    return element.tag == "dt" and "sig" in classes(element) and bool(element.get("id"))


def _is_label(heading: Element, title: str) -> bool:
    above = islice(heading.iterancestors(), 3)
    is_label = heading.tag != "h1" and _LABEL.fullmatch(title)
    return bool(is_label) and any(_API_TEXT & set(classes(up)) for up in above)
