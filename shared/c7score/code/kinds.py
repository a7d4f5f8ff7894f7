"""Tell what a block holds: a program, shell commands, or text that is only shown."""

import re

from c7score.code.tags import NOT_CODE, SHELL
from c7score.snippets.model import Block

_COMMAND = re.compile(
    r"[$>] |(?:pipx?|uvx?|npm|npx|yarn|pnpm|node|python3?|conda|brew|cargo|git|make|curl|docker) "
)
_DRAWING = re.compile(r"[│├└┌]|\+---")
_STATEMENT = re.compile(
    r"""^[ \t]*+(?:
        >>>[ ] | @[\w.]++(?:\(|$) | (?:await[ ]|new[ ])?[a-zA-Z_$][\w.$]*+\(
        | [a-zA-Z_$][\w.$\[\]"']*+[ ]?[:+]?=[ ]?[^\s=] | (?:from[ ][\w.]++[ ])?import[ ]
        | (?:def|class|function|func|fn|const|let|var|export)[ ][\w{\[] | "[\w-]++":[ ]
        | </?[a-z]++[ >] | (?:SELECT|INSERT|CREATE|UPDATE)[ ] | [^\n]*?[ ]\{$
    )""",
    re.MULTILINE | re.VERBOSE,
)
_ENOUGH = 600
"""In characters. The start of a block shows its kind."""


def is_plain(block: Block) -> bool:
    """Whether its tag names no language."""
    return block.language.lower() in NOT_CODE


def is_command(block: Block) -> bool:
    return block.language.lower() in SHELL or (is_plain(block) and bool(_COMMAND.match(block.code)))


def is_program(block: Block) -> bool:
    """Source code or settings, as opposed to commands, output, help text and drawings."""
    if is_command(block):
        return False
    start = block.code[:_ENOUGH]
    return not is_plain(block) or (not _DRAWING.search(start) and bool(_STATEMENT.search(start)))


def is_display(block: Block) -> bool:
    """Output, help text or a drawing: nothing to run, and in no language."""
    return not (is_command(block) or is_program(block))
