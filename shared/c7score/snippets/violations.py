"""What a rule or a language's checker finds wrong with a snippet, and where."""

from typing import NamedTuple

from c7score.masking import mask
from c7score.results import Rename
from c7score.snippets.model import Block, Snippet

IN_PROSE = -1
"""The `block` of a violation that is in none."""
_LONGEST_CODE = 300


class Use(NamedTuple):
    """An import, an attribute or a call in a block."""

    line: int
    name: str


class Violation(NamedTuple):
    message: str
    line: int = 0
    """Where to look, when that is not the snippet's first line."""
    path: str = ""
    """The file, when that is not the snippet's."""
    code: str = ""
    suggestion: str = ""
    """The nearest real name."""
    remedy: str = ""
    """What to do, where the rule's own remedy covers more than this case."""
    rule: str = ""
    """Set by a checker, since it serves several rules."""
    block: int = 0
    line_in_block: int = 0
    use: Use = Use(0, "")
    """What is misused. For an argument, that is the call."""
    is_inferred: bool = False
    """It is a mistake only if a name means what it was guessed to mean."""
    has_second_sign: bool = False
    """More speaks for a mistake than such a guess."""
    rename: Rename | None = None


def in_block(snippet: Snippet, block: Block, message: str, line: int = 1) -> Violation:
    """A violation at a `line` of the block, counted from 1, in the file where it was written."""
    path, at = snippet.place(block, line)
    written = "".join(block.code.split("\n", line)[line - 1 : line]).strip()
    return Violation(message, at, path, code=shown_code(written))


def shown_code(written: str) -> str:
    """Masked before it is cut, or half of a key could be left."""
    return mask(written)[:_LONGEST_CODE]
