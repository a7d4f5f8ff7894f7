"""The interface for following includes, and selecting part of an included file."""

import re
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath
from textwrap import dedent
from typing import Protocol

from c7score.readers.python.repository import PythonSources
from c7score.readers.python.source import definition_lines
from c7score.readers.regions import region
from c7score.snippets.places import Excerpt, spans_of

Selection = Mapping[str, str]
_RANGE = re.compile(r"\s*+(\d{0,9})\s*+([-:]?)\s*+(\d{0,9})\s*+")
_SLICE = re.compile(r"(-?\d{1,9})?(?::(-?\d{1,9})?)?")
_MARKER = re.compile(r"-8<-++ ++\[ *+(?:start|end) *+:")
_MAX_RANGES = 50
_LANGUAGES = {"py": "python", "sh": "bash", "yml": "yaml", "txt": "text", "": "text"}


class Includes(Protocol):
    """Each method warns of what it cannot follow, and then returns None."""

    @property
    def path(self) -> str:
        """The page's path in the repository."""

    @property
    def python(self) -> PythonSources: ...

    def code(self, target: str, selection: Selection, line: int) -> Excerpt | None: ...

    def page(
        self, target: str, selection: Selection, line: int
    ) -> "tuple[Excerpt, Includes] | None":
        """The text, and the way to follow the includes within it."""

    def warn(self, line: int, message: str) -> None:
        """Report something on a line of this text that was not understood."""

    def for_docstrings(self, path: str) -> "Includes":
        """Includes that still start from the page, but whose warnings name this Python file."""


class NoIncludes:
    """For text that came without its folder."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.warnings: list[str] = []
        self.python = PythonSources(None, self.warnings)

    def for_docstrings(self, path: str) -> Includes:
        return self

    def code(self, target: str, selection: Selection, line: int) -> None:
        self.warn(
            line,
            f"the include {target[:200]!r} was not followed, as the file came alone. "
            "Give its folder, or a zip of it.",
        )

    page = code

    def warn(self, line: int, message: str) -> None:
        self.warnings.append(f"{self.path}:{line}: {message}")


def language_of(target: str) -> str:
    suffix = PurePosixPath(target).suffix[1:].lower()
    return _LANGUAGES.get(suffix, suffix)


def relative(target: str) -> Selection:
    """For the tools that look for `./file` and `../file` from the page's own folder alone."""
    return {"relative": "yes"} if target.startswith(("./", "../")) else {}


def select(text: str, path: str, selection: Selection) -> Excerpt | None:
    """Apply Sphinx's options, PyMdown's `section` and `slices`, and a `region`. None if not found.

    It narrows a list of line numbers, so each line keeps its place whatever the option.
    """
    lines = ["", *text.split("\n")]
    kept: Sequence[int] | None = range(1, len(lines))
    if name := selection.get("pyobject"):
        kept = definition_lines(text, name)
    elif name := selection.get("region"):
        kept = region(lines, name)
    if kept is None:
        return None
    if name := selection.get("section"):
        selection = {"start-after": f"[start:{name}]", "end-before": f"[end:{name}]"}
    for option, shift in (("start-after", 1), ("start-at", 0), ("end-before", 0), ("end-at", 1)):
        if mark := selection.get(option, "").strip("\"'"):
            at = next((i + shift for i, number in enumerate(kept) if mark in lines[number]), None)
            if at is None:
                return None
            kept = kept[at:] if option.startswith("start") else kept[:at]
    if any(map(selection.get, ("start-line", "end-line", "lines", "slices"))):
        # The empty text after the last newline is not a line.
        kept = [at for at in _ranges(list(kept), selection) if at < len(lines) - 1 or lines[at]]
        if not kept:
            return None
    kept = [number for number in kept if not _MARKER.search(lines[number])]
    return Excerpt(dedent("\n".join(lines[number] for number in kept)), spans_of(path, kept))


def _ranges(kept: list[int], selection: Selection) -> list[int]:
    first, last = (selection.get(key, "")[:9] for key in ("start-line", "end-line"))
    kept = kept[int(first) if first.isdecimal() else 0 : int(last) if last.isdecimal() else None]
    chosen: set[int] = set()
    if ranges := selection.get("lines"):
        for span in filter(None, map(_RANGE.fullmatch, ranges.split(",")[:_MAX_RANGES])):
            end = int(span[3] or len(kept)) if span[2] else int(span[1] or 0)
            chosen.update(kept[max(0, int(span[1] or 1) - 1) : end])
    elif ranges := selection.get("slices"):
        # Both ends are included. As in PyMdown, -1 is what follows the file's last newline.
        for span in filter(None, map(_SLICE.fullmatch, ranges.split(",")[:_MAX_RANGES])):
            start, end = int(span[1] or 0), int(span[2] or -1)
            chosen.update(kept[start - (start > 0) : end if end >= 0 else end + 1 or None])
    return sorted(chosen) if ranges else kept
