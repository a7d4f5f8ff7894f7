"""Read one docstring: reStructuredText or Markdown, with Google's or NumPy's sections.

griffe's parsers of these styles give no line numbers, which every block needs.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from textwrap import dedent

from c7score.readers.docstrings.examples import code_ranges
from c7score.readers.includes import Includes
from c7score.readers.markdown.reader import Markdown
from c7score.readers.parts import (
    ADDRESS,
    PLAIN,
    Code,
    Documented,
    Heading,
    Part,
    Text,
    code,
    included,
)
from c7score.readers.python.modules import Definition
from c7score.readers.python.source import Docstring
from c7score.readers.rst.reader import Rst, plain
from c7score.snippets.places import Excerpt

_LISTS = re.compile(
    r"(?:keyword |other )?(?:args|arguments|param(?:eter)?s)|attributes|methods|raises?|receives?"
    r"|returns?|yields?|warns",
    re.IGNORECASE,
)
_GOOGLE = re.compile(r"([A-Z][A-Za-z]*+(?: [A-Za-z]++){0,2}):")
_EXAMPLE = re.compile(r"examples?(?: \w++)?|(?:\w++ )?(?:usage|examples?)", re.IGNORECASE)
_TITLED = re.compile(
    rf"{_LISTS.pattern}|{_EXAMPLE.pattern}|notes?|warnings?|see also|tip|todo", re.IGNORECASE
)
_UNDERLINE = re.compile(r"-{3,}+|={3,}+")
_FENCE = re.compile(r"^ *+(`{3,}+|~{3,}+(?=\w))[^`\n]*+$", re.MULTILINE)
_RST = re.compile(r"^ *+\.\. [\w:-]{1,60}?::|(?<!:)::\n\n++ |:\w++:`", re.MULTILINE)
_REMARK = re.compile(
    r"\.\. (?:version\w++|deprecated)::(?: ++[\d.]++$)?|\.\. (?:note|warning)::", re.M
)
_FIELD = re.compile(r"^ *+:(?:param |)([\w *\\.]{1,80}+):(?= |$)", re.MULTILINE)
_PARAGRAPH = re.compile(r"(?:^ *+\S[^\n]*+\n?)++", re.MULTILINE)


def object_section(
    name: str, definition: Definition, is_markdown: bool, includes: Includes
) -> Documented:
    parts: list[Part] = []
    if definition.kind != "module":
        parts.append(Text(f"`{_signature(name, definition)}`", definition.first))
    if definition.doc:
        parts += _read_docstring(definition.doc, is_markdown, includes)
    for parameter, doc in definition.parameters:
        parts += [Text(f"`{parameter}`:", doc.line), *_read_docstring(doc, True, includes)]
    return Documented(name, "", definition.first, raw_text(definition), tuple(parts))


def raw_text(definition: Definition) -> str:
    """Without the docstring's own quotes, or the advisory rules would take it for a quotation."""
    lines = definition.module.lines[definition.first - 1 : definition.last]
    return "\n".join(lines).replace('"""', "   ")


def _signature(name: str, definition: Definition) -> str:
    if definition.kind != "class":
        return name + definition.signature
    constructor = definition.members.get("__init__") or definition.members.get("__new__")
    return f"class {name}{constructor.signature.removesuffix(' -> None') if constructor else ''}"


def _read_docstring(doc: Docstring, is_markdown: bool, includes: Includes) -> Iterator[Part]:
    """`is_markdown` is what the site expects. Clear signs of the other markup override it."""
    is_markdown = bool(_FENCE.search(doc.text)) or (is_markdown and not _RST.search(doc.text))
    parts = _Style(is_markdown, includes).sections(doc.text.split("\n"), doc.line)
    for part in included(parts, Excerpt(doc.text, doc.spans), doc.line) if doc.spans else parts:
        if isinstance(part, Heading):
            yield Text(part.title, part.line)
        elif isinstance(part, Code) and _is_untagged_session(part):
            yield part._replace(block=replace(part.block, language="pycon"))
        else:
            yield part


def _is_untagged_session(part: Code) -> bool:
    return part.block.language in ("", PLAIN) and part.block.code.startswith(">>>")


def _unfenced(lines: list[str]) -> Iterator[int]:
    """The index of each line that is outside fences and not blank."""
    fence = ""
    for at, line in enumerate(lines):
        if fence:
            if line.strip().startswith(fence) and not line.strip(f" {fence[0]}"):
                fence = ""
        elif opening := _FENCE.match(line):
            fence = opening[1]
        elif line.strip():
            yield at


def _dedented(lines: list[str]) -> list[str]:
    return dedent("\n".join(lines)).split("\n")


def _indented_until(lines: list[str], start: int) -> int:
    return next((at for at in range(start, len(lines)) if lines[at][:1].strip()), len(lines))


@dataclass(frozen=True)
class _Style:
    is_markdown: bool
    includes: Includes

    def sections(self, lines: list[str], first: int) -> Iterator[Part]:
        start, title = 0, ""
        for at in _unfenced(lines):
            if at < start or lines[at][0] == " ":
                continue
            below, further = [*lines[at + 1 : at + 3], "", ""][:2]
            google = _GOOGLE.fullmatch(lines[at].rstrip())
            if _UNDERLINE.fullmatch(below.rstrip()) and _GOOGLE.fullmatch(f"{lines[at].rstrip()}:"):
                yield from self._section(title, lines[start:at], first + start)
                start, title = at + 2, lines[at].rstrip()
                yield Text(title, first + at)
            elif google and _TITLED.fullmatch(google[1]) and (below or further).startswith(" "):
                yield from self._section(title, lines[start:at], first + start)
                start, title = _indented_until(lines, at + 1), ""
                yield Text(google[0], first + at)
                body = _dedented(lines[at + 1 : start])
                is_code_block = self.is_markdown and not below and not _LISTS.fullmatch(google[1])
                if is_code_block and not re.search(r"```|~~~|>>>", "\n".join(body)):
                    yield from self._markup(lines[at + 1 : start], first + at + 1)
                else:
                    yield from self._section(google[1], body, first + at + 1)
        yield from self._section(title, lines[start:], first + start)

    def _section(self, title: str, lines: list[str], first: int) -> Iterator[Part]:
        start = 0
        for at, end in code_ranges(lines) if _EXAMPLE.fullmatch(title) else ():
            yield from self._doctests(lines[start:at], first + start)
            yield code("python", dedent("\n".join(lines[at:end])), first + at)
            start = end
        # What is indented under an item of a list describes it, where Markdown would see code.
        for at in _unfenced(lines) if _LISTS.fullmatch(title) else ():
            is_item = at >= start and lines[at][0] not in " >." and not lines[at].endswith("::")
            end = _indented_until(lines, at + 1) if is_item else 0
            if end and any(lines[at + 1 : end]):
                yield from self._doctests(lines[start:at], first + start)
                yield from self._doctests([lines[at], *_dedented(lines[at + 1 : end])], first + at)
                start = end
        yield from self._doctests(lines[start:], first + start)

    def _doctests(self, lines: list[str], first: int) -> Iterator[Part]:
        """Markdown takes a doctest for a quote, and either markup joins it to the line above."""
        start = 0
        for at in _unfenced(lines):
            if at < start or not lines[at].lstrip().startswith(">>>"):
                continue
            indent = len(lines[at]) - len(lines[at].lstrip())
            above = lines[at - 1] if at else ""
            if not indent or (self.is_markdown and (indent < 4 or above[:1].isalpha())):
                yield from self._markup(lines[start:at], first + start)
                start = at + 1
                while (
                    start < len(lines) and lines[start].strip() and not _FENCE.match(lines[start])
                ):
                    start += 1
                yield code("pycon", dedent("\n".join(lines[at:start])), first + at)
        yield from self._markup(lines[start:], first + start)

    def _markup(self, lines: list[str], first: int) -> Iterator[Part]:
        text = "\n".join(lines)
        if not text.strip():
            return
        if self.is_markdown:
            yield from Markdown().parts(text, first, self.includes)
            return
        prose = _REMARK.sub("", text)
        if any(mark in prose for mark in ("::", ">>>", ".. ", ADDRESS)):
            yield from Rst().parts(text, first, self.includes)
            return
        # Most docstrings hold no code, and parsing them with docutils would dominate the run.
        for paragraph in _PARAGRAPH.findall(_FIELD.sub(r"\1:", prose)):
            yield Text(
                plain("\n".join(line.strip() for line in paragraph.split("\n")).strip()), first
            )
