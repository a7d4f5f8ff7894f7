"""The shortcut for plain reStructuredText reads a page just as docutils does."""

import random
from dataclasses import asdict

from c7score.readers.documents import read_page
from c7score.readers.includes import NoIncludes
from c7score.readers.rst import reader as rst

USUAL = [
    *("Some words.", "Run this::", "Or this ::", "``code`` first", ":class:`A` is one", "a \\ b  "),
    *(".. note:: Mind", ".. code-block:: python", ".. _label:", ".. _site: https://example.com"),
    *("Run::\n\n    x = 1", ".. note::\n\n  Inner::\n\n      y = 2\n\n  End.", "(in brackets)"),
]
ODD = [
    *("::", "A. Letter", "i) roman", "b.", "- item", "1. one", "  two", "     five", "   ", "--"),
    *("====", "____", ":field: value", ":a:`b` c: d", "Escaped\\::", ".. comment", "..", ">>> x"),
    *("| line", "a\fb", "no\xa0break", "x:::", ".. |a| replace:: b", "__ anonymous", "-a  option"),
]


def read(text):
    includes = NoIncludes("page.rst")
    return asdict(read_page(text, "page.rst", "page.rst", includes)), includes.warnings


def test_seeded_pages_are_read_as_docutils_reads_them(monkeypatch):
    chance, pages = random.Random(0), []
    for _ in range(300):
        lines = chance.choices(USUAL * 6 + ODD, k=chance.randint(1, 5))
        breaks = chance.choices(["\n", "\n\n", "\n\n", "\n\n\n"], k=len(lines))
        pages.append("Title\n=====\n\n" + "".join(map(str.__add__, lines, breaks)))
    quick = list(map(read, pages))
    monkeypatch.setattr(rst, "plain_leaves", lambda text: None)
    assert quick == list(map(read, pages))
