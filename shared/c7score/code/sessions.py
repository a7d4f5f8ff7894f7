"""Find the statements that an interactive Python session was given."""

import re
from collections.abc import Iterator

from c7score.code.tags import NO_LANGUAGE
from c7score.snippets.model import Block

PROMPT = re.compile(r"[ \t]*+(?:>>>|In \[\d*+\]:)(?: |$)")
_CONTINUATION = re.compile(r"[ \t]*+\.{3,}+:?(?: |$)")
_TAGS = NO_LANGUAGE | (
    {"python", "py", "python3", "pycon", "python-console", "python-repl", "doctest"}
    | {"ipython", "ipython3"}
)


def is_session(block: Block) -> bool:
    return block.language.lower() in _TAGS and any(map(PROMPT.match, block.code.split("\n")))


def session_inputs(code: str) -> Iterator[tuple[int, str]]:
    """Each with its first line. A line with no prompt is left out, since it may be output."""
    first, lines = 0, list[str]()
    for number, line in enumerate([*code.split("\n"), ""], 1):
        if lines and (more := _CONTINUATION.match(line)):
            lines.append(line[more.end() :])
            continue
        if lines:
            yield first, "\n".join(lines)
        prompt = PROMPT.match(line)
        first, lines = number, [line[prompt.end() :]] if prompt else []
