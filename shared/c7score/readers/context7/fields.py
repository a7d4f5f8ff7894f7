"""Read `TITLE:` and `TOPIC:` entries, which Context7 served until late 2025."""

import re

from c7score.readers.context7.entries import Entry
from c7score.readers.context7.fences import FENCE, ends_inside_block, make_block
from c7score.snippets.model import Block, Format, Snippet, clean_source

_FIELD = re.compile(r"\n(TITLE|DESCRIPTION|SOURCE|LANGUAGE|TOPIC|Q|A):")
_BLOCK = re.compile(r"\n(?:LANGUAGE:([^\n]*+)\n++(?:CODE: *|(?=```))|CODE:(?=\n|\Z))")


def read_snippet(entry: Entry, path: str) -> Snippet:
    text = entry.text
    starts = list(_BLOCK.finditer(text))
    fields = _fields(text[: starts[0].start()] if starts else text)
    blocks = []
    fenced = False
    line, counted = entry.line, 0
    for index, start in enumerate(starts, 1):
        line += text.count("\n", counted, start.end())
        counted = start.end()
        body = text[counted : starts[index].start() if index < len(starts) else None]
        block = _fenced_block(start[1] or "", body.rstrip(), line)
        fenced = fenced or block is not None
        blocks.append(block or make_block(start[1] or "", body, line))
    return Snippet(
        title=" ".join(fields.get("TITLE", "").split()),
        description=fields.get("DESCRIPTION", ""),
        source=clean_source(fields.get("SOURCE", "")),
        blocks=tuple(blocks),
        path=path,
        line=entry.line,
        format=Format.EARLY if blocks and not fenced else Format.FIELDS,
        raw=text,
        cut_off=fenced and ends_inside_block(text),
    )


def read_answer(entry: Entry, path: str) -> Snippet:
    fields = _fields(entry.text)
    return Snippet(
        title=fields.get("Q") or fields.get("TOPIC", ""),
        description=fields.get("A", ""),
        source=clean_source(fields.get("SOURCE", "")),
        path=path,
        line=entry.line,
        format=Format.FIELDS,
        prose=True,
        raw=entry.text,
    )


def _fields(text: str) -> dict[str, str]:
    parts = _FIELD.split("\n" + text)
    fields: dict[str, str] = {}
    for name, value in zip(parts[1::2], parts[2::2], strict=True):
        fields.setdefault(name, value.strip())
    return fields


def _fenced_block(language: str, body: str, line: int) -> Block | None:
    """Take everything between the first fence and the last, including any inner fences."""
    blank_lines = len(body) - len(body.lstrip("\n"))
    body = "\n" + body[blank_lines:]
    opening = FENCE.match(body)
    if opening is None:
        return None
    end = body.rfind("\n" + opening[1], opening.end())
    is_open = end < 0 or (not body.endswith(opening[1]) and ends_inside_block(body))
    code = body[opening.end() + 1 : None if is_open else end]
    return make_block(
        language.strip() or opening[2], code, line + blank_lines + 1, opening[2].strip()
    )
