"""The result of a syntax check, and the patterns that several languages share."""

import re
from typing import NamedTuple

ELISION = re.compile(r"\.\.\.|…|\{\{|\{%|<[\w -]++>")
DOUBLED_OPERATOR = re.compile(r" (?<=[\w\])\"] )(?:==?|[-+*]) ==?(?= [\w\"(\[{])")


class Mistake(NamedTuple):
    message: str
    line: int  # Within the block, from 1.
    whole_block: bool = False

    def __str__(self) -> str:
        return self.message + ("" if self.whole_block else f" (line {self.line} of the block)")
