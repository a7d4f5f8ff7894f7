"""The names that Python files are imported by."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from c7score.languages.manifests import children, is_file, is_folder

SOURCE_SUFFIXES = (".py", ".pyi")
COMPILED_SUFFIXES = (".so", ".pyd")
_SUFFIXES = SOURCE_SUFFIXES + COMPILED_SUFFIXES
_IMPORTABLE = (*_SUFFIXES, ".pyx", ".pyc", ".pth", "py.typed")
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


def may_be_imported(entry: os.DirEntry[str], is_top: bool) -> bool:
    if not entry.is_dir():
        return entry.name.endswith(_IMPORTABLE)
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
