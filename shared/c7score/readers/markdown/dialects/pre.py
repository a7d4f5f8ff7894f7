"""HTML's `<pre>`, whose lines are code even where they look like Markdown."""

import html
import re
from collections.abc import Iterator
from textwrap import dedent

from c7score.readers.markdown.dialects.base import Ahead, Dialect, Page
from c7score.readers.parts import PLAIN, Part, included_code
from c7score.snippets.places import excerpt

_TAG = re.compile(r"<(/?)pre(?:\s[^<>]*+)?>", re.IGNORECASE)
_BEFORE = re.compile(r"(?:<(?!pre\b)[a-z]\w*+[^<>\n]*+> *+){0,6}+")
_CODE = re.compile(r"\s*+<code\b[^<>]*+>")
_LANGUAGE = re.compile(r"""\b(?:lang(?:uage)?(?:-|=["']?)|brush: *+)([\w+#-]++)""")
# Any other name in angle brackets is more likely code that was not escaped.
_STYLING = re.compile(
    r"</?(?:code|span|font|a|b|i|u|em|strong|mark|kbd|samp|var|small|ins|del)(?:\s[^<>]*+)?>"
)
_BREAK = re.compile(r"<br ?/?>\n?")
_ENTITY = re.compile(r"&#?\w{1,30};")


def _claim(ahead: Ahead) -> int | None:
    before = ahead.match(_BEFORE)
    opening = before and _TAG.match(ahead.text, before.end(), ahead.end)
    closing = opening and _TAG.search(ahead.text, opening.end(), ahead.end)
    return closing.end() if closing and closing[1] else None


def _read(text: str, line: int, page: Page) -> Iterator[Part]:
    tags, start = _TAG.finditer(text), 0
    for opening, closing in zip(tags, tags, strict=False):
        yield from page.parts(text[start : opening.start()].strip(), line)
        inner = _CODE.match(text, opening.end())
        first = (inner or opening).end()
        line += text.count("\n", start, first)
        attributes = text[opening.start() : first]
        if "mermaid" not in attributes:
            named = _LANGUAGE.search(attributes)
            source = excerpt(text[first : closing.start()], "", line)
            if (body := _code(source.text)).strip():
                language = named[1] if named else PLAIN
                yield included_code(language, source._replace(text=body), info=language)
        line += text.count("\n", first, closing.end())
        start = closing.end()
    yield from page.parts(text[start:].strip(), line)


def _code(markup: str) -> str:
    text = markup.rstrip().removesuffix("</code>").rstrip()
    if text.lstrip().startswith("{`") and text.endswith("`}"):
        return dedent(text.replace("{`", "", 1)[:-2])  # A string in MDX.
    text = _STYLING.sub("", _BREAK.sub("\n", text))
    return dedent(_ENTITY.sub(lambda found: html.unescape(found[0]), text))


DIALECT = Dialect(rf"{_BEFORE.pattern}<(?:pre|PRE)(?:[ >]|$)", _claim, _read)
