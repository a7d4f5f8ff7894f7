"""Find Python modules in the repository around the docs. One `PythonSources` serves a run."""

import posixpath
from collections import deque
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import Protocol

from c7score.errors import InputError, LimitError
from c7score.readers.python.modules import Module
from c7score.readers.trace import MissingName, Trace

_SOURCE_FOLDERS = ("", "src", "lib", "python")
_NOT_SOURCE = frozenset(
    {"node_modules", "site-packages", "venv", "build", "dist", "target", "vendor", "third_party"}
    | {"test", "tests", "docs", "doc", "examples", "site", "_build", "__pycache__"}
)
_MAX_FOLDERS, _MAX_FOLDER_DEPTH = 3000, 4
_NAMES_SHOWN = 3


class Files(Protocol):
    def children(self, folder: str) -> tuple[list[str], list[str]]: ...

    def is_file(self, path: str) -> bool: ...

    def shown(self, path: str) -> str: ...

    def text(self, path: str) -> str: ...

    def may_include(self, text: str) -> bool: ...


class PythonSources:
    """Each search ends at a file that is read, so a zip of the files read gives the same result."""

    def __init__(self, files: Files | None, warnings: list[str]) -> None:
        self.files, self._warnings = files, warnings
        self.trace = Trace()
        self._parsed: dict[tuple[str, str], Module] = {}
        self._modules: dict[str, Module | None] = {}
        self._roots: dict[tuple[str, str], str | None] = {}
        self._missing: dict[str, str] = {}
        self._summary_at: int | None = None

    def start_page(self) -> None:
        """Each page makes its own searches, so that its trace holds all that it depends on."""
        self.trace = Trace()
        self._modules.clear()
        self._roots.clear()

    def warn(self, message: str) -> None:
        self.trace.reports.append(message)
        self._warnings.append(message)

    def is_file(self, path: str) -> bool:
        return bool(self.files and self.files.is_file(path))

    def shown(self, path: str) -> str:
        return self.files.shown(path) if self.files else path

    def children(self, folder: str) -> tuple[list[str], list[str]]:
        return self.files.children(folder) if self.files else ([], [])

    def _text(self, path: str) -> str | None:
        try:
            return self.files.text(path) if self.files and self.is_file(path) else None
        except LimitError:
            raise
        except InputError as error:
            self.warn(f"{error} Its docstrings or settings were not read.")
            return None

    def nearest_text(self, page: str, *names: str) -> str:
        """The first file with one of these names, in the page's folder or above it."""
        folders = folders_above(posixpath.dirname(page))
        paths = (posixpath.join(folder, name) for folder in folders for name in names)
        path = next(filter(self.is_file, paths), None)
        return (path and self._text(path)) or ""

    def module(self, stem: str) -> Module | None:
        """The package or module at a path without a suffix. A stub stands in for compiled code."""
        if stem not in self._modules:
            self._modules[stem] = None
            for path in _files_of(stem):
                if (text := self._text(path)) is not None:
                    self._modules[stem] = self.read_module(text, path)
                    break
        return self._modules[stem]

    def read_module(self, text: str, path: str) -> Module:
        from c7score.readers.python.outline import read_outline  # griffe is slow to import.

        if (path, text) not in self._parsed:
            self._parsed[path, text] = read_outline(text, path)
        module = self._parsed[path, text]
        if module.unread_from:
            self.warn(
                f"{self.shown(path)}:{module.unread_from}: the Python from here on could not be "
                "read, nor its docstrings. Check its syntax, run c7score on a newer Python, or "
                "split the file if it is huge."
            )
        return module

    def root(self, name: str, near: str) -> str | None:
        """The folder from which a dotted name can be imported, looking first around `near`."""
        top, second = [*name.split("."), ""][:2]
        key = (f"{top}.{second}", near)
        if key not in self._roots:
            self._roots[key] = next(self._find_roots(top, second, near), None)
        return self._roots[key]

    def report_missing(self, name: str, path: str, line: int) -> None:
        """All missing names share one warning, which is updated for each new one."""
        self.trace.reports.append(MissingName(name, path, line))
        if name in self._missing:
            return
        self._missing[name] = f"{self.shown(path)}:{line}"
        names = [each[:100] for each in islice(self._missing, _NAMES_SHOWN)]
        more = len(self._missing) - len(names)
        summary = (
            f"{next(iter(self._missing.values()))}: the docstrings of {', '.join(names)}"
            f"{f' and {more:,} more' if more else ''} were not read, as their Python source was "
            "not found. Only the repository around the docs is searched."
        )
        if self._summary_at is None:
            self._summary_at = len(self._warnings)
            self._warnings.append(summary)
        self._warnings[self._summary_at] = summary

    def holders(self, name: str) -> list[str]:
        """For a workspace: the folders, outside any package, that hold an importable name."""
        found = self.trace.answers["holders", name] = self._holders.get(name, [])
        return found

    def _find_roots(self, top: str, second: str, near: str) -> Iterator[str]:
        nearby = [
            posixpath.join(folder, inner).rstrip("/")
            for folder in folders_above(near)
            for inner in _SOURCE_FOLDERS
        ]
        # Packages come first: a script beside the pages may well have the library's name.
        wanted = [f"{top}/__init__.py", f"{top}/__init__.pyi"]
        wanted += _files_of(f"{top}/{second}") if second else ()
        for names in (wanted, [f"{top}.py", f"{top}.pyi"]):
            for is_near in (True, False):
                for folder in nearby if is_near else self.holders(top):
                    if any(self.is_file(posixpath.join(folder, name)) for name in names):
                        yield folder

    @cached_property
    def _holders(self) -> dict[str, list[str]]:
        holders: dict[str, list[str]] = {}
        waiting = deque([""])
        for _ in range(_MAX_FOLDERS):
            if not waiting:
                break
            folder = waiting.popleft()
            folders, files = self.children(folder)
            if folder and {"__init__.py", "pyvenv.cfg"}.intersection(files):
                continue
            modules = [name.partition(".")[0] for name in files if name.endswith((".py", ".pyi"))]
            for name in (*folders, *modules):
                holders.setdefault(name, []).append(folder)
            if folder.count("/") + 1 < _MAX_FOLDER_DEPTH:
                inner = (name for name in folders if name[0] != "." and name not in _NOT_SOURCE)
                waiting += (posixpath.join(folder, name) for name in inner)
        return holders


def folders_above(folder: str) -> list[str]:
    """The folder, then each one up to the root."""
    parts = folder.split("/") if folder else []
    return ["/".join(parts[:count]) for count in range(len(parts), -1, -1)]


def _files_of(stem: str) -> list[str]:
    package = posixpath.join(stem, "__init__.py")
    return [package, f"{stem}.py", f"{package}i", f"{stem}.pyi"] if stem else [package]
