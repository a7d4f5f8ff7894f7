"""Jekyll's Liquid tags: `highlight`, `raw`, `include` and `include_relative`.

Hexo's `codeblock` and the quoted includes of MkDocs plugins are written the same way.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from textwrap import dedent

from c7score.code.tags import MARKDOWN
from c7score.readers.includes import language_of
from c7score.readers.markdown.dialects.base import Ahead, Dialect, Fence, Page
from c7score.readers.markdown.dialects.filling import Target, any_file, expand, filled
from c7score.readers.parts import PLAIN, Code, Part, Text, code

_REST = r"((?:(?!-?%\}|\{%).){0,2000}+)-?%\}"
_CODE = re.compile(rf"\{{%-? *+(end)?(highlight|codeblock)\b{_REST}")
_LANGUAGE = re.compile(r"\blang:([\w+#-]++)|^ *+([\w+#-]++)(?![^ ])(?!.* lang:)")
_INCLUDE = re.compile(
    rf"""\{{%-?\s*+(include(?:_relative|_cached|-markdown)?)\s++(["']?)([\w./@-]++)\2(?=\s|-?%){_REST}""",
    re.DOTALL,
)
_LINE = re.compile(rf"^[ \t]*+{_INCLUDE.pattern}$", re.MULTILINE)
_OPTION = re.compile(r"""\b(start|end|content)=(?:"([^"]*+)"|'([^']*+)')""")
_RAW = re.compile(r"\{%-? *+(end)?raw *+-?%\}")
# These have a `raw` tag of their own, which their docs show.
_OTHER_TEMPLATES = frozenset({"jinja", "jinja2", "j2", "twig", "njk", "nunjucks", "django"})
_TEMPLATES = _OTHER_TEMPLATES | MARKDOWN | {"liquid", "html", "", PLAIN}


@dataclass
class _Raw:
    """Between `raw` and `endraw`, tags are shown as they are."""

    is_open: bool = False


def is_raw(page: Page) -> bool:
    return page.state(_Raw).is_open


def _target(tag: re.Match[str]) -> Target:
    options = {name: one or other for name, one, other in _OPTION.findall(tag[4])}
    marks = {"start-after": options.get("start", ""), "end-before": options.get("end", "")}
    is_relative = tag[2] or tag[1] == "include_relative"
    return tag[3] if is_relative else f"_includes/{tag[3]}", marks if tag[2] else {}


def _closing(tag: re.Match[str], end: int) -> re.Match[str] | None:
    """The next closing tag, but for those that the block shows between `raw` and `endraw`."""
    text = tag.string
    after = _CODE.search(text, tag.end(), end)
    if after and (marks := _RAW.findall(text, tag.end(), after.start())) and not marks[-1]:
        shown_until = _RAW.search(text, after.end(), end)
        after = _CODE.search(text, shown_until.end(), end) if shown_until else None
    return after if after and after[1] and after[2] == tag[2] else None


def _claim(ahead: Ahead) -> int | None:
    tag = ahead.match(_CODE)
    found = _closing(tag, ahead.end) if tag else ahead.match(_INCLUDE) or ahead.match(_RAW)
    return found.end() if found else None


def _read(text: str, line: int, page: Page) -> Iterator[Part]:
    raw = page.state(_Raw)
    if tag := _RAW.match(text):
        raw.is_open = not _RAW.findall(text)[-1]
        yield Text(_RAW.sub("", text).strip(), line)
        return
    if (tag := _CODE.match(text)) and (closing := _closing(tag, len(text))):
        named = _LANGUAGE.search(tag[3])
        language = named[1] or named[2] if named else PLAIN
        body = dedent(text[tag.end() : closing.start()])
        yield from _liquid(Fence(language, language, body, line - 1), page)
        tag = closing
    elif (tag := _INCLUDE.match(text)) and not raw.is_open:
        yield from _include(tag, line, page)
    else:
        yield Text(text, line)
        return
    if rest := text[tag.end() :].strip():
        yield from page.parts(rest, line + text.count("\n"))


def _include(tag: re.Match[str], line: int, page: Page) -> Iterator[Part]:
    parts = any_file(_target(tag), line, page)
    if tag[3].endswith(".html"):
        # A piece of layout, such as a note's frame. Its indented markup is no example.
        parts = (part for part in parts if isinstance(part, Code) and part.block.info)
    yield from parts
    for name, one, other in _OPTION.findall(tag[4]):
        if name == "content":
            yield Text(one or other, line)


def _liquid(fence: Fence, page: Page) -> Iterable[Part]:
    """A block's code once Liquid has run."""
    body = fence.body
    if _RAW.search(body):
        lines = body.split("\n")
        while lines and not _RAW.sub("", lines[-1]).strip():
            lines.pop()
        body = _RAW.sub("", "\n".join(lines))
    elif _LINE.search(body) and not is_raw(page):
        return filled(fence, expand(fence, _LINE, lambda tag: [_target(tag)], page), page)
    return [code(fence.language, body, fence.line + 1, fence.cut_off, fence.info)]


def _fence(fence: Fence, page: Page) -> Iterable[Part] | None:
    """Many sites show Liquid without running it, so only the plain cases are taken."""
    language, body = fence.language.lower(), fence.body.strip()
    if is_raw(page) or language in _OTHER_TEMPLATES:
        return None
    if any(not tag[1] for tag in _RAW.finditer(body)):
        is_run = language not in _TEMPLATES or bool(_RAW.match(body))
    elif (tag := _LINE.search(body)) and language not in _TEMPLATES:
        included = language_of(tag[3])
        is_run = included != "html" and (not tag[2] or included == language)
    else:
        return None
    return _liquid(fence, page) if is_run else None


DIALECT = Dialect(r"\{%-? *+(?:highlight|codeblock|include|raw|endraw|$)", _claim, _read, _fence)
