"""What passes between finding a package, choosing its examples, and a language's checker."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from c7score.errors import InputError
from c7score.snippets.violations import Violation

if TYPE_CHECKING:  # It imports the Markdown reader, which finding a package does not need.
    from c7score.languages.examples import Example

_MAX_LISTED = 5


@dataclass(frozen=True)
class Package:
    """One distribution, as files on disk."""

    language: str
    """Its key in the table of languages."""
    name: str
    version: str
    root: Path
    """The folder in which its checker looks for its modules."""
    modules: tuple[str, ...]
    """The names that it is imported by."""
    dependencies: tuple[Path, ...] = ()
    """The folders of installed packages in which to look for what it imports."""
    origin: str = ""
    """Where it was found, for people."""
    is_project: bool = False
    """It is a folder that people work in, so what was built there may lag behind the sources."""
    removed_modules: tuple[str, ...] = ()
    """The names that it was imported by at a baseline revision, and has lost since."""
    compiled_modules: tuple[str, ...] = ()
    version_modules: tuple[str, ...] = ()
    """Its build makes both kinds, so they may have no file in the project."""
    is_optional: bool = False
    """The user did not name it, so it is no error if no example uses it."""
    problems: tuple[str, ...] = ()
    """Why other packages of its project could not be read."""
    is_private: bool = False
    is_importable: bool = True
    """False for the manifest of a docs site, or of the top of a workspace."""


class NoCodeError(InputError):
    """An archive that only requires others."""

    parts: tuple[str, ...] = ()
    """Patterns of their file names, in lower case."""


@dataclass
class Outcome:
    checked: set["Example"] = field(default_factory=set)
    """Those that use the library, and were checked against its API."""
    violations: dict["Example", list[Violation]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    """Why examples went unchecked, and what to do about it. One sentence or two for each cause."""
    public: set[str] = field(default_factory=set)
    """The public classes and functions, as in `flask.Flask`."""
    shown: set[str] = field(default_factory=set)
    """Those of them that an example uses."""
    obstacles: dict["Example", str] = field(default_factory=dict)
    """The cause and the remedy, where a fault in the checker or the library prevented a check."""

    def add(self, example: "Example", violations: Iterable[Violation]) -> None:
        for each in violations:
            self.violations.setdefault(example, []).append(each)

    def broken(self) -> set["Example"]:
        found = self.violations.items()
        return {example for example, its in found if any(v.rule != "deprecated-api" for v in its)}


Checker = Callable[[Sequence["Example"], Sequence[Package]], Outcome]
"""It gets the packages in its language, and the examples that may be in it."""


def canonical(name: str) -> str:
    """A package's name in the one spelling that all of its spellings share."""
    return re.sub(r"[-_.]+", "_", name).lower()


def listed(names: Collection[str]) -> str:
    more = f" and {len(names) - _MAX_LISTED} more" if len(names) > _MAX_LISTED else ""
    return ", ".join(sorted(names)[:_MAX_LISTED]) + more


def unused_note(language: str, packages: Sequence[Package]) -> str:
    modules = ", ".join(name for each in packages for name in each.modules)
    return (
        f"No {language} example uses {modules}, so none is checked. Correct the examples' imports, "
        "or name the library that they use with --package."
    )
