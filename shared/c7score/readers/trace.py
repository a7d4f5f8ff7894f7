"""What reading one page looked up and reported, so that a later run need not read it again."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Lookup = Literal["children", "holders", "is_file", "is_page", "real", "text"]


class MissingName(NamedTuple):
    """An object whose Python source was not found, and the place that asks for it."""

    name: str
    path: str
    line: int


@dataclass
class Trace:
    answers: dict[tuple[Lookup, str], object] = field(default_factory=dict)
    """By the kind of lookup and its path, in the order of asking. Absent files count too."""
    reports: list[str | MissingName] = field(default_factory=list)
    """Warnings and missing names, in order."""
    included_whole: set[str] = field(default_factory=set)
    repeated: int = 0
    """How much text it counted towards the limit on repeated text."""
