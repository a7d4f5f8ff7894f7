"""Choose the members of a class or a module that a directive shows."""

from collections.abc import Callable
from dataclasses import dataclass


def is_public(name: str) -> bool:
    return not name.startswith("_")


@dataclass(frozen=True)
class Members:
    """Which members to document. By default, the public ones that have a docstring."""

    every: bool = True
    named: tuple[str, ...] = ()
    """These are documented whatever the rest says, but not their members."""
    is_wanted: Callable[[str], bool] = is_public
    undocumented: bool = False
    inherited: bool = False
    imported: bool = False
    submodules: bool = False
    constructor: bool = False
    """Whether the docstring of `__init__` is shown with its class."""
    follows_all: bool = True
