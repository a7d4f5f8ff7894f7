"""The labels of Markdown's tabs and admonitions, such as "Before" or "Don't"."""

import re

# MkDocs indents what these hold. The others run until a closing line.
_INDENTED = re.compile(r'(?:!!!|\?\?\?\+?|===[!+]{0,2}) [^"]*+"([^"]*+)"')
_CLOSED = re.compile(
    r"""(?::{3,}+ ?\{?[\w-]++\}?|/{3,}+ [\w-]++ \|)[ \[]*+([^]]*+)"""
    r"""|(?:<\w*Tab\w*+|\{%-? tab)\b.*?\b(?:label|title|name)=\{?["']([^"']*+)"""
    r"""|(?:<\w*Tab(?:Item)?\b.*?\bvalue=|\{%-? tab )["']([^"']*+)"""
)
_CLOSING = re.compile(r":{3,}+$|/{3,}+$|</\w*Tab|\{%-? end")
_MAX_LINE = 500


class Labels:
    """Follows a page's block tokens."""

    def __init__(self) -> None:
        self._open = self._next = ""

    def feed(self, kind: str, content: str) -> str:
        """The label that this token stands under."""
        label, self._next = self._next if kind == "code_block" else "", ""
        if kind == "heading_open":
            self._open = ""
        elif kind == "wrapper":
            line = content[:_MAX_LINE]
            if found := _INDENTED.match(line):
                self._next = found[1]
            elif found := _CLOSED.search(line):
                self._open = found[1] or found[2] or found[3] or ""
            elif _CLOSING.search(line):
                self._open = ""
        return label or self._open
