"""Examples for tests that call a checker without reading any docs."""

import re

from c7score.languages.examples import examples_of
from c7score.snippets.model import Block, Format, Library, Snippet


def example_of(code, tag, page):
    return section_of([code], tag, page)[0]


def section_of(codes, tag, page):
    blocks = tuple(Block(tag, code) for code in codes)
    snippet = Snippet("Example", blocks=blocks, path=page, format=Format.DOCS)
    return examples_of(Library("docs", (snippet,)))


def marked(code, mark):
    """The line, the rule and the suggestion of each comment that expects a finding."""
    lines = enumerate(code.split("\n"), 1)
    return [(at, *found.groups("")) for at, line in lines if (found := re.search(mark, line))]


def violations(outcome):
    return [each for its in outcome.violations.values() for each in its]
