"""Read the blocks of an AsciiDoc page in one pass, however they are nested."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from c7score.readers.asciidoc.attributes import attribute_list
from c7score.readers.asciidoc.inline import plain
from c7score.readers.asciidoc.lines import Line, Lines, shifted
from c7score.readers.asciidoc.verbatim import STYLES, verbatim_parts
from c7score.readers.includes import Includes
from c7score.readers.parts import ADDRESS, Comment, Heading, Part, Text

_DELIMITER = re.compile(r"([-./+=*_])\1{3,}+|--|[|!,:]={3,}+|(`{3,}+) ?([^`]*+)")
_VERBATIM = {"-": "listing", ".": "literal", "/": "comment", "+": "pass", "`": "source"}
_HEADING = re.compile(r"(={1,6}+|#{1,6}+)[ \t]++(.+)")
_UNDERLINE = re.compile(r"([=~^+-])\1++")
_ENTRY = re.compile(r":(!?)(\w[\w-]*+)(!?):(?:[ \t]++(.*))?")
_OPTIONS = re.compile(r"\[(?:\[[^\[\]]*+\]|([\w.#%{,\"'][^\]]*+)?)\]")
_SOURCE = re.compile(r"\[(?:source)?,[^\]]++\]")
_TITLE = re.compile(r"\.(\.?[^\s.].*)")
_MACRO = re.compile(r"([\w-]++)::(?!\s)[^\[]*+\[.*\]")
_MEDIA = frozenset({"image", "video", "audio", "toc", "plantuml", "mermaid", "ditaa", "graphviz"})
_ITEM = re.compile(r"\s*+(?:\*++|-|\.++|\d++\.|<(?:\d++|\.)>)[ \t]++(?:\[[ x*]\] )?(.*)")
_TERM = re.compile(r"(.{1,200}?)(?::{2,4}|;;)(?:[ \t]++(.*))?")
_BYLINE = re.compile(r"[^<>]++<[^<>@]++@[^<>]++>(?:;.*)?|v?\d[\d.]*+, \d.*")
_CELL_STYLE = re.compile(
    r"(?:^|\s)(?:[\d.]{1,7}[*+])?(?:[<^>]?\.[<^>]|[<^>])?(?P<style>[adehlms])?$"
)
_BREAKS = frozenset({"'''", "<<<", "---", "***", "* * *", "- - -"})
_MAX_LABEL = 200


def read_asciidoc(text: str, path: str, includes: Includes) -> Iterator[Part]:
    front_matter = re.match(r"---\n(?:[\w -][^\n]*+\n){1,100}?---\n", text)
    if front_matter:
        text = "\n" * front_matter[0].count("\n") + text[front_matter.end() :]
    return _Reader(Lines(text, path, includes)).parts()


@dataclass
class _Container:
    opening: Line
    is_tabs: bool
    has_blocks: bool
    """False in a table whose columns hold text alone, where an indent means nothing."""
    separator: str = ""
    label: str = ""


class _Reader:
    def __init__(self, lines: Lines) -> None:
        self._lines, self._attributes = lines, lines.attributes
        self._open: list[_Container] = []
        self._depths: dict[str, int] = {}
        self._paragraph: list[str] = []
        self._paragraph_line = 0
        self._options: dict[str, str] = {}
        self._level_offset = 0
        self._cell_style = ""
        self._in_header = self._in_list = self._awaits_definition = self._underlines = False

    def parts(self) -> Iterator[Part]:
        for line in self._lines:
            yield from self._line(line)
        yield from self._end_paragraph()
        self._close_from(0)

    def _line(self, line: Line) -> Iterator[Part]:
        text = line.text
        if text.startswith("//") and not text.startswith("///"):
            if ADDRESS in text:
                yield from self._end_paragraph()
                yield Comment(text[2:].strip(), line.page_line)
            return
        if self._open and self._open[-1].separator and not _DELIMITER.fullmatch(text):
            line = self._last_cell(line, self._open[-1].separator)
            text = line.text
        if text in ("", "+") or text in _BREAKS:
            self._in_header = False
            self._awaits_definition &= not text
            yield from self._end_paragraph()
        elif self._is_underline(text):
            self._underlines = True
            title, self._paragraph = self._paragraph[0], []
            yield self._heading("=-~^+".index(text[0]) + 1, title, line, self._paragraph_line)
        elif delimiter := _DELIMITER.fullmatch(text):
            yield from self._end_paragraph()
            yield from self._delimited(line, delimiter)
        elif options := _OPTIONS.fullmatch(text):
            yield from self._end_paragraph()
            listed = self._attributes.expand(options[1] or "")
            found = attribute_list(listed)
            style = re.split("[#.%]", found.pop("1", ""))[0]
            self._options |= found | ({"1": style} if style else {})
            self._add_info(listed)
        elif self._paragraph:
            yield from self._prose(line)
        else:
            yield from self._block(line)

    def _block(self, line: Line) -> Iterator[Part]:
        """A line that starts a block, and is no delimiter."""
        text, style = line.text, self._style()
        if entry := _ENTRY.fullmatch(text):
            yield from self._define(entry, line)
        elif title := _TITLE.fullmatch(text):
            self._add_info(words := plain(title[1], self._attributes))
            yield Text(words, line.page_line)
        elif style in STYLES:
            yield from self._verbatim_paragraph(style, line)
        elif heading := _HEADING.fullmatch(text):
            words = heading[2].removesuffix(f" {heading[1]}")
            yield self._heading(len(heading[1]), words, line, line.page_line)
        elif macro := _MACRO.fullmatch(text):
            self._options = {}
            _check_macro(macro, line)
        elif self._is_literal(text):
            self._options["indent"] = "0"
            yield from self._verbatim_paragraph("literal", line)
        elif not (self._in_header and _BYLINE.fullmatch(text)):
            yield from self._prose(line)

    def _prose(self, line: Line) -> Iterator[Part]:
        text = line.text.strip()
        item = _ITEM.fullmatch(text) if self._in_list or not self._paragraph else None
        term = _TERM.fullmatch(item[1] if item else text)
        if item or term:
            yield from self._end_paragraph()
            self._in_list = True
        if term:
            text = f"{term[1]}: {term[2] or ''}"
            if self._open and self._open[-1].is_tabs:
                self._open[-1].label, text = plain(term[1], self._attributes), term[2] or ""
        elif item:
            text = item[1]
        elif self._paragraph and (macro := _MACRO.fullmatch(text)):
            _check_macro(macro, line)
        self._awaits_definition = bool(term and not term[2])
        self._add(text, line)

    def _add(self, text: str, line: Line) -> None:
        if not self._paragraph:
            self._paragraph_line = line.page_line
        self._paragraph.append(text)
        self._options = {}

    def _end_paragraph(self) -> Iterator[Part]:
        if self._paragraph:
            text, self._paragraph = "\n".join(self._paragraph), []
            yield Text(plain(text, self._attributes), self._paragraph_line)

    def _heading(self, level: int, title: str, line: Line, number: int) -> Heading:
        self._in_header, self._in_list, self._awaits_definition = level == 1, False, False
        self._options = {}
        level += self._level_offset + line.file.level_offset
        return Heading(max(1, level), plain(title, self._attributes), number)

    def _is_underline(self, text: str) -> bool:
        """Four dashes under a short word open a block, unless the page underlines its titles."""
        if len(self._paragraph) != 1 or self._open or self._in_list:
            return False
        title = self._paragraph[0]
        fits = abs(len(title) - len(text)) < 2 and not title.endswith((":", "."))
        is_plain = self._underlines or len(text) > 4 or self._paragraph_line == 1
        return fits and is_plain and bool(_UNDERLINE.fullmatch(text))

    def _is_literal(self, text: str) -> bool:
        if self._cell_style == "l":
            return True
        has_blocks = not self._open or self._open[-1].has_blocks or self._cell_style == "a"
        if text[0] not in " \t" or not has_blocks or self._awaits_definition:
            return False
        is_item = _ITEM.fullmatch(text) or (self._in_list and _TERM.fullmatch(text))
        return not is_item and self._style() != "normal"

    def _style(self) -> str:
        return self._options.get("1") or ("source" if "2" in self._options else "")

    def _add_info(self, words: str) -> None:
        self._options["info"] = f"{self._options.get('info', '')} {words}".strip()[:_MAX_LABEL]

    def _define(self, entry: re.Match[str], line: Line) -> Iterator[Part]:
        name, pieces = entry[2], [entry[4] or ""]
        while pieces[-1].endswith(" \\") and (more := next(self._lines, None)):
            pieces[-1:] = [pieces[-1][:-2], more.text.strip()]
        value = " ".join(pieces)
        self._attributes.define(name, None if entry[1] or entry[3] else value)
        if name == "leveloffset":
            self._level_offset = shifted(self._level_offset, value or "0")
        elif name == "description" and self._in_header:
            yield Text(plain(value, self._attributes), line.page_line)

    def _delimited(self, line: Line, delimiter: re.Match[str]) -> Iterator[Part]:
        mark, style = delimiter[2] or line.text, self._style()
        self._awaits_definition = self._in_header = False
        if mark in self._depths and not (mark == "--" and style in STYLES):
            depth = self._depths[mark]
            self._close_from(depth + 1)
            del self._depths[self._open.pop().opening.text]
            self._options, self._cell_style = {}, ""
        elif mark[0] in _VERBATIM and (mark != "--" or style in STYLES):
            if delimiter[3]:
                self._options["2"] = re.split(r"[\s,]", delimiter[3])[0]
            own = _VERBATIM[mark[0]]
            is_fixed = own in ("comment", "source") or style not in STYLES
            yield from self._verbatim_block(own if is_fixed else style, line, mark)
        else:
            is_table = mark[0] in "|!,:"
            has_blocks = not is_table or "a" in self._options.get("cols", "")
            separator = self._options.get("separator", mark[0]) if mark[0] in "|!" else ""
            label = self._open[-1].label if self._open else ""
            self._depths[mark] = len(self._open)
            self._open.append(_Container(line, style == "tabs", has_blocks, separator, label))
            self._options = {}

    def _close_from(self, depth: int) -> None:
        while len(self._open) > depth:
            opening = self._open.pop().opening
            del self._depths[opening.text]
            _warn_unclosed(opening, opening.text)

    def _verbatim_block(self, style: str, opening: Line, mark: str) -> Iterator[Part]:
        body: list[Line] = []
        cut_off = True
        self._lines.in_comment, self._lines.in_code = style == "comment", True
        for line in self._lines:
            if line.text == mark and (line.file.is_asciidoc or line.file is opening.file):
                cut_off = style != "comment" and self._opens_another(body)
                if cut_off:
                    self._lines.put_back(line)
                    self._lines.put_back(body.pop())
                break
            body.append(line)
        self._lines.in_comment = self._lines.in_code = False
        if cut_off:
            _warn_unclosed(opening, mark)
        elif style == "comment" and mark != "--":
            # A comment may stand between a block and its attribute list.
            yield from verbatim_parts(style, body, {}, self._attributes)
            return
        yield from self._verbatim(style, body, cut_off)

    def _opens_another(self, body: list[Line]) -> bool:
        """Under `[source]`, a delimiter opens the next block, unless this one shows AsciiDoc."""
        is_sample = self._options.get("2") in ("asciidoc", "adoc")
        return len(body) > 1 and bool(_SOURCE.fullmatch(body[-1].text)) and not is_sample

    def _verbatim_paragraph(self, style: str, first: Line) -> Iterator[Part]:
        body = [first]
        separator = self._open[-1].separator if self._open else ""
        self._lines.in_code = True
        for line in self._lines:
            text = line.text
            is_cell = separator and separator in text[:8] and not text[0].isspace()
            if text in ("", "+") or is_cell or _DELIMITER.fullmatch(text) or _SOURCE.match(text):
                self._lines.put_back(line)
                break
            body.append(line)
        self._lines.in_code = False
        yield from self._verbatim(style, body, cut_off=False)

    def _verbatim(self, style: str, body: list[Line], cut_off: bool) -> Iterator[Part]:
        if self._open:
            self._add_info(self._open[-1].label)
            if self._open[-1].separator == "|":
                body = [line._replace(text=line.text.replace("\\|", "|")) for line in body]
        options, self._options = self._options, {}
        return verbatim_parts(style, body, options, self._attributes, cut_off)

    def _last_cell(self, line: Line, separator: str) -> Line:
        """Take the cells that end on this line as prose, and return what is left of the line."""
        escaped = f"\\{separator}"
        *ended, last = re.split(rf"(?<!\\){re.escape(separator)}", line.text)
        for cell in ended:
            found = _CELL_STYLE.search(cell, max(0, len(cell) - 16))
            self._cell_style = (found and found["style"]) or ""
            if words := cell[: found.start() if found else None].strip():
                self._add(f"{words.replace(escaped, separator)} |", line)
        if ended and self._cell_style in ("a", "l"):
            # An empty line first ends the paragraph, so that the cell can start a block.
            self._lines.put_back(line._replace(text=last.strip()))
            return line._replace(text="")
        return line._replace(text=(last.strip() if ended else last).replace(escaped, separator))


def _check_macro(macro: re.Match[str], line: Line) -> None:
    if macro[1] not in _MEDIA:
        line.warn(f"the macro {macro[0][:200]!r} is not understood, so its content is missing.")


def _warn_unclosed(opening: Line, mark: str) -> None:
    opening.warn(f"this block is never closed. End it with {mark[:80]} on a line of its own.")
