"""The files of a repository, on disk or in a zip. Paths are POSIX, and relative to its root."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from c7score.errors import InputError, cannot_read
from c7score.limits import MAX_SOURCE_BYTES, check_file_count, check_size
from c7score.readers.formats import suffix_of
from c7score.runtime.archives import DAMAGE, zip_members
from c7score.sources.loading import shown
from c7score.sources.notebook_outputs import NOTEBOOK, check_notebook_size

ZIP_MARKS = (b"PK\x03\x04", b"PK\x05\x06")
_PROJECT_FILES = ("context7.json", "mkdocs.yml", "pyproject.toml", "setup.py", "package.json")


def path_from_root(folder: str) -> list[str]:
    """The root, and each folder down to this one."""
    parts = folder.split("/") if folder else []
    return ["/".join(parts[:count]) for count in range(len(parts) + 1)]


class DiskTree:
    """The repository around a folder: its Git work tree, or else its project, or else itself."""

    def __init__(self, folder: Path) -> None:
        self._given, real = folder, folder.resolve()
        upward = [real, *real.parents]
        repositories = [each for each in upward if os.path.lexists(each / ".git")]
        projects = [up for up in upward[:3] if any(os.path.lexists(up / f) for f in _PROJECT_FILES)]
        self.root = [*repositories, *projects, real][0]
        self.start = "/".join(real.relative_to(self.root).parts)

    def children(self, folder: str) -> tuple[list[str], list[str]]:
        """The names of its folders and of its files, sorted. Any link counts as a file."""
        try:
            with os.scandir(self.root / folder) as listing:
                entries = {each.name: each.is_dir(follow_symlinks=False) for each in listing}
        except OSError as error:
            raise cannot_read(self.shown(folder), error) from None
        names = sorted(entries)
        return [name for name in names if entries[name]], [n for n in names if not entries[n]]

    def real(self, path: str) -> str | None:
        """Where links lead, or None if that is out of the repository or into Git's own files."""
        place = Path(os.path.realpath(self.root / path))
        if not place.is_relative_to(self.root):
            return None
        parts = place.relative_to(self.root).parts
        return None if ".git" in parts else "/".join(parts)

    def is_file(self, path: str) -> bool:
        return os.path.isfile(self.root / path)  # noqa: PTH113 (Path.is_file can raise)

    def is_folder(self, path: str) -> bool:
        return os.path.isdir(self.root / path)  # noqa: PTH112 (Path.is_dir can raise)

    def read(self, path: str, size: int = MAX_SOURCE_BYTES + 1) -> bytes:
        with self.open(path) as stream:
            return stream.read(size)

    @contextmanager
    def open(self, path: str) -> Iterator[IO[bytes]]:
        if self.real(path) is None:
            raise InputError(f"{self.shown(path)} is a link out of the repository.")
        if not self.is_file(path):
            raise InputError(f"{self.shown(path)} is a broken link, or not a regular file.")
        try:
            with (self.root / path).open("rb") as stream:
                yield stream
        except OSError as error:
            raise cannot_read(self.shown(path), error) from None

    def shown(self, path: str) -> str:
        """The path as the user would open it."""
        return shown(self._given / posixpath.relpath(f"/{path}", f"/{self.start}"))


class ZipTree:
    """Nothing is unpacked to disk, and no member is read past the size that it declares."""

    def __init__(self, data: bytes, name: str) -> None:
        try:
            listed = list(zip_members(data, name, check_file_count))
        except (*DAMAGE, OSError):
            raise InputError(f"{name} is a damaged zip archive. Pack it again.") from None
        sizes = [(suffix_of(each.name), each.size) for each in listed]
        check_size(sum(size for kind, size in sizes if kind != NOTEBOOK), f"{name}, unpacked,")
        check_notebook_size(sum(size for kind, size in sizes if kind == NOTEBOOK), name)
        self.warnings: list[str] = []
        members = {}
        for member in listed:
            path = member.path
            if path.startswith("__MACOSX/"):
                continue
            if member.is_outside or member.is_link:
                cause = "it is a link, or lies outside"
                self.warnings.append(f"{name}: {path!r} was skipped: {cause}.")
            elif member.is_too_long:
                self.warnings.append(f"{name}: {path[:80]!r} was skipped: its path is too long.")
            else:
                members[path] = member
        if "[Content_Types].xml" in members:
            raise InputError(f"{name} is an Office file, a binary format. Save it as plain text.")
        # Zipping a folder puts its name before every path.
        tops = {path.partition("/")[0] + "/" * ("/" in path) for path in members}
        self._top = tops.pop() if len(tops) == 1 and min(tops).endswith("/") else ""
        self._members = {path.removeprefix(self._top): each for path, each in members.items()}
        self._children: dict[str, tuple[set[str], set[str]]] = defaultdict(lambda: (set(), set()))
        for path in self._members:
            is_file = True
            while path:
                path, _, child = path.rpartition("/")
                self._children[path][is_file].add(child)
                is_file = False

    def children(self, folder: str) -> tuple[list[str], list[str]]:
        folders, files = self._children.get(folder, (set(), set()))
        return sorted(folders), sorted(files)

    def is_file(self, path: str) -> bool:
        return path in self._members

    def is_folder(self, path: str) -> bool:
        return path in self._children

    def real(self, path: str) -> str | None:
        return path

    def read(self, path: str, size: int = MAX_SOURCE_BYTES + 1) -> bytes:
        with self.open(path) as stream:
            return stream.read(min(size, self._members[path].size + 1))

    @contextmanager
    def open(self, path: str) -> Iterator[IO[bytes]]:
        try:
            with self._members[path].open(self.shown(path)) as stream:
                yield stream
        except DAMAGE:
            raise InputError(f"{self.shown(path)} is damaged in the zip archive.") from None

    def shown(self, path: str) -> str:
        return self._top + path


Tree = DiskTree | ZipTree
