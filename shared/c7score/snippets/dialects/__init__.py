"""The table of Markdown dialects: the includes and code tags of each site generator."""

from functools import cache
from pkgutil import resolve_name

from c7score.snippets.dialects.base import Dialect

# Where each `Dialect` is defined. The first that takes a line or a fence has it.
DIALECTS: list[str] = [
]


@cache
def dialects() -> tuple[Dialect, ...]:
    return tuple(map(resolve_name, DIALECTS))
