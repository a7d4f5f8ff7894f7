"""Read a `pre` element as a block of code, whichever highlighter wrote it."""

import re
from itertools import islice

from lxml import etree

from c7score.code.tags import UNHIGHLIGHTED
from c7score.readers.html.markup import Element, classes, is_navigation, line_of
from c7score.readers.parts import PLAIN, Code, code, included_code
from c7score.snippets.places import Excerpt, spans_of

_LANGUAGE_CLASS = re.compile(r"(?:language|lang|highlight-source|highlight|src)-([\w+#-]++)")
_LANGUAGE = re.compile(r"[\w+#-]{1,30}")

_STYLE_CLASSES = frozenset({"hljs", "code", "highlight", "prettyprint", "literal", "sourceCode"})
_NUMBERS = re.compile(
    r"(?:^|[\s_-])(?:lnt?|gutter|(?:line|ln|blob)[-_]?(?:num(?:ber)?|no|nr)s?)(?:$|[\s_-])", re.I
)
_LINES = frozenset({"line", "token-line", "code-line"})
_HIDDEN_CLASSES = frozenset({"boring", "twoslash-popup-container", "linenos", "lineno"})
_UNSELECTABLE = re.compile(r"user-select: ?none")
_WRAPPERS = 7
"""A table of line numbers puts this many elements between a block and its language."""


class _Lines:
    """The code so far, and the line of the file on which each of its lines starts."""

    def __init__(self, line: int) -> None:
        self.pieces: list[str] = []
        self.numbers = [line]
        self.line = line
        self.is_open = False

    def write(self, text: str | None) -> None:
        if text:
            breaks = text.count("\n")
            if not self.is_open:
                self.numbers[-1] = self.line
            self.pieces.append(text)
            self.numbers += range(self.line + 1, self.line + breaks + 1)
            self.line += breaks
            self.is_open = not text.endswith("\n")

    def end_line(self) -> None:
        self.pieces.append("\n")
        self.numbers.append(self.line)
        self.is_open = False


def read_code(pre: Element, line: int) -> Code | None:
    """None if it holds no code."""
    lines = _read_lines(pre, line)
    text = "".join(lines.pieces).replace("\xa0", " ")
    if not text.strip() or _is_gutter(pre, text):
        return None
    language = _language(pre) or ("pycon" if text.lstrip().startswith(">>>") else PLAIN)
    numbers = lines.numbers[: text.rstrip().count("\n") + 1]
    if numbers == list(range(numbers[0], numbers[0] + len(numbers))):
        return code(language, text, numbers[0], info=_info(pre))
    return included_code(language, Excerpt(text, spans_of("", numbers)), info=_info(pre))


def _read_lines(pre: Element, line: int) -> _Lines:
    lines = _Lines(line)
    walker = etree.iterwalk(pre, events=("start", "end", "comment"))
    skipped = None
    for event, element in walker:
        if event == "start":
            lines.line = max(lines.line, line_of(element))
            if element is not pre and _is_not_code(element):
                walker.skip_subtree()
                skipped = element
                lines.line += sum(text.count("\n") for text in element.itertext())
                continue
            is_line = element.tag in ("div", "tr", "li") or not _LINES.isdisjoint(classes(element))
            if element.tag == "br" or (is_line and lines.is_open):
                lines.end_line()
            lines.write(element.text)
        elif element is not pre:
            is_blank = element.tag in ("div", "li") and not len(element) and not element.text
            if is_blank and element is not skipped and not element.tail:
                lines.end_line()
            lines.write(element.tail)
    return lines


def _is_not_code(element: Element) -> bool:
    """Line numbers, buttons, the lines that mdBook hides, and Twoslash's and Doxygen's pop-ups."""
    names = classes(element)
    is_pop_up = element.tag == "div" and "ttc" in names
    if is_pop_up or element.tag == "button" or not _HIDDEN_CLASSES.isdisjoint(names):
        return True
    # What holds the code may be named for its line numbers too.
    is_number = element.tag not in ("code", "ol") and _NUMBERS.search(" ".join(names))
    if is_number or _UNSELECTABLE.search(element.get("style", "")):
        return not "".join(element.itertext()).strip("0123456789 \n\xa0")  # type: ignore[arg-type]
    # A token's class may be any word, so only what is certain is left out.
    return element.tag not in ("span", "a") and is_navigation(element)


def _is_gutter(pre: Element, text: str) -> bool:
    """Whether it is a column of line numbers, in a table cell beside the code."""
    cell = next((up for up in islice(pre.iterancestors(), 2) if up.tag == "td"), None)
    beside = None if cell is None else cell.getnext()
    words = text.split()
    if beside is None or beside.find(".//pre") is None or not re.fullmatch(r"\d{1,8}", words[0]):
        return False
    return words == [str(int(words[0]) + step) for step in range(len(words))]


def _language(pre: Element) -> str:
    inner = next(pre.iterchildren("code"), None)
    own = [pre] if inner is None else [inner, pre]
    for element in [*own, *islice(pre.iterancestors(), _WRAPPERS)]:
        if element.tag in ("body", "html", "main", "article", "section"):
            break
        names = [element.get("data-language", ""), element.get("data-lang", "")]
        names += [found[1] for found in map(_LANGUAGE_CLASS.fullmatch, classes(element)) if found]
        if name := next(filter(_LANGUAGE.fullmatch, names), None):
            return "" if name in UNHIGHLIGHTED else name
    if "rust" in classes(pre):
        return "rust"
    # TypeDoc, Pandoc and highlight.js give the bare name.
    names = [name for name in classes(own[0]) if name not in _STYLE_CLASSES | UNHIGHLIGHTED]
    is_named = inner is not None and len(names) == 1 and re.fullmatch(r"[a-z+#]{1,12}", names[0])
    return names[0] if is_named else ""


def _info(pre: Element) -> str:
    """Rust's marks for an example that is meant to fail."""
    near = [pre, *pre.iterchildren("code"), *islice(pre.iterancestors(), 1)]
    names = {name for element in near for name in classes(element)}
    return " ".join(sorted(names & {"compile_fail", "should_panic", "ignore"}))
