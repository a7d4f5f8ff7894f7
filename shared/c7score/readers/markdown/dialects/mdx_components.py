"""Read the components that stand for code or for another file, one function a site generator."""

import html
import re
from collections.abc import Iterable
from textwrap import dedent

from c7score.readers.includes import language_of, relative
from c7score.readers.markdown.dialects.base import Page
from c7score.readers.markdown.dialects.fumadocs import read_include
from c7score.readers.markdown.dialects.jsx import Element, Value, literal
from c7score.readers.markdown.dialects.mdx_imports import (
    PAGE_SUFFIXES,
    PARTIAL,
    Names,
    include_partial,
    raw_file,
)
from c7score.readers.parts import Part, code, included_code

CODE_BLOCK = r"(?:[A-Z]\w{0,40}?)?(?:Code(?:[Bb]lock|Snippet|Sample|Example)|SyntaxHighlighter)\b"
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
_CLASS = re.compile(r"\blanguage-([\w+#-]++)")
_REFERENCE = re.compile(
    r"""(?:require\(\s*+["']([^"'\n]++)["']\s*+\)|([\w$]++))"""
    r"(?:\.default\b)?(?:\.(?:trim\w*+|toString)\(\))?(\.[\s\S]*+)?"
)


def read_component(element: Element, line: int, page: Page) -> Iterable[Part] | None:
    """None if no site generator has such a component."""
    for read in (read_include, _read_mintlify, _read_starlight, _read_docusaurus):
        if (parts := read(element, line, page)) is not None:
            return parts
    return None


def _read_mintlify(element: Element, line: int, page: Page) -> Iterable[Part] | None:
    """`<Snippet file="..." />`. Its imported snippets are partials, as in Docusaurus."""
    name = element.word("file").lstrip("/")
    if element.name != "Snippet" or not name.endswith(PAGE_SUFFIXES):
        return None
    return page.include(f"snippets/{name.removeprefix('snippets/')}", PARTIAL, line)


def _read_starlight(element: Element, line: int, page: Page) -> Iterable[Part] | None:
    """`<Code code={...} />`, and other components that take code that way."""
    value = element.attributes.get("code")
    # In <Status code="404" /> it is no program.
    is_code = element.name == "Code" or element.name.endswith("CodeBlock")
    if value and (is_code or element.word("lang", "language") or value.text.startswith("`")):
        return _block(element, value, line, page)
    return None


def _read_docusaurus(element: Element, line: int, page: Page) -> Iterable[Part] | None:
    """`<CodeBlock>`, the wrappers that sites write for it, and imported partials."""
    if element.name in page.state(Names).partials:
        return include_partial(element.name, line, page)
    children = [each for each in element.children or () if not _is_comment(each)]
    shown = [each for each in children if each.text.strip()]
    # Whatever a wrapper is called, the text of a file that it is given is code.
    given = [*shown, *element.attributes.values()]
    files = [each for each in given if not (_imported_file(each, page) or ".svg").endswith(".svg")]
    if files:
        return [part for each in files for part in _block(element, each, line, page) or ()]
    if not shown or not (re.match(CODE_BLOCK, element.name) or element.word("language")):
        return None
    if len(shown) == 1 and shown[0].is_expression:
        return _block(element, shown[0], line, page)
    return _block(element, Value("".join(map(_child_text, children)), children[0].line), line, page)


def _is_comment(child: Value) -> bool:
    return child.is_expression and child.text.startswith("/*") and child.text.endswith("*/")


def _child_text(child: Value) -> str:
    if child.is_expression:
        text = literal(child.text)
        return f"{{{child.text}}}" if text is None else text
    return html.unescape(_ESCAPE.sub(r"\1", child.text))


def _imported_file(value: Value, page: Page) -> str | None:
    found = _REFERENCE.fullmatch(value.text) if value.is_expression else None
    if found is None:
        return None
    return raw_file(found[1]) if found[1] else page.state(Names).files.get(found[2])


def _block(element: Element, value: Value, line: int, page: Page) -> list[Part] | None:
    """From an imported file, a string or plain text. None if only running the page would tell."""
    named = _CLASS.search(element.word("className", "class"))
    language = element.word("language", "lang") or (named[1] if named else "")
    language = "".join(language.split()[:1])
    title = element.word("title", "filename")
    info = f'{language} title="{title}"'.strip() if title else language
    reference = _REFERENCE.fullmatch(value.text) if value.is_expression else None
    names = page.state(Names)
    if target := _imported_file(value, page):
        names.used.add(reference[2] if reference else "")
        source = page.includes.code(target, relative(target), line)
        if source is None or not source.text.strip():
            return []
        block = included_code(language or language_of(target), source, info=info)
    elif reference and reference[2] in names.strings:
        text, first = names.strings[reference[2]]
        if not names.may_repeat(text):
            return None
        block = code(language, dedent(text), first, info=info)
    elif (written := literal(value.text) if value.is_expression else value.text) is not None:
        if not written.strip():
            return []
        return [code(language, dedent(written), line + value.line, info=info)]
    else:
        return None
    if reference and reference[3]:
        change = " ".join(reference[3][:60].split())
        message = f"the code of <{element.name[:60]}> was read whole, as {change!r} is not run."
        page.includes.warn(line, message)
    return [block]
