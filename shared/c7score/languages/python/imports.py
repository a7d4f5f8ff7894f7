"""Imports of modules that are not there."""

import ast
import re

from griffe import Module

from c7score.languages.python import dynamic
from c7score.languages.python.coverage import exports
from c7score.languages.python.library import STANDARD, LibraryIndex, UnreadableError
from c7score.languages.python.nearest import is_typo, nearest
from c7score.languages.python.pages import dotted
from c7score.languages.python.probes import Probe
from c7score.snippets.violations import Violation

PLACEHOLDER = re.compile(
    r"(?:my|your|some)_|(?:My|Your|Some)[A-Z]|(?:foo|x{3}|xyz|(?:feature|module|plugin)_name)$"
)
"""A name that readers are meant to replace."""
_SHORTEST_NAME = 4


def missing_module(library: LibraryIndex, probe: Probe, path: str) -> Violation | None:
    """For the import of a module that lies under the library's name and has no file."""
    parent, _, name = path.rpartition(".")
    while parent and not library.exists(parent):
        parent, _, name = parent.rpartition(".")
    if not library.owns(parent):
        raise UnreadableError(path)
    if library.is_built(f"{parent}.{name}") and path == f"{parent}.{name}":
        return None
    owner = library.module(parent)
    if dynamic.makes_names(library, owner) or PLACEHOLDER.match(name):
        return None
    # A package may import a submodule that its build makes, or that another distribution adds.
    if any(each.startswith(f"{parent}.{name}.") for each in owner.imports.values()):
        raise UnreadableError(f"{parent}.{name}")
    if isinstance(owner.filepath, list) or isinstance(library.member(owner, name), Module):
        return None
    near = nearest(name, library.submodules(parent))
    message, suggestion = f"there is no module `{parent}.{name}`", near and f"{parent}.{near}"
    return probe.violation("unknown-import", probe.line, message, suggestion)


def removed_module(library: LibraryIndex, probe: Probe, node: ast.alias) -> Violation | None:
    """For the import of a module that the library had at the baseline, and nothing supplies."""
    path = f"{probe.module}.{node.name}." if probe.module else f"{node.name}."
    for package in library.packages:
        for name in package.removed_modules:
            if path.startswith(f"{name}.") and not library.exists(name):
                near = nearest(name, package.modules) if package.modules[1:] else package.modules[0]
                message = f"there is no module `{name}`"
                return probe.violation("unknown-import", probe.line, message, near)
    return None


def misspelt_module(library: LibraryIndex, probe: Probe, node: ast.alias) -> Violation | None:
    """For the import of a module that is nearly the library's, and is used as if it were."""
    top, _, rest = (probe.module or node.name).partition(".")
    names = (name for name in library.modules if len(name) >= _SHORTEST_NAME)
    meant = next((name for name in names if is_typo(top, name)), "")
    if not meant or top in STANDARD or library.exists(top):
        return None
    if rest:
        module = f"{meant}.{rest}"
        offered = exports(library, library.module(module)) if library.exists(module) else {}
        is_certain = bool(probe.module) and node.name in offered
    else:
        is_certain = _is_used_as(library, probe, top, meant)
    message = f"there is no module `{top}`"
    violation = probe.violation("unknown-import", probe.line, message, meant)
    return violation if is_certain else None


def _is_used_as(library: LibraryIndex, probe: Probe, written: str, meant: str) -> bool:
    units = probe.unit.page.units
    paths = [path for unit in units for path in unit.imports.values()]
    paths += [dotted(node, unit.imports) or "" for unit in units for node in unit.nodes]
    if used := {path.split(".")[1] for path in paths if path.startswith(f"{written}.")}:
        return used <= exports(library, library.module(meant)).keys()
    # It is never used, while the library's name is, in a block that does not import it.
    later = (each for each in units if each.number >= probe.unit.number)
    return any(meant in each.used - each.bound for each in later)
