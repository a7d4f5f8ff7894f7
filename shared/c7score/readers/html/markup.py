"""Parse an HTML page, and tell its content from what the generator puts around it."""

import re

from lxml import etree

Element = etree._Element

LAST_LINE = 65_535
"""The parser counts no further."""
_LINE = "data-c7score-line"
_NUMBERED_TAG = re.compile(r"<(?:pre|h[1-6]|dt|p)(?=[\s>])", re.IGNORECASE)
_EMPTY_SCRIPT = re.compile(
    r"<(?:script|style|iframe|textarea|title)\b[^<>]*+(?<=/)>", re.IGNORECASE
)
_BLOCK_MARK = re.compile(r"\blang(?:uage)?-(?!plaintext)|\bhljs\b|\bblock\b|white-space: ?pre")
_END = re.compile(r"</(?:body|html)>", re.IGNORECASE)


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_TAGS = _words(
    "head script style noscript nav footer button input select textarea svg math iframe dialog "
    "object canvas rustdoc-topbar rustdoc-toolbar"
)
_ROLES = _words("navigation search banner contentinfo complementary tablist dialog")
_CLASSES = _words(
    # Any generator
    "sidebar navbar breadcrumb breadcrumbs toc footer pagination sr-only visually-hidden skip-link "
    "headerlink header-anchor hash-link anchor-link permalink copy-button clipboard "
    # Sphinx and its themes
    "sphinxsidebar related toctree-wrapper viewcode-link copybtn rst-versions prev-next-area "
    # MkDocs, Material and mkdocstrings
    "md-sidebar md-content__button md-source-file md-feedback tabbed-labels doc-labels "
    # Docusaurus, Prism, VitePress and Starlight
    "theme-doc-toc-mobile theme-doc-version-badge theme-edit-this-page line-numbers-rows "
    "line-numbers-wrapper sl-anchor-link "
    # rustdoc
    "doc-anchor rustdoc-breadcrumbs sub-heading rightside out-of-band hideme "
    # TypeDoc
    "tsd-breadcrumb tsd-sources tsd-index-group tsd-anchor-icon tsd-hierarchy"
)
# Diagrams, maths, line numbers, source listings and copies of other pages, even if in a `pre`.
_NOT_EXAMPLES = _words(
    "mermaid language-mermaid katex arithmatex linenos lineno linenodiv rouge-gutter "
    "example-line-numbers mkdocstrings-source tsd-is-inherited tsd-is-external"
)
# These names are too common to match without their tag.
_TAG_CLASSES = _words("a.src a.tooltip span.lang div.math")
_IDS = _words("sidebar footer navbar toc")
_GENERATED_IDS = _words(
    "indices-and-tables synthetic-implementations "
    "synthetic-implementations-list blanket-implementations blanket-implementations-list"
)
_PERMALINK = re.compile(r"[\W_]{0,3}")
_CONTENT = (
    ".//*[@role='main']",
    ".//main",
    ".//div[@class='col-content']",
    ".//article",
    ".//div[@id='content']",
)


def parse(text: str) -> tuple[Element | None, int]:
    """The page, and the line where the parser gave up, or 0."""
    # The parser would take the rest of the page for a script, or for a second document.
    text = _END.sub("", _EMPTY_SCRIPT.sub(lambda found: "\n" * found[0].count("\n"), text))
    if text.count("\n") >= LAST_LINE - 1:
        text = "\n".join(
            _NUMBERED_TAG.sub(rf"\g<0> {_LINE}={number}", line)
            for number, line in enumerate(text.split("\n"), 1)
        )
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_pis=True)
    root = etree.fromstring(text.encode(errors="replace") or b" ", parser)
    fatal = parser.error_log.filter_from_fatals()
    if root is None:
        return None, 0
    # Make a `pre` of each block of code that is written without one.
    for element in list(root.iter("div", "table", "code")):
        if _is_block(element) and next(element.iterancestors("pre"), None) is None:
            element.tag = "pre"
    return root, max(1, fatal[0].line) if fatal else 0


def _is_block(element: Element) -> bool:
    if element.tag == "code":
        return _stands_alone(element) and element.find(".//pre") is None
    # Doxygen's lines, and GitHub's.
    wrapper, tag, name = (
        ("fragment", "div", "line") if element.tag == "div" else ("highlight", "td", "blob-code")
    )
    return wrapper in classes(element) and any(name in classes(each) for each in element.iter(tag))


def _stands_alone(code: Element) -> bool:
    """Code within a sentence may have a language too, and a line break where the text wraps."""
    parent, before = code.getparent(), code.getprevious()
    lead = before.tail if before is not None else None if parent is None else parent.text
    if (lead or "").strip() or (code.tail or "").strip():
        return False
    if not any(_BLOCK_MARK.search(code.get(key, "")) for key in ("class", "style")):
        return False
    text = "".join(code.itertext())  # type: ignore[arg-type]
    return "\n" in text.strip() or code.find(".//br") is not None


def line_of(element: Element) -> int:
    """The line on which its start tag ends, or 0 if that is not known."""
    line: int = element.sourceline or 0  # type: ignore[assignment]
    if line < LAST_LINE:
        return line
    written = element.get(_LINE, "") if isinstance(element.tag, str) else ""
    return int(written[:9]) if written.isdecimal() else 0


def classes(element: Element) -> list[str]:
    return element.get("class", "").split()


def content(root: Element) -> Element:
    """The part that the page marks as its own, unless code stands outside it."""
    blocks = len(root.findall(".//pre"))
    for path in _CONTENT:
        found = root.findall(path)
        if len(found) == 1 and len(found[0].findall(".//pre")) == blocks:
            return found[0]
    return root


def is_navigation(element: Element) -> bool:
    """Also true of what else is not content: buttons, permalinks, diagrams, source listings."""
    tag, names, identifier = element.tag, classes(element), element.get("id", "")
    if not _NOT_EXAMPLES.isdisjoint(names) or identifier in _GENERATED_IDS:
        return True
    if tag == "a" and not len(element) and element.get("href", "").startswith("#"):
        return bool(_PERMALINK.fullmatch((element.text or "").strip()) or _CLASSES & set(names))
    if tag == "details" and (element.findtext("summary") or "").startswith("Source code in"):
        return True
    parent = element.getparent()
    has_marks = (
        tag in _TAGS
        or element.get("role") in _ROLES
        or (tag not in ("html", "body", "main") and not _CLASSES.isdisjoint(names))
        or (tag in ("div", "aside", "ul") and identifier in _IDS)
        or any(f"{tag}.{name}" in _TAG_CLASSES for name in names)
        or (tag == "header" and parent is not None and parent.tag == "body")
        # Without an example, rustdoc's entry for a trait only repeats the trait's own words.
        or (parent is not None and parent.get("id") == "trait-implementations-list")
    )
    # A wrapper may be named for the sidebar that it has, and a tag may have been left open.
    content_tags = ("pre", "main", "h1") if tag == "header" else ("pre", "main")
    return has_marks and next(element.iter(*content_tags), None) is None
