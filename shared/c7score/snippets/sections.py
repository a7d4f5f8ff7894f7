"""What every documentation parser yields, and how each section becomes a snippet."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from c7score.limits import check_snippet_count
from c7score.snippets.model import Block, Format, Snippet

PLAIN = "text"
"""The language of a block whose markup has no place for one."""
MAX_DEPTH = 12
"""Containers are parsed again at each level, so a bound on depth keeps the time linear."""
_INHERITED_LENGTH = 600


class Heading(NamedTuple):
    level: int
    title: str
    line: int


class Code(NamedTuple):
    block: Block
    cut_off: bool = False


class Text(NamedTuple):
    text: str
    line: int


Part = Heading | Code | Text


@dataclass
class _Section:
    heading: Heading
    prose: list[str] = field(default_factory=list)
    code: list[Code] = field(default_factory=list)


def code(language: str, text: str, line: int, cut_off: bool = False) -> Code:
    body = text.lstrip("\n")
    return Code(Block(language, body.rstrip(), line and line + len(text) - len(body)), cut_off)


def at_line(parts: Iterable[Part], line: int) -> Iterator[Part]:
    """Put included parts, which have no lines in the page, at the line that includes them."""
    for part in parts:
        if isinstance(part, Code):
            yield Code(Block(part.block.language, part.block.code), part.cut_off)
        else:
            yield part._replace(line=line)


def sections(parts: Iterable[Part], text: str, path: str, source: str, title: str) -> list[Snippet]:
    """`title` is used for any content before the first heading."""
    found = [_Section(Heading(0, title, 1))]
    for part in parts:
        if isinstance(part, Heading):
            if part.level or len(found) > 1:
                found.append(_Section(part))
                check_snippet_count(len(found) - 1, path)
            else:
                found[0].heading = part
        elif isinstance(part, Code):
            found[-1].code.append(part)
        elif re.search(r"\w", part.text):
            found[-1].prose.append(part.text)
    lines = text.split("\n")
    ends = [section.heading.line - 1 for section in found[1:]] + [len(lines)]
    parents: list[tuple[int, str]] = []
    snippets: list[Snippet] = []
    # Sections that make no snippet join a neighbour, so that the advisory rules read every line.
    read = 0
    for section, end in zip(found, ends, strict=True):
        level, title, line = section.heading
        while parents and parents[-1][0] >= level:
            parents.pop()
        prose = "\n\n".join(section.prose)
        inherited = parents[-1][1] if parents else ""
        parents.append((level, prose.partition("\n\n")[0][:_INHERITED_LENGTH] or inherited))
        raw = "\n".join(lines[line - 1 : end])
        # A section of nothing but a comment is kept, since comments can hide text.
        if prose or section.code or "<!--" in raw or "{/*" in raw:
            snippets.append(
                Snippet(
                    title=title,
                    description=prose or (inherited if section.code else ""),
                    source=source,
                    blocks=tuple(each.block for each in section.code),
                    path=path,
                    line=line,
                    format=Format.DOCS,
                    prose=not section.code,
                    raw="\n".join(lines[min(read, line - 1) : end]),
                    lead=max(0, line - 1 - read),
                    cut_off=any(each.cut_off for each in section.code),
                    cut_block=next((i for i, each in enumerate(section.code) if each.cut_off), -1),
                )
            )
            read = end
    if snippets and read < len(lines):
        last = snippets[-1]
        snippets[-1] = replace(last, raw="\n".join(lines[last.line - 1 - last.lead :]))
    return snippets
