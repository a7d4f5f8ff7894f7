"""The result of a syntax check, and the patterns that several languages share."""

import re
from typing import NamedTuple

ELISION = re.compile(r"\.\.\.|…|\{\{|\{%|<[\w -]++>")
# The indentation after it sets it apart from a PHP namespace, and from printed output.
ESCAPED_LINE_BREAK = re.compile(r"[{(\[:;,]\\n(?:  |\\t)")
ESCAPED_LINE_MESSAGE = "a literal \\n stands in place of a line break"


class Mistake(NamedTuple):
    message: str
    line: int  # Within the block, from 1.
