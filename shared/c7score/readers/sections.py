"""How each section of a page becomes a snippet."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from c7score.limits import check_snippet_count
from c7score.readers.parts import Code, Comment, Documented, Failure, Heading, Part, code
from c7score.snippets.model import Format, Snippet

__all__ = ["Heading", "code", "sections"]

_INHERITED_LENGTH = 600
_MAX_HEADING = 200


@dataclass
class _Section:
    heading: Heading
    prose: list[str] = field(default_factory=list)
    code: list[Code] = field(default_factory=list)
    length: int = 0
    """Of the prose so far, with a blank line after each paragraph."""
    waiting: list[str] = field(default_factory=list)
    """The comments since the last paragraph or block."""
    objects: list[Documented] = field(default_factory=list)

    def add(self, part: Part) -> None:
        if isinstance(part, Code):
            offset, comment = max(0, self.length - 2), "\n".join(self.waiting)
            block = replace(part.block, offset=offset, comment=comment)
            self.code.append(part._replace(block=block))
            self.waiting.clear()
        elif isinstance(part, Comment):
            self.waiting.append(part.text)
        elif isinstance(part, Documented):
            self.objects.append(part)
        elif isinstance(part, Failure):
            if self.code:
                last = self.code[-1]
                self.code[-1] = last._replace(block=replace(last.block, error=part.text))
        elif not isinstance(part, Heading) and re.search(r"\w", part.text):
            self.prose.append(part.text)
            self.length += len(part.text) + 2
            self.waiting.clear()


def sections(parts: Iterable[Part], text: str, path: str, source: str, title: str) -> list[Snippet]:
    """`title` is used for any content before the first heading."""
    found = [_Section(Heading(0, title, 1))]
    comments = []
    for part in parts:
        if isinstance(part, Heading):
            if part.level or len(found) > 1:
                found.append(_Section(part))
                check_snippet_count(len(found) - 1, path)
            else:
                found[0].heading = part
        else:
            found[-1].add(part)
            if isinstance(part, Comment):
                comments.append(part.text)
    # The file's name stands in for the title only where the page gives none.
    has_title = found[0].heading.title == title and len(found) > 1 and found[1].heading.level == 1
    lines = text.split("\n")
    ends = [section.heading.line - 1 for section in found[1:]] + [len(lines)]
    parents: list[tuple[int, str, tuple[str, ...]]] = []
    snippets: list[Snippet] = []
    # Sections that make no snippet join a neighbour, so that the advisory rules read every line.
    read = 0
    objects: dict[int, list[Snippet]] = {}
    for section, end in zip(found, ends, strict=True):
        level, title, line = section.heading
        while parents and parents[-1][0] >= level:
            parents.pop()
        prose = "\n\n".join(section.prose)
        _, inherited, above = parents[-1] if parents else (0, "", ())
        name = title[:_MAX_HEADING]
        above = above[:-1] if above[-1:] == (name,) else above
        own = (*above, name) if name and (level or not has_title) else above
        parents.append((level, prose.partition("\n\n")[0][:_INHERITED_LENGTH] or inherited, own))
        blocks = (each.block if prose else replace(each.block, offset=-1) for each in section.code)
        raw = "\n".join(lines[line - 1 : end])
        # A section of nothing but a comment is kept, since comments can hide text.
        if prose or section.code or "<!--" in raw or "{/*" in raw:
            snippets.append(
                Snippet(
                    title=title,
                    description=prose or (inherited if section.code else ""),
                    source=source,
                    blocks=tuple(blocks),
                    path=path,
                    line=line,
                    format=Format.DOCS,
                    prose=not section.code,
                    raw="\n".join(lines[min(read, line - 1) : end]),
                    lead=max(0, line - 1 - read),
                    cut_off=any(each.cut_off for each in section.code),
                    cut_block=next((i for i, each in enumerate(section.code) if each.cut_off), -1),
                    headings=above,
                    comments=() if snippets else tuple(comments),
                )
            )
            read = end
        for each in section.objects:
            made = _object_snippet(each, path, source, own, comments)
            objects.setdefault(len(snippets), []).append(made)
    if snippets and read < len(lines):
        last = snippets[-1]
        snippets[-1] = replace(last, raw="\n".join(lines[last.line - 1 - last.lead :]))
    check_snippet_count(len(snippets) + sum(map(len, objects.values())), path)
    return _interleave(snippets, objects)


def _interleave(snippets: list[Snippet], objects: dict[int, list[Snippet]]) -> list[Snippet]:
    """`objects` holds those that follow each number of snippets."""
    ordered = objects.get(0, [])
    for count, snippet in enumerate(snippets, 1):
        ordered += [snippet, *objects.get(count, ())]
    return ordered


def _object_snippet(
    documented: Documented, path: str, source: str, above: tuple[str, ...], comments: list[str]
) -> Snippet:
    """Its source is the page that shows it, and its path the file in which to mend it."""
    section = _Section(Heading(0, documented.title, documented.first))
    for part in documented.parts:
        section.add(part)
    cut_block = next((i for i, each in enumerate(section.code) if each.cut_off), -1)
    return Snippet(
        title=documented.title,
        description="\n\n".join(section.prose),
        source=source,
        blocks=tuple(each.block for each in section.code),
        path=documented.path or path,
        line=documented.first,
        format=Format.DOCS,
        prose=not section.code,
        raw=documented.raw,
        cut_off=cut_block >= 0,
        cut_block=cut_block,
        headings=above,
        comments=(
            *comments,
            *(each.text for each in documented.parts if isinstance(each, Comment)),
        ),
    )
