"""Read one entry: `### title` as Context7 serves it today, or `TITLE:` as until late 2025."""

import re
from collections.abc import Iterator

from c7score.code.tags import MARKDOWN
from c7score.readers.context7.entries import Entry
from c7score.readers.context7.fences import FENCE, Nesting, ends_inside_block, make_block
from c7score.snippets.model import Block, Format, Snippet, clean_source

_HEAD = re.compile(r"###([^\n]*+)(?:\n++Source:([^\n]*+))?")
_NEXT_BLOCK = re.compile(r"\n++`{3,}+[^\n`]")
_FIELD = re.compile(r"\n(TITLE|DESCRIPTION|SOURCE|LANGUAGE|TOPIC|Q|A):")
_BLOCK = re.compile(r"\n(?:LANGUAGE:([^\n]*+)\n++(?:CODE: *|(?=```))|CODE:(?=\n|\Z))")


def read_entry(entry: Entry, path: str) -> Snippet:
    readers = {"###": _read_heading, "TOPIC:": _read_answer}
    return readers.get(entry.head, _read_fields)(entry, path)


def _read_heading(entry: Entry, path: str) -> Snippet:
    text = entry.text
    head = _HEAD.match(text)
    assert head is not None
    prose, blocks = [], []
    cut_off, length = False, 0
    position, line, counted = head.end(), entry.line, 0
    for opening, closing in _fence_pairs(text, position):
        prose.append(text[position : opening.start()].strip())
        length += len(prose[-1]) + 2 * bool(length and prose[-1])
        line += text.count("\n", counted, opening.end())
        counted = opening.end()
        code = text[opening.end() + 1 : closing.start() if closing else None]
        blocks.append(make_block(opening[2], code, line + 1, opening[2].strip(), length))
        cut_off = closing is None and ends_inside_block(text)
        position = closing.end() if closing else len(text)
    prose.append(text[position:].strip())
    return Snippet(
        title=" ".join(head[1].split()),
        description="\n\n".join(filter(None, prose)),
        source=clean_source(head[2] or ""),
        blocks=tuple(blocks),
        path=path,
        line=entry.line,
        format=Format.HEADINGS,
        prose=not blocks,
        raw=text,
        cut_off=cut_off,
    )


def _fence_pairs(text: str, start: int) -> Iterator[tuple[re.Match[str], re.Match[str] | None]]:
    fences = list(FENCE.finditer(text, start))
    nesting = Nesting()
    opening = None
    for fence in fences:
        nesting.feed(fence[1], fence[2])
        if opening is None:
            opening = fence
        elif fence.end() == len(text) and not fence[2] and len(fence[1]) >= len(opening[1]):
            yield opening, fence
            return
        elif not nesting.depth and (
            fence is fences[-1]
            or not _holds_fences(text, opening, fence)
            or _NEXT_BLOCK.match(text, fence.end())
        ):
            yield opening, fence
            opening = None
    if opening is not None:
        yield opening, None


def _holds_fences(text: str, opening: re.Match[str], fence: re.Match[str]) -> bool:
    """Whether a bare fence may open an inner block. If so, only the next block ends this one."""
    tag = opening[2].strip().lower()
    if tag == "apidoc":
        return True
    code_follows = not text.startswith("\n\n", fence.end())
    doubled = text.startswith("\n```\n", opening.end())
    return (doubled or tag in MARKDOWN) and code_follows


def _read_fields(entry: Entry, path: str) -> Snippet:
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


def _read_answer(entry: Entry, path: str) -> Snippet:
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
    """Where a field is repeated, the first one counts."""
    parts = _FIELD.split("\n" + text)
    fields = zip(parts[1::2], map(str.strip, parts[2::2]), strict=True)
    return dict(reversed(list(fields)))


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
    info = opening[2].strip()
    return make_block(language.strip() or info, code, line + blank_lines + 1, info)
