"""Put new names into a file, and leave every other byte as it is."""

import codecs
import json
import re
from collections.abc import Iterable
from typing import NamedTuple

from c7score.results import Rename
from c7score.text.spelling import whole

_LINE_END = re.compile(r"(\r\r\n|\r\n|\r|\n)")
_HEADING = re.compile(r"\ufeff?#{1,6} ")
_ADORNMENT = re.compile(r"\s*+([=\-~^#*+_.:'\"`])\1{2,}+\s*+")
_BORDER = re.compile(r"\s*+(?:\+[-=+]++|=++(?: ++=++)++)\s*+")


class Rewritten(NamedTuple):
    before: str
    after: str
    data: bytes
    left: dict[tuple[int, str], str]
    """By its line and old name, why a place was not rewritten."""


class _CannotFixError(Exception):
    pass


def rewrite(data: bytes, path: str, edits: Iterable[tuple[int, Rename]]) -> Rewritten:
    encoding, errors = _encoding(data)
    before = data.decode(encoding, errors)
    pieces, left, anchors = _LINE_END.split(before), {}, []
    lines = pieces[::2]
    for number, rename in edits:
        try:
            line = _renamed(lines, number - 1, rename)
        except _CannotFixError as error:
            left[number, rename.old] = str(error)
            continue
        if not path.endswith((".md", ".mdx")):
            _fit_title(lines, number - 1, line)
        elif _HEADING.match(line):
            anchors.append((_anchor(lines[number - 1]), _anchor(line)))
        lines[number - 1] = line
    pieces[::2] = lines
    after = "".join(pieces)
    kept = {_anchor(each) for each in lines if anchors and _HEADING.match(each)}
    for old, new in (each for each in anchors if each[0] not in kept):
        after = re.sub(rf"""(\]\(#|\]: #|href=["']#){old}(?![\w-])""", rf"\g<1>{new}", after)
    return Rewritten(before, after, after.encode(encoding, errors), left)


def _anchor(heading: str) -> str:
    """As GitHub makes it."""
    return re.sub(r"[^\w -]", "", heading.partition(" ")[2].strip().lower()).replace(" ", "-")


def _encoding(data: bytes) -> tuple[str, str]:
    """One that gives the same bytes back, with the byte order mark as a character."""
    name: str = json.detect_encoding(data)
    if name in ("utf-16", "utf-32"):
        name += "-le" if data.startswith(codecs.BOM_LE) else "-be"
    return ("utf-8", "surrogateescape") if name.startswith("utf-8") else (name, "surrogatepass")


def _renamed(lines: list[str], at: int, rename: Rename) -> str:
    line = "".join(lines[at : at + 1])
    found = list(whole(rename.old).finditer(line))
    if not any(rename.uses) or len(found) != len(rename.uses):
        raise _CannotFixError("it is not clear what to replace on this line")
    border = _table_border(lines, at)
    for each, is_use in reversed(list(zip(found, rename.uses, strict=True))):
        if not is_use:
            continue
        end = _cell_end(line, border, each.end())
        rest = rename.new + line[each.end() : end]
        if end is not None:
            width = end - each.start()
            if len(rest.rstrip()) > width:
                raise _CannotFixError("the new name does not fit in the table's column")
            rest = rest.rstrip().ljust(width) + line[end:]
        line = line[: each.start()] + rest
    return line


def _table_border(lines: list[str], at: int) -> str:
    """That of the reStructuredText table, grid or simple, which the line is in."""
    above = next((n for n in range(at, -1, -1) if _BORDER.fullmatch(lines[n])), None)
    return lines[above] if above is not None and lines[above + 1].strip() else ""


def _cell_end(line: str, border: str, column: int) -> int | None:
    """None where the text may be as long as it likes."""
    if "+" in border:
        return line.index("|", column) if "|" in line[column:] else None
    ends = (each.end() for each in re.finditer("=++(?= ++=)", border))
    return next((end for end in ends if end >= column), None)


def _fit_title(lines: list[str], at: int, title: str) -> None:
    under, was = "".join(lines[at + 1 : at + 2]), len(lines[at].rstrip())
    mark, length = _ADORNMENT.fullmatch(under), len(under.rstrip())
    if mark and was <= length < len(title.rstrip()):
        longer = under.rstrip().ljust(len(title.rstrip()), mark[1]) + under[length:]
        if at and lines[at - 1] == under:
            lines[at - 1] = longer
        lines[at + 1] = longer
