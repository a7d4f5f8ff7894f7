"""Turn what a code component is given into a block: an imported file, a string, or plain text."""

import re
from textwrap import dedent

from c7score.readers.includes import language_of, relative
from c7score.readers.markdown.dialects.base import Page
from c7score.readers.markdown.dialects.jsx import Element, Value, literal
from c7score.readers.markdown.dialects.mdx_modules import Names, raw_file
from c7score.readers.parts import Part, code, included_code

_CLASS = re.compile(r"\blanguage-([\w+#-]++)")
_REFERENCE = re.compile(
    r"""(?:require\(\s*+["']([^"'\n]++)["']\s*+\)|([\w$]++))"""
    r"(?:\.default\b)?(?:\.(?:trim\w*+|toString)\(\))?(\.[\s\S]*+)?"
)


def imported_file(value: Value, page: Page) -> str | None:
    found = _REFERENCE.fullmatch(value.text) if value.is_expression else None
    if found is None:
        return None
    return raw_file(found[1]) if found[1] else page.state(Names).files.get(found[2])


def block(element: Element, value: Value, line: int, page: Page) -> list[Part] | None:
    """None if only running the page would tell what the value is."""
    named = _CLASS.search(element.word("className", "class"))
    language = element.word("language", "lang") or (named[1] if named else "")
    language = "".join(language.split()[:1])
    title = element.word("title", "filename")
    info = f'{language} title="{title}"'.strip() if title else language
    reference = _REFERENCE.fullmatch(value.text) if value.is_expression else None
    strings = page.state(Names).strings
    parts: list[Part]
    if target := imported_file(value, page):
        page.state(Names).used.add(reference[2] if reference else "")
        source = page.includes.code(target, relative(target), line)
        if source is None or not source.text.strip():
            return []
        parts = [included_code(language or language_of(target), source, info=info)]
    elif reference and reference[2] in strings:
        text, first = strings[reference[2]]
        if not page.state(Names).may_repeat(text):
            return None
        parts = [code(language, dedent(text), first, info=info)]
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
    return parts
