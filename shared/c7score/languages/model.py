"""What passes between finding a package, choosing its examples, and a language's checker."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple, Protocol


class Language(StrEnum):
    PYTHON = "python"
    JAVASCRIPT = "javascript"  # TypeScript and JSX too


@dataclass(frozen=True)
class Package:
    """One distribution, as files on disk."""

    language: Language
    name: str
    version: str
    root: Path
    """Python: the folder that its modules are imported from. JavaScript: that of package.json."""
    modules: tuple[str, ...]
    """The names that it is imported by."""
    dependencies: tuple[Path, ...] = ()
    """The site-packages or node_modules folders in which to look for what it imports."""
    origin: str = ""
    """Where it was found, for people."""
    is_project: bool = False
    """It is a folder that people work in, so what was built there may lag behind the sources."""
    removed_modules: tuple[str, ...] = ()
    """The names that it was imported by at a baseline revision, and has lost since."""
    is_optional: bool = False
    """Nothing asked for it, so the docs may have no example that uses it."""
    problems: tuple[str, ...] = ()
    """Why other packages of its project could not be read."""


@dataclass(frozen=True, eq=False)
class Example:
    """A code block as it was written, prompts and output included."""

    code: str
    tag: str
    """Its language tag in lower case, such as `pycon` or `tsx`. Empty or `text` if it has none."""
    page: str
    """The examples of one page come in order, and may build on each other."""


class Misuse(NamedTuple):
    example: Example
    line: int
    """Within the example's code, from 1."""
    rule: str
    message: str
    suggestion: str = ""
    """The nearest real name."""


@dataclass
class Outcome:
    checked: set[Example] = field(default_factory=set)
    """Those that use the library, and were held to its API."""
    misuses: list[Misuse] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """Why examples went unchecked, and what to do about it. One sentence or two for each cause."""
    public: set[str] = field(default_factory=set)
    """The public classes and functions, as in `flask.Flask`."""
    shown: set[str] = field(default_factory=set)
    """Those of them that an example uses."""
    obstacles: dict[Example, str] = field(default_factory=dict)
    """The cause and the remedy, for each example that the checker or the library itself failed."""


def unused_note(language: str, packages: Sequence[Package]) -> str:
    modules = ", ".join(name for each in packages for name in each.modules)
    return (
        f"No {language} example uses {modules}, so none is checked. Correct the examples' imports, "
        "or name the library that they use with --package."
    )


class Checker(Protocol):
    def __call__(self, examples: Sequence[Example], packages: Sequence[Package]) -> Outcome:
        """It is given every example, and takes those that are in its language."""
