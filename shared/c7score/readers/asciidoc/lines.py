"""The lines of a page, with its includes followed and its conditions applied."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from textwrap import dedent
from typing import NamedTuple

from c7score.readers.asciidoc.attributes import REFERENCE, Attributes, attribute_list
from c7score.readers.asciidoc.targets import SUFFIXES, chosen_lines, component_of, path_of
from c7score.readers.includes import Includes
from c7score.readers.parts import MAX_DEPTH
from c7score.snippets.places import Excerpt, line_places

_DIRECTIVE = re.compile(r"(\\?)(include|ifdef|ifndef|ifeval|endif)::([^\[]*+)\[(.*)\]")
_DAMAGED = re.compile(r"(?:include|ifdef|ifndef|ifeval|endif)::\S|include:[^\s:\[]++\[")
_CODE = re.compile(r"-{4}|\.{4}|```|\[(?:source|listing|literal|,)|include::|[ \t]++\S")
_PARTIAL = re.compile(r"(?:^|/)(?:_|(?:partials|examples)/)")
_MAX_INDENT = 40


class File(NamedTuple):
    path: str
    """Empty for the page itself."""
    includes: Includes
    is_asciidoc: bool = True
    level_offset: int = 0
    depth: int = 0


class Line(NamedTuple):
    text: str
    number: int
    file: File
    page_line: int
    """Its own number, or that of the page's `include::` that led to it."""

    def warn(self, message: str) -> None:
        self.file.includes.warn(self.number, message)


@dataclass
class _Condition:
    line: Line
    holds: bool
    is_guess: bool = False
    """The build may set its attribute, and no warning has said so yet."""


class Lines:
    """Lines are made one at a time, since a line may set an attribute that the next one uses."""

    def __init__(self, text: str, path: str, includes: Includes) -> None:
        self._path = path
        self._component = component_of(includes)
        self.attributes = Attributes(self._component.attributes)
        self.in_comment = self.in_code = False
        page = File("", includes)
        self._files: list[Iterator[Line]] = [
            (Line(each.rstrip(), n, page, n) for n, each in enumerate(text.split("\n"), 1))
        ]
        self._conditions: list[_Condition] = []
        self._failed: _Condition | None = None
        self._returned: list[Line] = []

    def __iter__(self) -> "Lines":
        return self

    def __next__(self) -> Line:
        if self._returned:
            return self._returned.pop()
        while self._files:
            line = next(self._files[-1], None)
            if line is None:
                self._files.pop()
            elif self.in_comment or not line.file.is_asciidoc:
                return line
            elif shown := self._preprocess(line):
                return shown
        for condition in self._conditions:
            condition.line.warn("this condition is never closed. Add endif::[].")
        self._conditions.clear()
        raise StopIteration

    def put_back(self, line: Line) -> None:
        self._returned.append(line)

    def _preprocess(self, line: Line) -> Line | None:
        found = _DIRECTIVE.fullmatch(line.text)
        if found and not found[1] and found[2] != "include":
            return self._condition(line, found[2], found[3], found[4])
        if self._failed:
            _report_hidden(self._failed, line.text)
        elif not found:
            if _DAMAGED.match(line.text if self.in_code else line.text.lstrip()):
                line.warn(f"{line.text[:200]!r} was not understood. Write name::target[] alone.")
            return line
        elif found[1]:
            return line._replace(text=line.text[1:])
        else:
            self._include(line, found[3], found[4])
        return None

    def _condition(self, line: Line, kind: str, names: str, text: str) -> Line | None:
        if kind == "endif":
            if not self._conditions:
                line.warn("this endif::[] closes no condition. Remove it.")
            elif self._conditions.pop() is self._failed:
                self._failed = None
            return None
        if kind == "ifeval":
            verdict = self.attributes.evaluate(text)
            if verdict is None and not self._failed:
                line.warn(f"{line.text[:200]!r} could not be decided, so its text was read.")
            condition = _Condition(line, verdict is not False)
        else:
            holds = self.attributes.are_set(names) == (kind == "ifdef")
            condition = _Condition(line, holds, not self.attributes.are_known(names))
        if kind == "ifeval" or not text:
            self._conditions.append(condition)
            self._failed = self._failed or (None if condition.holds else condition)
        elif self._failed or not condition.holds:
            _report_hidden(self._failed or condition, text)
        elif text.startswith("include::"):
            return self._preprocess(line._replace(text=text))
        else:
            return line._replace(text=text)
        return None

    def _include(self, line: Line, written: str, listed: str) -> None:
        target = self.attributes.expand(written)
        options = attribute_list(self.attributes.expand(listed))
        path = path_of(target, line.file.path or self._path, self._component)
        if unset := REFERENCE.search(target):
            cause = f"the attribute {unset[2][:80]!r} is not set in the page or in antora.yml"
        elif "://" in target:
            cause = "it is a web address"
        elif path is None:
            cause = "it is in another Antora component"
        elif line.file.depth >= MAX_DEPTH:
            cause = "includes are nested too deeply"
        else:
            if opened := self._open(line, path, options):
                self._files.append(_included(line, target, options, *opened))
            return
        line.warn(f"the include {target[:200]!r} was not followed: {cause}.")

    def _open(
        self, line: Line, path: str, options: dict[str, str]
    ) -> tuple[Excerpt, Includes | None] | None:
        """The whole file and, if it may have includes of its own, the way to follow them."""
        includes = line.file.includes
        selection = {"optional": "yes"} if "optional" in options.get("opts", "") else {}
        # A page stays a page when another takes text from it.
        is_page = not _PARTIAL.search(path) and (
            self.in_code
            or not options.keys().isdisjoint({"tag", "tags", "lines"})
            or "pages/" in path
            or bool(self._component.name and "/pages/" in (line.file.path or self._path))
        )
        if path.lower().endswith((*SUFFIXES, ".asc", ".ad")) and not (is_page and self.in_code):
            selection |= {"partial": "yes", "shared": "yes"} if is_page else {"partial": "yes"}
            return includes.page(path, selection, line.number)
        found = includes.code(path, selection, line.number)
        return (found, None) if found else None


def reindent(texts: list[str], indent: str) -> list[str]:
    if not texts or not indent.isdecimal():
        return texts
    margin = " " * min(int(indent[:9]), _MAX_INDENT)
    return [text and margin + text for text in dedent("\n".join(texts)).split("\n")]


def shifted(level: int, offset: str) -> int:
    """Apply a `leveloffset`, which is relative if it has a sign."""
    if not re.fullmatch(r"[+-]?\d{1,2}", offset):
        return level
    return int(offset) + (level if offset[0] in "+-" else 0)


def _included(
    line: Line, target: str, options: dict[str, str], source: Excerpt, inner: Includes | None
) -> Iterator[Line]:
    texts = source.text.removesuffix("\n").split("\n")
    numbers = [number for _, number in line_places(source.spans)]
    kept, problems = chosen_lines(texts, options)
    for problem in problems:
        line.warn(f"the include {target[:200]!r} {problem}.")
    if not numbers:
        return
    offset = shifted(line.file.level_offset, options.get("leveloffset", ""))
    includes = inner or line.file.includes
    file = File(source.spans[0].path, includes, bool(inner), offset, line.file.depth + 1)
    texts = reindent([texts[index].rstrip() for index in kept], options.get("indent", ""))
    for index, text in zip(kept, texts, strict=True):
        yield Line(text, numbers[min(index, len(numbers) - 1)], file, line.page_line)


def _report_hidden(condition: _Condition, text: str) -> None:
    if condition.is_guess and _CODE.match(text):
        condition.is_guess = False
        condition.line.warn(
            f"the code under {condition.line.text[:200]!r} was left out. "
            "If the build sets that attribute, set it in the page or in antora.yml too."
        )
