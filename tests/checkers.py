"""Examples for tests that call a checker without reading any docs."""

from c7score.languages.examples import Example
from c7score.snippets.model import Block, Snippet


def example_of(code, tag, page):
    return Example(Snippet("Example", blocks=(Block(tag, code),), path=page), 0, page)


def violations(outcome):
    return [each for its in outcome.violations.values() for each in its]
