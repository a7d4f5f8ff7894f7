"""mdBook: `{{#include}}`, `{{#rustdoc_include}}`, `{{#playground}}` and Rust's hidden lines."""

import re
from collections.abc import Iterator

from c7score.readers.context7.fences import MARKDOWN
from c7score.readers.includes import relative
from c7score.readers.markdown.dialects.base import Dialect, Fence, Page
from c7score.readers.markdown.dialects.filling import Target, any_file, expand, filled, is_page
from c7score.readers.parts import Part
from c7score.snippets.places import Excerpt, Span

_NAME = r"\{\{ *+#(?:include|rustdoc_include|playground|playpen) ++"
_TAG = re.compile(rf"(?<!\\){_NAME}([^\s{{}}]++)[^\n{{}}]*+\}}\}}")
_LINE = re.compile(rf"^[ \t]*+{_TAG.pattern}$", re.MULTILINE)
_ESCAPE = re.compile(r"\\(?=\{\{ *+#)")
_HIDDEN = re.compile(r"^[ \t]*+#(?:[ \t]|$)", re.MULTILINE)
_SHOWN = re.compile(r"^([ \t]*+)#(?=#)", re.MULTILINE)
_TEMPLATES = frozenset({"hbs", "handlebars", "mustache"})


def _target(found: re.Match[str]) -> Target:
    """`file`, `file:anchor`, `file:2`, `file:2:`, `file::9` or `file:2:9`."""
    target, _, part = found[1].partition(":")
    first = part.partition(":")[0]
    if first and not first.isdecimal():
        return target, {"region": first, **relative(target)}
    return target, {"lines": part, **relative(target)}


def _read(text: str, line: int, page: Page) -> Iterator[Part]:
    if found := _TAG.match(text):
        target = _target(found)
        if target[0].endswith(".rs"):
            source = page.includes.code(*target, line) or Excerpt("", ())
            yield from filled(Fence("rust", "rust", "", line), _visible(source), page)
        else:
            yield from any_file(target, line, page)


def _fence(fence: Fence, page: Page) -> Iterator[Part] | None:
    language, body = fence.language.lower(), fence.body
    is_rust = language in ("rust", "rs")
    tags = list(_TAG.finditer(body))
    # Such a block shows how to write the tag: no sample of Markdown is taken from a source file.
    if language in _TEMPLATES or (
        language in MARKDOWN and not all(is_page(_target(tag)[0]) for tag in tags)
    ):
        tags = []
    if not (tags or _ESCAPE.search(body) or (is_rust and _HIDDEN.search(body))):
        return None
    if tags:
        source = expand(_fill_inline(fence, page), _LINE, lambda tag: [_target(tag)], page)
    else:
        source = Excerpt(body, (Span("", fence.line + 1, body.count("\n") + 1),))
    source = source._replace(text=_ESCAPE.sub("", source.text))
    return filled(fence, _visible(source) if is_rust else source, page)


def _fill_inline(fence: Fence, page: Page) -> Fence:
    """Follow the tags that share a line with other text, such as a version number."""
    lines = fence.body.split("\n")
    for index, text in enumerate(lines):
        if "{{" in text and not _LINE.match(text):
            pieces, start, line = [], 0, fence.line + 1 + index
            for tag in _TAG.finditer(text):
                source = page.includes.code(*_target(tag), line)
                value = source.text.strip() if source else ""
                if "\n" in value:
                    page.includes.warn(line, "this include of several lines needs its own line.")
                    value = ""
                pieces += [text[start : tag.start()], value]
                start = tag.end()
            lines[index] = "".join([*pieces, text[start:]])
    return fence._replace(body="\n".join(lines))


def _visible(source: Excerpt) -> Excerpt:
    """Leave out the lines that start with `# `, unless the block has no others."""
    if not _HIDDEN.search(source.text):
        return source
    places = ((span.path, span.line + i) for span in source.spans for i in range(span.length))
    lines: list[str] = []
    spans: list[Span] = []
    for text, (path, line) in zip(source.text.split("\n"), places, strict=False):
        if not _HIDDEN.match(text):
            lines.append(text)
            if spans and (spans[-1].path, spans[-1].line + spans[-1].length) == (path, line):
                spans[-1] = spans[-1]._replace(length=spans[-1].length + 1)
            else:
                spans.append(Span(path, line, 1))
    text = _SHOWN.sub(r"\1", "\n".join(lines))
    return Excerpt(text, tuple(spans)) if text.strip() else source


DIALECT = Dialect(
    rf"(?:{_NAME}[^\s{{}}]|\{{\{{#title )[^\n{{}}]*+\}}\}}$",
    read=_read,
    fence=_fence,
    fence_hint=r"\{\{ *+#|\A(?i:rust|rs)\b",
)
