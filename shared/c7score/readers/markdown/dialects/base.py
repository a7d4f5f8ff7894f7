"""What a dialect of Markdown provides, and what it is given."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol, TypeVar

from c7score.readers.includes import Includes, Selection
from c7score.readers.parts import Part

T = TypeVar("T")


class Page(Protocol):
    """The page that is being read."""

    @property
    def includes(self) -> Includes: ...

    def state(self, kind: type[T]) -> T:
        """The page's one `kind()`, for what a dialect must remember. Included pages have theirs."""

    def parts(self, text: str, line: int) -> Iterator[Part]:
        """Read Markdown that stands in this page, from `line` on."""

    def include(self, target: str, selection: Selection, line: int) -> Iterator[Part]:
        """Read another file as a part of this page."""


@dataclass(frozen=True)
class Ahead:
    """The text from the first character of a line to the end of the page, or of its quote."""

    text: str
    """The whole text. Use it with `start` and `end`, since slicing it takes too long."""
    start: int
    end: int
    mdx: bool
    searches: dict[re.Pattern[str], tuple[int, re.Match[str] | None]]

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.match(self.text, self.start, self.end)

    def find(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """The next match. It is remembered, so many tags that never close cost one search."""
        since, found = self.searches.get(pattern, (len(self.text), None))
        if since > self.start or (found and found.start() < self.start):
            found = pattern.search(self.text, self.start)
            self.searches[pattern] = self.start, found
        return found if found and found.end() <= self.end else None


class Fence(NamedTuple):
    language: str
    info: str
    body: str
    line: int
    """Of the opening fence. The body starts on the next."""
    cut_off: bool = False


@dataclass(frozen=True)
class Dialect:
    opening: str = ""
    """A pattern for the start of the lines that it may claim, after any indent."""
    claim: Callable[[Ahead], int | None] = lambda ahead: ahead.start
    """A position in the last line that it claims, or None to decline. It has no side effects."""
    read: Callable[[str, int, Page], Iterable[Part]] = lambda text, line, page: ()
    """Takes the claimed lines, whole and without the first one's indent, and the first's number."""
    fence: Callable[[Fence, Page], Iterable[Part] | None] | None = None
    """What a fence stands for, or None to decline."""
    is_hoisted: bool = False
    """Its lines declare names for the whole page, so they are also read before the rest."""
    inline: Callable[[str, int, Page], Iterable[Part]] | None = None
    """What the tags stand for in a paragraph or a line that no dialect claimed."""
    finish: Callable[[str, int, Page], None] | None = None
    """Takes the whole page once it is read, to warn of what was left."""
