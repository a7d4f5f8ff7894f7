"""Read `### title` entries, which Context7 serves today."""

import re
from collections.abc import Iterator

from c7score.readers.context7.entries import Entry
from c7score.readers.context7.fences import FENCE, MARKDOWN, Nesting, ends_inside_block, make_block
from c7score.snippets.model import Format, Snippet, clean_source

_HEAD = re.compile(r"###([^\n]*+)(?:\n++Source:([^\n]*+))?")
_NEXT_BLOCK = re.compile(r"\n++`{3,}+[^\n`]")


def read_snippet(entry: Entry, path: str) -> Snippet:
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
