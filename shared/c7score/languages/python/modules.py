"""The names that Python files are imported by."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from c7score.errors import InputError
from c7score.languages.manifests import children, is_file, is_folder, read_text, real
from c7score.languages.model import Package

SOURCE_SUFFIXES = (".py", ".pyi")
COMPILED_SUFFIXES = (".so", ".pyd")
_SUFFIXES = SOURCE_SUFFIXES + COMPILED_SUFFIXES
_IMPORTABLE = (*_SUFFIXES, ".pyc", ".pth", "py.typed")
_EXTENDS_PATH = re.compile(r"^[^#\n]*\b(?:extend_path|declare_namespace)\(", re.MULTILINE)
_MAX_NAMESPACE_DEPTH = 4
# Projects keep these beside the library, and some ship them by mistake.
_NOT_LIBRARY = re.compile(
    r"(unit_?)?tests?(_.*)?|.*_tests?|testing|docs?(_src)?|documentation|examples?|samples|demos?"
    r"|scripts|tools|utils?|bench(marks?)?|build|dist|bin|ci|env|venv|site|node_modules"
    r"|setup|conf|conftest|noxfile|manage|tasks|__.*__"
)


def is_library(module: str) -> bool:
    return not _NOT_LIBRARY.fullmatch(module.partition(".")[0])


def modules_of(files: Iterable[str], depth: int = 0) -> list[str]:
    """Others may share a namespace, so each part is named, as in `google.cloud.storage`."""
    found, folders = set(), defaultdict(list)
    for file in files:
        head, slash, rest = file.partition("/")
        if file.endswith(_SUFFIXES) and slash:
            folders[head if depth else head.removesuffix("-stubs")].append(rest)
        elif file.endswith(_SUFFIXES):
            found.add(head.partition(".")[0])
    for folder, inside in folders.items():
        if any("/" not in each for each in inside):
            found.add(folder)
        elif depth < _MAX_NAMESPACE_DEPTH:
            found.update(f"{folder}.{each}" for each in modules_of(inside, depth + 1))
    return sorted(name for name in found if all(map(str.isidentifier, name.split("."))))


def modules_in(root: Path, name: str = "") -> list[str]:
    """All that can be imported from `root`, or only the module `name` or its parts."""
    if not name:
        return modules_of(f for child in children(root) for f in _files(child, child.name))
    if not all(map(str.isidentifier, name.split("."))):
        return []
    path = root.joinpath(*name.split("."))
    if any(is_file(f"{path}{suffix}") for suffix in SOURCE_SUFFIXES):
        return [name]
    parent = name.removesuffix(path.name)
    return [parent + each for each in modules_of(_files(path, path.name))]


def has_init(folder: Path) -> bool:
    return any(is_file(folder / f"__init__{suffix}") for suffix in SOURCE_SUFFIXES)


def is_within(module: str, package: str) -> bool:
    return f"{module}.".startswith(f"{package}.")


def extends_path(folder: Path) -> bool:
    """Whether it is a namespace package of the older kind, which has an __init__.py."""
    with suppress(InputError):
        return bool(_EXTENDS_PATH.search(read_text(folder / "__init__.py")))
    return False


def copy_renamed(package: Package, target: Path) -> None:
    """Lay out its renamed folders, and the packages around them, as an install would."""
    around = (top for top in package.modules if any(is_within(n, top) for n, _ in package.renamed))
    places = [(name, package.root / name.replace(".", "/")) for name in around]
    for name, folder in (*places, *package.renamed):
        _copy(folder, target / name.replace(".", "/"))


def _copy(folder: Path, target: Path) -> None:
    if not is_folder(folder) or is_file(folder / "pyvenv.cfg"):
        return
    target.mkdir(parents=True, exist_ok=True)
    for each in children(folder):
        if is_file(each) and os.access(each, os.R_OK):
            is_source = each.suffix in SOURCE_SUFFIXES
            (target / each.name).write_bytes(each.read_bytes() if is_source else b"")
        elif each.name.isidentifier() and not any(real(up) == real(each) for up in each.parents):
            _copy(each, target / each.name)


def may_be_imported(entry: os.DirEntry[str], is_top: bool) -> bool:
    if not entry.is_dir():
        return entry.name.endswith(_IMPORTABLE) or ".pyx" in entry.name
    if entry.name in ("__pycache__", "node_modules"):
        return False
    return not is_top or entry.name.removesuffix("-stubs").isidentifier()


def _files(path: Path, name: str) -> Iterator[str]:
    """Just enough of the files at `path` to tell its modules."""
    if not is_folder(path):
        yield from [name] if is_file(path) else []
    elif path.name.removesuffix("-stubs").isidentifier() and path.name != "node_modules":
        inside = children(path)
        if any(each.name.endswith(_SUFFIXES) for each in inside):
            yield f"{name}/__init__.py"
        elif name.count("/") < _MAX_NAMESPACE_DEPTH:
            for child in inside:
                yield from _files(child, f"{name}/{child.name}")
