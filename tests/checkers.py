"""Examples for tests that call a checker without reading any docs."""

from c7score.languages.examples import examples_of
from c7score.snippets.model import Block, Format, Library, Snippet


def example_of(code, tag, page):
    snippet = Snippet("Example", blocks=(Block(tag, code),), path=page, format=Format.DOCS)
    return examples_of(Library("docs", (snippet,)))[0]


def violations(outcome):
    return [each for its in outcome.violations.values() for each in its]
