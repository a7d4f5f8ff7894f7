"""What every language needs to find its packages: read manifests as data, and list folders."""

import os
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from c7score.errors import InputError, cannot_read
from c7score.languages.model import Package
from c7score.limits import MAX_SOURCE_BYTES, check_size
from c7score.text.decoding import decode, parse_json, replace_surrogates

# Unlike Path's methods, these do not raise on a name that is too long or a folder that is closed.
is_file, is_folder = os.path.isfile, os.path.isdir
# Projects that lie in these folders use the library, and are no part of it.
USER_FOLDERS = frozenset(
    {"example", "examples", "test", "tests", "fixtures", "e2e", "playground", "templates"}
    | {"docs", "website", "demo", "demos", "benchmarks"}
)
_LEVELS_WITHOUT_GIT = 4


def real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def shown(path: Path) -> str:
    """The path from the working folder, if it lies there."""
    here = Path.cwd()
    inside = path.is_relative_to(here)
    return replace_surrogates((path.relative_to(here) if inside else path).as_posix())


def children(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir())
    except (OSError, ValueError):
        return []


def upward(start: Path) -> list[Path]:
    """The folder and those above it, up to the top of its repository, or a few if it has none."""
    place = real(start)
    folders = [place, *place.parents] if is_folder(place) else list(place.parents)
    for level, folder in enumerate(folders):
        if os.path.lexists(folder / ".git"):
            return folders[: level + 1]
    return folders[:_LEVELS_WITHOUT_GIT]


def existing(folders: Iterable[Path]) -> tuple[Path, ...]:
    return tuple(dict.fromkeys(real(folder) for folder in folders if is_folder(folder)))


def read_text(path: Path) -> str:
    """Empty if there is no such file."""
    if not is_file(path):
        return ""
    try:
        with path.open("rb") as stream:
            data = stream.read(MAX_SOURCE_BYTES + 1)
    except OSError as error:
        raise cannot_read(shown(path), error) from None
    check_size(len(data), shown(path))
    return decode(data, shown(path)) if data.strip() else ""


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{shown(path)} is not valid TOML: {error}.") from None


def read_json(path: Path) -> dict[str, Any]:
    text = read_text(path)
    data = parse_json(text, shown(path)) if text.strip() else {}
    if not isinstance(data, dict):
        raise InputError(f"{shown(path)} does not hold a JSON object.")
    return data


def at(data: object, *keys: str) -> object:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def texts(data: object, *keys: str) -> list[str]:
    """A setting that is one text or a list of them. Values of any other type are left out."""
    value = at(data, *keys)
    values = value if isinstance(value, list) else [value]
    return [replace_surrogates(v) for v in values if isinstance(v, str) and "\0" not in v]


def text(data: object, *keys: str) -> str:
    return next(iter(texts(data, *keys)), "").strip()


def read_each(
    folders: Iterable[Path], read: Callable[[Path], list[Package]], problems: list[InputError]
) -> list[Package]:
    """A manifest that cannot be read is added to `problems`, and hides no other."""
    found = []
    for folder in folders:
        try:
            found += read(folder)
        except InputError as error:
            problems.append(error)
    return found


def members(folder: Path, patterns: Iterable[str], excluded: Iterable[str]) -> list[Path]:
    """The folders below this one that a workspace's patterns match."""

    def matching(group: Iterable[str]) -> set[Path]:
        spelled = (each for pattern in group for each in _alternatives(pattern))
        return {path for each in spelled for path in _matches(folder, Path(each).parts)}

    found = sorted(matching(patterns) - matching(excluded) - {folder})
    return [each for each in found if USER_FOLDERS.isdisjoint(each.relative_to(folder).parts)]


def _alternatives(pattern: str) -> list[str]:
    braces = re.search(r"\{([^{}]*)\}", pattern)
    if braces is None:
        return [pattern]
    return [pattern.replace(braces[0], each, 1) for each in braces[1].split(",")]


def _matches(folder: Path, parts: tuple[str, ...]) -> Iterator[Path]:
    if not parts:
        yield folder
        return
    head, rest = parts[0], parts[1:]
    if head == "**":
        while rest[:1] == ("**",):
            rest = rest[1:]
        yield from _matches(folder, rest)
    for child in children(folder):
        is_hidden = child.name.startswith(".") or child.name == "node_modules"
        named = child.name == head or (not is_hidden and fnmatchcase(child.name, head))
        if named and is_folder(child) and not child.is_symlink():
            yield from _matches(child, ("**", *rest) if head == "**" else rest)
