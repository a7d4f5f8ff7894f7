"""The advisory rule for truncated entries."""

import re
from collections.abc import Iterator

from c7score.rules.locations import Hit, locate
from c7score.rules.registry import Violation, advisory
from c7score.snippets.model import Snippet

_WHAT = r"(?:(?:content|text|file|code|page|document|example|snippet|rest) )?"
_NOTE = re.compile(
    rf"[(\[<]\W{{0,5}}{_WHAT}truncated"
    r"(?:\W{0,5}| (?:for|due to|at|after|to fit) [^\n)\]>]{1,200})[)\]>][.*_ …]{0,5}$"
    rf"|(?:\.\.\.|…) ?{_WHAT}truncated\W{{0,5}}$",
    re.IGNORECASE | re.MULTILINE,
)


@advisory("truncated", when="a code block is never closed, or a note says that text was cut")
def truncated(snippet: Snippet) -> Iterator[Violation]:
    """An assistant that is given half an example makes up the other half.

    Restore the missing part and close the fence. If a tool cut the text, raise its size limit or
    split the page.
    """
    if snippet.cut_off:
        line = snippet.blocks[snippet.cut_block].line if snippet.blocks else 0
        yield Violation("code block is never closed, so it may have been cut off", line)

    def notes(text: str) -> Iterator[Hit]:
        if "truncated" not in text.lower():
            return
        # In the middle of a block such a note is the author's own elision, or a program's output.
        elisions = {
            note[0]
            for block in snippet.blocks
            for note in _NOTE.finditer(block.code)
            if note.end() < len(block.code)
        }
        for note in _NOTE.finditer(text):
            is_a_name = text[note.start() - 1 : note.start()].isalnum() and note[0][0] in "([<"
            if note[0] not in elisions and not is_a_name:
                yield note.start(), "a note says that the text was cut here"

    yield from locate(snippet, notes)
