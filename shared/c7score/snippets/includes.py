"""The interface for following includes, and selecting part of an included file."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Protocol

from c7score.text.indentation import dedent
from c7score.text.python_source import definition

Selection = Mapping[str, str]
_RANGE = re.compile(r"\s*+(\d{0,9})\s*+([-:]?)\s*+(\d{0,9})\s*+")
_MARKER = re.compile(r"-8<-++ ++\[ *+(?:start|end) *+:")
_MAX_RANGES = 50
_LANGUAGES = {"py": "python", "sh": "bash", "yml": "yaml", "txt": "text", "": "text"}


class Includes(Protocol):
    """Each method warns of what it cannot follow, and then returns None."""

    def code(self, target: str, selection: Selection, line: int) -> str | None: ...

    def page(self, target: str, selection: Selection, line: int) -> "tuple[str, Includes] | None":
        """The text, and the way to follow the includes within it."""


class NoIncludes:
    """For text that came without its folder."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.warnings: list[str] = []

    def code(self, target: str, selection: Selection, line: int) -> None:
        self.warnings.append(
            f"{self.path}:{line}: the include {target[:200]!r} was not followed, as the file came "
            "alone. Give its folder, or a zip of it."
        )

    page = code


def language_of(target: str) -> str:
    suffix = PurePosixPath(target).suffix[1:].lower()
    return _LANGUAGES.get(suffix, suffix)


def select(text: str, selection: Selection) -> str | None:
    """Apply Sphinx's options, and PyMdown's `section`. None if the part is not there."""
    lines: list[str] | None = text.split("\n")
    if name := selection.get("pyobject"):
        lines = definition(text, name)
    if name := selection.get("section"):
        selection = {"start-after": f"[start:{name}]", "end-before": f"[end:{name}]"}
    for option, shift in (("start-after", 1), ("start-at", 0), ("end-before", 0), ("end-at", 1)):
        if lines is not None and (mark := selection.get(option, "").strip("\"'")):
            at = next((i + shift for i, line in enumerate(lines) if mark in line), None)
            if at is None:
                return None
            lines = lines[at:] if option.startswith("start") else lines[:at]
    if lines is None:
        return None
    first, last = (selection.get(key, "")[:9] for key in ("start-line", "end-line"))
    lines = lines[int(first) if first.isdecimal() else 0 : int(last) if last.isdecimal() else None]
    if ranges := selection.get("lines"):
        chosen: set[int] = set()
        for span in filter(None, map(_RANGE.fullmatch, ranges.split(",")[:_MAX_RANGES])):
            end = int(span[3] or len(lines)) if span[2] else int(span[1] or 0)
            chosen.update(range(max(1, int(span[1] or 1)), min(end, len(lines)) + 1))
        lines = [lines[number - 1] for number in sorted(chosen)]
    return dedent("\n".join(line for line in lines if not _MARKER.search(line)))
