"""Code fences as Context7 writes them: nested at one length, doubled, or never closed."""

import re

from c7score.code.tags import MARKDOWN
from c7score.snippets.model import Block

FENCE = re.compile(r"\n(`{3,}+)([^\n`]*+)(?=\n|\Z)")


class Nesting:
    """Follows fences. Unlike in CommonMark, a tagged fence inside a block opens another."""

    def __init__(self) -> None:
        self.depth = 0
        self.width = 0

    def feed(self, ticks: str, tag: str) -> None:
        if not self.depth:
            self.depth, self.width = 1, len(ticks)
        elif len(ticks) >= self.width:
            self.depth += 1 if tag else -1


def ends_inside_block(text: str) -> bool:
    """Whether the text stops with a fence open. A stray fence on the last line does not count."""
    if text.endswith("\n```") and FENCE.search(text, 0, len(text) - 4):
        return False
    nesting = Nesting()
    fences = list(FENCE.finditer(text))
    for fence in fences:
        nesting.feed(fence[1], fence[2])
    return nesting.depth > 0 and (len(fences) == 1 or fences[-1].end() < len(text))


def make_block(language: str, code: str, line: int = 0, info: str = "", offset: int = -1) -> Block:
    """Build a block, the same in every format. `line` is where `code` starts, or 0 if unknown."""
    language = language.strip()
    body = code.lstrip("\n")
    skipped = len(code) - len(body)
    body = body.rstrip()
    if body.startswith("```") and body.endswith("\n```") and language.lower() not in MARKDOWN:
        inner = body[body.index("\n") + 1 : -4]
        if "```" not in inner:
            return make_block(language, inner, line and line + skipped + 1, info, offset)
    return Block(language, body, line and line + skipped, info=info, offset=offset)
