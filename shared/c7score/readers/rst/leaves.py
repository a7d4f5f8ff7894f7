"""Parse a piece of reStructuredText with docutils, and list its paragraphs, blocks and comments."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from docutils import nodes
from docutils.frontend import get_default_settings
from docutils.parsers.rst import Parser, states
from docutils.utils import new_document


@cache
def _settings() -> Any:
    settings = get_default_settings(Parser)
    settings.report_level = settings.halt_level = 5
    settings.file_insertion_enabled = settings.raw_enabled = False
    settings.line_length_limit = 10**9
    return settings


class _Verbatim(states.Inliner):
    """Leaves inline markup as it is."""

    def parse(self, text: str, *context: Any, **named: Any) -> Any:
        return [nodes.Text(text)], []

    def init_customizations(self, settings: Any) -> None:
        pass

    def adjust_uri(self, uri: str) -> str:
        return uri


class Body(states.Body):
    """docutils finds a state by the name of its class."""

    def explicit_list(self, blank_finish: bool) -> None:
        """A run of directives needs no parser of its own, which only adds a warning."""


def leaves(text: str) -> Iterator[tuple[str, str]]:
    """The kind and the text of each paragraph, block and comment, in order."""
    # A substitution's definition is the one other place where a directive can run.
    text = re.sub(r"\.\. ++\|", ".. !", text)
    document = new_document("page", _settings())
    parser = Parser(inliner=_Verbatim())
    # Building all of its states for each piece and each list takes a third of a Sphinx site's run.
    parser.state_classes = (Body, states.Text, states.Line)
    parser.parse(text, document)
    waiting: list[nodes.Node] = [document]
    while waiting:
        node = waiting.pop()
        if isinstance(node, (nodes.system_message, nodes.target, nodes.label)):
            continue
        if isinstance(node, nodes.TextElement):
            yield type(node).__name__, node.astext()
        else:
            waiting += reversed(node.children)
