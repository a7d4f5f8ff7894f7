"""Make a snippet of each section of a page."""

import re
from bisect import bisect
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import groupby

from c7score.code.page_kinds import names_a_version
from c7score.limits import check_snippet_count
from c7score.readers.parts import Code, Comment, Documented, Failure, Heading, Part, Text
from c7score.snippets.model import Format, LostTarget, Snippet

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
        elif isinstance(part, Text) and re.search(r"\w", part.text):
            self.prose.append(part.text)
            self.length += len(part.text) + 2
            self.waiting.clear()

    def snippet(self, path: str, source: str, headings: tuple[str, ...], raw: str) -> Snippet:
        cut_block = next((at for at, each in enumerate(self.code) if each.cut_off), -1)
        return Snippet(
            title=self.heading.title,
            description="\n\n".join(self.prose),
            source=source,
            blocks=tuple(each.block for each in self.code),
            path=path,
            line=self.heading.line,
            format=Format.DOCS,
            prose=not self.code,
            raw=raw,
            cut_off=cut_block >= 0,
            cut_block=cut_block,
            headings=headings,
        )


def sections(parts: Iterable[Part], text: str, path: str, source: str, title: str) -> list[Snippet]:
    """`title` is used for any content before the first heading."""
    parts = list(parts)
    lost = [each for each in parts if isinstance(each, LostTarget)]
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
    last: int | None = None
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
        raw = "\n".join(lines[line - 1 : end])
        # A section of nothing but a comment is kept, since comments can hide text.
        is_last_chance = bool(lost) and last is None and section is found[-1]
        if prose or section.code or "<!--" in raw or "{/*" in raw or is_last_chance:
            made = section.snippet(path, source, above, "\n".join(lines[min(read, line - 1) : end]))
            if section.code and not prose:
                blocks = tuple(replace(block, offset=-1) for block in made.blocks)
                made = replace(made, description=inherited, blocks=blocks)
            own_comments = tuple(comments) if last is None else ()
            last = len(snippets)
            snippets.append(replace(made, lead=max(0, line - 1 - read), comments=own_comments))
            read = end
        snippets += (_object_snippet(each, path, source, own, comments) for each in section.objects)
    if last is not None and read < len(lines):
        made = snippets[last]
        snippets[last] = replace(made, raw="\n".join(lines[made.line - 1 - made.lead :]))
    check_snippet_count(len(snippets), path)
    is_versioned = any(names_a_version(section.heading.title) for section in found)
    _add_lost_targets(snippets, lost, path)
    return (
        [replace(each, page_has_versions=True) for each in snippets] if is_versioned else snippets
    )


def _add_lost_targets(snippets: list[Snippet], lost: list[LostTarget], path: str) -> None:
    """Each goes to the section whose source text has its line."""
    own = [at for at, each in enumerate(snippets) if each.path == path]
    starts = [snippets[at].line - snippets[at].lead for at in own]
    for place, targets in groupby(lost, lambda each: max(0, bisect(starts, each.line) - 1)):
        holder = snippets[own[place]]
        snippets[own[place]] = replace(holder, lost_targets=(*holder.lost_targets, *targets))


def _object_snippet(
    documented: Documented, path: str, source: str, above: tuple[str, ...], comments: list[str]
) -> Snippet:
    """Its source is the page that shows it, and its path the file that holds the docstring."""
    section = _Section(Heading(0, documented.title, documented.line))
    for part in documented.parts:
        section.add(part)
    own_comments = (each.text for each in documented.parts if isinstance(each, Comment))
    made = section.snippet(documented.path or path, source, above, documented.raw)
    return replace(made, comments=(*comments, *own_comments))
