"""Documentation formats that have no reader. Their files are reported, and never lost silently."""

import re

from c7score.readers.formats import page_suffixes, suffix_of

ADVICE = "Convert it to Markdown, or score the HTML that is built from it."
_SUFFIXES = {
    "Creole": ".creole",
    "DITA": ".dita",
    "Djot": ".dj .djot",
    "DocBook": ".dbk .docbook",
    "Doxygen": ".dox",
    "LaTeX": ".tex",
    "Markdoc": ".mdoc",
    "mdsvex": ".svx",
    "odoc": ".mld",
    "OpenDocument": ".odt",
    "Org": ".org",
    "Pod": ".pod .pod6 .rakudoc",
    "R Markdown": ".rmd",
    "Rd": ".rd",
    "RDoc": ".rdoc",
    "roff": ".man .roff",
    "Scribble": ".scrbl",
    "Sweave": ".rnw",
    "Texinfo": ".texi .texinfo",
    "Textile": ".textile",
    "Typst": ".typ",
    "wiki markup": ".wiki .mediawiki",
    "Word": ".doc .docx",
}
_NAMES = {suffix: name for name, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
XML_SUFFIXES = frozenset({".xml", ".sgml"})
"""Most such files are no documentation, so the content decides."""
_XML = {
    "DocBook": re.compile(r"docbook\.org/ns/|//DTD DocBook|<(?:sect1|refentry|programlisting)\b"),
    "DITA": re.compile(r"//DTD DITA"),
}


def is_unread(path: str) -> bool:
    return suffix_of(path) in _NAMES and suffix_of(path) not in page_suffixes()


def unread_reason(path: str, text: str = "") -> str | None:
    name = _NAMES[suffix_of(path)] if is_unread(path) else None
    if suffix_of(path) in XML_SUFFIXES:
        name = next((each for each, mark in _XML.items() if mark.search(text)), None)
    return name and f"{name} is a format that c7score does not read"
