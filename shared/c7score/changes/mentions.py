"""Where the docs have a name, less the places that are meant to keep an old one."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from c7score.changes.change import CodeChange, read
from c7score.code.comments import switched_off
from c7score.code.lexer import Dialect, tokens
from c7score.code.page_kinds import is_a_record, tells_of_the_past
from c7score.languages.examples import Example, Page
from c7score.languages.manifests import shown
from c7score.readers.formats import page_suffixes
from c7score.readers.rst.reader import plain
from c7score.snippets.model import Snippet
from c7score.snippets.violations import IN_PROSE, Violation, shown_code
from c7score.text.lines import indent_of
from c7score.text.spelling import whole

RULE = "removed-name"


class Mention(NamedTuple):
    snippet: Snippet
    place: Violation
    line: str
    above: str
    """The code before this line, if it is in a block."""


def mentions(
    name: str, page: Sequence[Snippet], examples: Sequence[Example], change: CodeChange
) -> Iterator[Mention]:
    """`page` holds the sections of one file, and `examples` their blocks."""
    pattern, new = whole(name), change.new_name(name)
    whole_page = Page(list(page))
    is_outdated = (whole_page.may_be_outdated(page[0], p.name, p.version) for p in change.packages)
    if RULE in whole_page.switched_off or any(is_outdated):
        return
    in_blocks = set()
    for example in examples:
        lines = example.code.split("\n") if name in example.code else []
        for at, line in enumerate(lines):
            if not pattern.search(line):
                continue
            place = example.violation(RULE, at + 1, "")
            in_blocks.add((place.path, place.line))
            is_off = example.exemption or example.ignores(RULE, at + 1)
            comments = " ".join(each.text for each in tokens(line, Dialect.ANY) if each.is_comment)
            is_old = is_a_record(example.snippet) or _says_gone(comments, name)
            if not (is_off or is_old or _explains(example.snippet, name, new)):
                yield Mention(example.snippet, place, line, "\n".join(lines[:at]))
    for snippet in page:
        if name not in snippet.raw + snippet.description or is_a_record(snippet):
            continue
        for path, first, lines, at in _prose(name, snippet, page, change):
            if (path, first + at) not in in_blocks and not _is_spared(lines, at, name, new):
                code = shown_code(lines[at].strip())
                place = Violation("", first + at, path, code, rule=RULE, block=IN_PROSE)
                yield Mention(snippet, place, lines[at], "")


def _prose(
    name: str, snippet: Snippet, page: Sequence[Snippet], change: CodeChange
) -> Iterator[tuple[str, int, list[str], int]]:
    """The file, the number of the first of some lines, those lines, and the index of a hit."""
    pattern, lines = whole(name), snippet.raw.split("\n")
    own = [at for at, line in enumerate(lines) if pattern.search(line)]
    yield from ((snippet.path, snippet.line - snippet.lead, lines, at) for at in own)
    # Included prose has no place of its own, so it is sought in the files that the page names.
    written, text = "\n".join(each.raw for each in page), snippet.description
    for file in change.files if name in text else ():
        if file.endswith(tuple(page_suffixes())) and PurePosixPath(file).name in written:
            lines = read(change.top / file).split("\n")
            for at, line in enumerate(lines):
                forms = {line.strip(), plain(line).strip()} if pattern.search(line) else ()
                if line.strip() not in written and any(each in text for each in forms):
                    yield shown(change.top / file), 1, lines, at


def _says_gone(text: str, name: str) -> bool:
    """The name's own words, as in `rename_file`, say nothing."""
    return tells_of_the_past(whole(name).sub("x", text))


def _explains(snippet: Snippet, name: str, new: str) -> bool:
    """Whether the section says that the name is an old one, so that its code may show it."""
    return any(_is_about_removal(each, name, new) for each in snippet.description.split("\n\n"))


def _is_about_removal(paragraph: str, name: str, new: str) -> bool:
    sentences = (
        each
        for each in re.split(r"(?<=[.!?])\s|\n\s*+[-*|]", paragraph)
        if whole(name).search(each)
    )
    return any(_says_gone(each, name) or (new and whole(new).search(each)) for each in sentences)


def _is_spared(lines: list[str], at: int, name: str, new: str) -> bool:
    """By its sentence, by the directive or admonition that holds it, or by a comment above."""
    start = next((n + 1 for n in range(at, -1, -1) if not lines[n].strip()), 0)
    end = next((n for n in range(at, len(lines)) if not lines[n].strip()), len(lines))
    above = [each for each in lines[:start] if each.strip()]
    holders = (
        each
        for each in reversed(lines[:at])
        if each.strip() and indent_of(each) < indent_of(lines[at])
    )
    labels = [next(holders, ""), lines[start]]
    marks = [
        each
        for each in labels
        if each.lstrip().startswith(("..", "!!!", "???", ":::", "```", "> [!"))
    ]
    comments = [*(each for each in above[-1:] if "c7score" in each), *lines[start : at + 1]]
    return (
        _is_about_removal("\n".join(lines[start:end]), name, new)
        or any(_says_gone(each, name) or "toctree" in each for each in marks)
        or RULE in switched_off(comments, page=False)
    )
