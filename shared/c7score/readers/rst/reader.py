"""Read reStructuredText with docutils, without letting it run any directive."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from c7score.readers.directives import read_directive
from c7score.readers.formats import PageFormat
from c7score.readers.hidden import is_read
from c7score.readers.includes import Includes
from c7score.readers.parts import ADDRESS, MAX_DEPTH, PLAIN, Comment, Heading, Part, Text, code

_ADORNMENT = re.compile(r"([!-/:-@\[-`{-~])\1++")
# With its colons swapped for this, a directive is a comment to docutils. Sphinx's own and those of
# its extensions then need no registering, and none can read a file.
_MASKED_COLONS = "\ue000\ue001"
_MARKER = re.compile(
    r"^( *+(?:[-*+] ++|\d++\. ++|#\. ++)?\.\. ++\w[\w:.+-]{0,60}?) ?::(?= |$)", re.M
)
_DIRECTIVE = re.compile(rf"([\w:.+-]++){_MASKED_COLONS}([^\n]*+)\n?(.*)", re.DOTALL)
_MISTYPED = re.compile(
    r"(code(?:-block)?|sourcecode|(?:literal)?include|doctest|testcode"
    r"|auto(?:module|class|function|method|exception|data|attribute|summary)):"
)
_ROLE = re.compile(r"(?::[\w.-]{1,30}+){0,2}:?(``?)[~!]?([^`<]++)(?:<[^`<>]*+>)?\1_{0,2}")
# docutils takes quadratic time on a long text, so it is given one piece at a time.
_PIECE_LINES, _MAX_PIECE_LINES = 200, 3000
_SYNTAX = re.compile(r"^\.\. [\w:-]+::|\w::\n\n ", re.MULTILINE)
_HEADINGS = re.compile(r"\n(?P<heading>\w[^\n]*+\n[-=~^*#]{4,}+)(?=\n)")


def read_rst(text: str, path: str, includes: Includes) -> Iterator[Part]:
    return Rst().parts(text, 1, includes)


def is_rst(text: str) -> bool:
    return "```" not in text and bool(_SYNTAX.search(text))


FORMAT = PageFormat("reStructuredText", (".rst",), read_rst, is_likely=is_rst, headings=_HEADINGS)


def plain(text: str) -> str:
    shown = _ROLE.sub(lambda role: role[0] if role[1] == "``" else role[2].strip(), text)
    return _unmask(shown.replace("``", "`"))


def _unmask(text: str) -> str:
    return text.replace(_MASKED_COLONS, "::")


@dataclass
class Rst:
    depth: int = 0
    language: str = PLAIN
    styles: list[str] = field(default_factory=list)

    def parts(self, text: str, first: int, includes: Includes) -> Iterator[Part]:
        if self.depth > MAX_DEPTH and text.strip():
            includes.warn(first, "this is nested too deeply, so its code was not read. Flatten it.")
            yield Text(text, first)
            return
        lines = text.expandtabs().split("\n")
        start = at = 0
        while at < len(lines):
            opens = bool(lines[at]) and (at == start or not lines[at - 1])
            under_label = (at, start, self.depth) == (1, 0, 0) and bool(lines[at])
            title = _title(lines, at) if opens or under_label else None
            long = opens and at - start > _PIECE_LINES and lines[at][0].isalnum()
            if title or long or at - start > _MAX_PIECE_LINES:
                yield from self._body(lines[start:at], first + start, includes)
                start = at
            if title:
                style, words = title
                if style not in self.styles:
                    self.styles.append(style)
                line = first + at + len(style) - 1
                yield Heading(self.styles.index(style) + 1, plain(words.strip()), line)
                start = at = at + len(style) + 1
            else:
                at += 1
        yield from self._body(lines[start:], first + start, includes)

    def _body(self, lines: list[str], first: int, includes: Includes) -> Iterator[Part]:
        text = _MARKER.sub(rf"\1{_MASKED_COLONS}", "\n".join(lines))
        recent: deque[Comment | None] = deque([None, None], maxlen=2)
        for kind, content, at, is_found in _placed_leaves(text, first):
            comment = None
            if kind in ("literal_block", "doctest_block"):
                # Nothing can stand between a literal block and the paragraph that opens it.
                if kind == "literal_block" and recent[0]:
                    yield recent[0]
                language = "pycon" if content.startswith(">>>") else self.language
                yield code(language, _unmask(content), at if is_found else 0)
            elif kind != "comment":
                yield Text(plain(content), at)
            elif directive := _DIRECTIVE.match(content):
                name, argument = directive[1].lower(), directive[2].strip()
                if name == "highlight" and argument != "none":
                    self.language = argument or PLAIN
                body = _unmask(directive[3])
                inner = replace(self, depth=self.depth + 1).parts
                argument = plain(argument)
                yield from read_directive(name, argument, body, at, includes, inner, self.language)
            elif ADDRESS in content:
                yield (comment := Comment(content, at))
            elif is_read(content):
                yield Comment(content, at)
            elif mistyped := _MISTYPED.match(content):
                remedy = f"Write `.. {mistyped[1]}:: `, with two colons and a space."
                includes.warn(at, f"this is a comment, so it was not read. {remedy}")
            recent.append(comment)


def _placed_leaves(text: str, first: int) -> Iterator[tuple[str, str, int, bool]]:
    """Each leaf with its line, and whether that is its own line and not the last one known."""
    from c7score.readers.rst.leaves import leaves  # docutils is slow to import.

    position, line = 0, first
    for kind, content in leaves(text) if text.strip() else ():
        # docutils' own line numbers are off for several kinds of node.
        head = content.lstrip().partition("\n")[0]
        found = text.find(head, position, position + len(content) + 5000)
        at = line
        if found >= 0:
            at = line = line + text.count("\n", position, found)
            position = found + len(head)
            for _ in range(content.strip().count("\n")):
                if (end := text.find("\n", position)) >= 0:
                    position, line = end + 1, line + 1
            if "\n" in content.strip():
                end = text.find("\n", position)
                position = len(text) if end < 0 else end
        yield kind, content, at, found >= 0


def _title(lines: list[str], at: int) -> tuple[str, str] | None:
    """A title's style (one character for each line of adornment) and its text."""
    one, two, three = [*lines[at : at + 3], "", ""][:3]
    if _ADORNMENT.fullmatch(one):
        return (one[0] * 2, two) if two and one == three else None
    if _ADORNMENT.fullmatch(two) and not one[0].isspace() and len(two) >= min(4, len(one)):
        return two[0], one
    return None
