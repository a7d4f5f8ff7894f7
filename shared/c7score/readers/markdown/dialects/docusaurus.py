"""Docusaurus: `<CodeBlock>`, the wrappers that sites write for it, and imported partials."""

import html
import re
from collections.abc import Iterable

from c7score.readers.markdown.dialects.base import Page
from c7score.readers.markdown.dialects.jsx import Element, Value, literal
from c7score.readers.markdown.dialects.mdx_code import block, imported_file
from c7score.readers.markdown.dialects.mdx_modules import Names
from c7score.readers.markdown.dialects.mdx_partials import include_partial
from c7score.readers.parts import Part

CODE_BLOCK = r"(?:[A-Z]\w{0,40}?)?(?:Code(?:[Bb]lock|Snippet|Sample|Example)|SyntaxHighlighter)\b"
_CODE_BLOCK = re.compile(CODE_BLOCK)
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")


def read(element: Element, line: int, page: Page) -> Iterable[Part] | None:
    if element.name in page.state(Names).partials:
        return include_partial(element.name, line, page)
    children = [each for each in element.children or () if not _is_comment(each)]
    shown = [each for each in children if each.text.strip()]
    # Whatever a wrapper is called, the text of a file that it is given is code.
    given = [*shown, *element.attributes.values()]
    files = [each for each in given if not (imported_file(each, page) or ".svg").endswith(".svg")]
    if files:
        return [part for each in files for part in block(element, each, line, page) or ()]
    if not shown or not (_CODE_BLOCK.match(element.name) or element.word("language")):
        return None
    if len(shown) == 1 and shown[0].is_expression:
        return block(element, shown[0], line, page)
    return block(element, Value("".join(map(_written, children)), children[0].line), line, page)


def _is_comment(child: Value) -> bool:
    return child.is_expression and child.text.startswith("/*") and child.text.endswith("*/")


def _written(child: Value) -> str:
    if child.is_expression:
        text = literal(child.text)
        return f"{{{child.text}}}" if text is None else text
    return html.unescape(_ESCAPE.sub(r"\1", child.text))
