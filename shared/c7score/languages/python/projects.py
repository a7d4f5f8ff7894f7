"""The modules of a Python project, in its own folder."""

import re
from collections import defaultdict
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path

from c7score.errors import InputError
from c7score.languages.environments import python_sites, upward
from c7score.languages.manifests import children, is_folder, read_text, real, shown
from c7score.languages.model import Language, Package
from c7score.languages.python.manifests import Manifest
from c7score.languages.python.modules import canonical, has_init, is_library, modules_in

_USUAL_ROOTS = ("src", ".", "python", "lib", "src/python")
_VERSION_FILES = (
    "/__init__.py",
    ".py",
    "/_version.py",
    "/version.py",
    "/__about__.py",
    "/__version__.py",
)
_VERSION = re.compile(
    r"""^(?:__version__|VERSION)\b[^=\n]*= *["'](\d[^"'\s]{0,40})["'] *(?:#|$)""", re.M
)

_Layout = dict[Path, list[str]]
"""The modules in each folder that they are imported from."""


def python_packages(folder: Path, manifest: Manifest) -> list[Package]:
    """One package, unless its modules are imported from several folders."""
    if not manifest.file:
        return []
    top = upward(folder)[-1]
    layout = _declared(folder, manifest, top) or _usual(folder, manifest, top)
    return [
        Package(
            Language.PYTHON,
            manifest.name or modules[0],
            manifest.version or written_version(root, modules[0]),
            root,
            tuple(modules),
            python_sites(folder),
            shown(folder / manifest.file),
        )
        for root, modules in layout.items()
    ]


def written_version(root: Path, module: str) -> str:
    for ending in _VERSION_FILES:
        with suppress(InputError):
            if found := _VERSION.search(read_text(root / (module.replace(".", "/") + ending))):
                return found[1]
    return ""


def _roots(folder: Path, names: list[str], top: Path) -> list[Path]:
    roots = dict.fromkeys(real(folder / name) for name in names)
    return [root for root in roots if root.is_relative_to(top) and is_folder(root)]


def _declared(folder: Path, manifest: Manifest, top: Path) -> _Layout:
    found: _Layout = defaultdict(list)
    for path in map(Path, manifest.paths):
        for root in _roots(folder, [str(path.parent)], top):
            found[root] += modules_in(root, path.name.removesuffix(".py"))
    roots = _roots(folder, manifest.roots or ["src", "."], top)
    for name in manifest.names:
        for root in roots:
            if modules := _matching(root, name):
                found[root] += modules
                break
    if manifest.roots and not manifest.names and not manifest.paths:
        found.update({root: _loose(root, folder) for root in roots if root != folder})
    layout = {root: _outermost(modules, manifest) for root, modules in found.items()}
    return {root: modules for root, modules in layout.items() if modules}


def _matching(root: Path, name: str) -> list[str]:
    name = name.removesuffix(".*")
    if "*" in name:
        return [each for each in modules_in(root) if fnmatchcase(each, name)]
    return modules_in(root, name) if name else []


def _usual(folder: Path, manifest: Manifest, top: Path) -> _Layout:
    """As build back ends look: for the module of the project's name, and else for any package."""
    name = canonical(manifest.name)
    roots = _roots(folder, list(_USUAL_ROOTS), top)
    for root in roots:
        spellings = (name, name.replace("_", "."), manifest.name.replace("-", "_"))
        for spelling in filter(None, spellings):
            if modules := modules_in(root, spelling):
                # A folder of that name without __init__.py may be a project of its own.
                if is_folder(root / spelling / "src") and not has_init(root / spelling):
                    continue
                others = _loose(root, folder) if root == folder / "src" else []
                return {root: list(dict.fromkeys(modules + _outermost(others, manifest)))}
    for root in roots if manifest.is_packaged else ():
        if has_init(root) and root != folder:
            continue
        if modules := _outermost(_loose(root, folder), manifest):
            return {root: modules}
    return {}


def _loose(root: Path, folder: Path) -> list[str]:
    """Beside a manifest, a single file or a folder without __init__.py is most likely a script."""
    if root != folder:
        return modules_in(root)
    return [each.name for each in children(root) if each.name.isidentifier() and has_init(each)]


def _outermost(modules: list[str], manifest: Manifest) -> list[str]:
    """Without the tests and the like, and without the modules that lie within another."""
    name = canonical(manifest.name)
    kept = {
        module
        for module in modules
        if (is_library(module) or canonical(module) == name)
        and not any(fnmatchcase(module, pattern) for pattern in manifest.excluded)
    }
    outer = (each for each in kept if not any(each.startswith(f"{other}.") for other in kept))
    return sorted(outer, key=lambda each: (canonical(each) != name, each))
