"""Follow a page's includes, never out of its repository."""

import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from c7score.errors import InputError, LimitError
from c7score.limits import MAX_SOURCE_BYTES, MEGABYTE, check_size
from c7score.readers.documents import has_heading
from c7score.readers.formats import suffix_of
from c7score.readers.includes import Selection, select
from c7score.readers.python.repository import PythonSources
from c7score.snippets.places import Excerpt, Span, cut
from c7score.sources.notebook_outputs import NOTEBOOK, without_outputs
from c7score.sources.sites import counted_size
from c7score.sources.trees import Tree, path_from_root
from c7score.text.decoding import decode
from c7score.text.own_files import check_not_own

# Includes may repeat text, but only in proportion to what was read: they can nest exponentially.
_MAX_REPEATS, _MIN_INCLUDE_COST = 30, 500
_MAX_TARGET = 1024
_MISSING = "there is no such file inside the repository"
_MAX_KEPT_OUTPUTS = 20 * MEGABYTE
"""Notebooks keep their outputs while these fit, since a secret may have been printed in one."""


class Files:
    """Reads each file once, and enforces the limit on their total size."""

    def __init__(self, tree: Tree, name: str, pages: Collection[str], size: int = 0) -> None:
        self.tree, self.name, self.pages = tree, name, frozenset(pages)
        self.data: dict[str, bytes] = {}
        self.included: dict[str, set[str]] = defaultdict(set)
        """By page, the files whose text belongs to it."""
        self.included_whole: set[str] = set()
        self.warnings: list[str] = []
        self._texts: dict[str, str | InputError] = {}
        self._size, self._repeated, self._outputs = size, 0, 0
        self.python = PythonSources(self, self.warnings)

    def text(self, path: str) -> str:
        if path not in self._texts:
            data, size = self._read(path)
            self.data[path] = data
            self._size += size
            check_size(self._size, self.name)
            try:
                decoded = decode(data, self.tree.shown(path))
                check_not_own(decoded, self.tree.shown(path))
                self._texts[path] = decoded
            except InputError as error:
                self._texts[path] = error
        text = self._texts[path]
        if isinstance(text, InputError):
            raise text
        return text

    def _read(self, path: str) -> tuple[bytes, int]:
        """The bytes, and how many count towards the limit."""
        if suffix_of(path) != NOTEBOOK:
            data = self.tree.read(path)
            return data, counted_size(path, len(data))
        room = _MAX_KEPT_OUTPUTS - self._outputs
        with self.tree.open(path) as stream:
            start = stream.read(room + 1)
            bare = without_outputs(start, stream, self.tree.shown(path))
        if len(start) > room:
            return bare, len(bare)
        self._outputs += max(0, len(start) - len(bare))
        return start, len(bare)

    def may_include(self, text: str) -> bool:
        return self.may_repeat(len(text))

    def may_repeat(self, length: int) -> bool:
        self._repeated += max(length, _MIN_INCLUDE_COST)
        return self._repeated <= min(MEGABYTE + _MAX_REPEATS * self._size, 2 * MAX_SOURCE_BYTES)


@dataclass(frozen=True)
class PageIncludes:
    files: Files
    chain: tuple[str, ...]
    """The page, then each file on the way to the text that is being read."""
    spans: tuple[Span, ...] = ()
    """Where the lines of included text are in its file."""

    @property
    def path(self) -> str:
        return self.chain[0]

    @property
    def python(self) -> PythonSources:
        return self.files.python

    def code(self, target: str, selection: Selection, line: int) -> Excerpt | None:
        found = self._open(target, selection, line)
        return self._select(*found, target, selection, line) if found else None

    def page(
        self, target: str, selection: Selection, line: int
    ) -> "tuple[Excerpt, PageIncludes] | None":
        found = self._open(target, selection, line)
        if found is None:
            return None
        path, whole = found
        if path in self.chain:
            self._warn(target, line, "it includes itself")
            return None
        if path in self.files.pages and "partial" not in selection and has_heading(whole):
            return None  # It is read as a page, where its findings have their own lines.
        text = self._select(path, whole, target, selection, line)
        if text is None:
            return None
        if "shared" not in selection:
            self.files.included[self.path].add(path)
        if text.text.split() == whole.split():
            self.files.included_whole.add(path)
        return text, replace(self, chain=(*self.chain, path), spans=text.spans)

    def for_docstrings(self, path: str) -> "PageIncludes":
        return replace(self, spans=(Span(self.files.tree.shown(path), 1, MAX_SOURCE_BYTES),))

    def _select(
        self, path: str, text: str, target: str, selection: Selection, line: int
    ) -> Excerpt | None:
        part = select(text, self.files.tree.shown(path), selection)
        if part is None:
            self._warn(target, line, "the part that it names is not in the file")
        return part

    def _open(self, target: str, selection: Selection, line: int) -> tuple[str, str] | None:
        cause = _MISSING
        folders = self._folders(is_relative="relative" in selection)
        for folder in folders if len(target) < _MAX_TARGET and target.isprintable() else ():
            path = posixpath.normpath(posixpath.join(folder, target.lstrip("/")))
            if not path.startswith("../") and self.files.tree.is_file(path):
                try:
                    text = self.files.text(path)
                except LimitError:
                    raise
                except InputError as error:
                    cause = str(error).removesuffix(".")
                    break
                if self.files.may_include(text):
                    return path, text
                cause = "includes already repeat far more text than the docs hold"
                break
        if cause != _MISSING or "optional" not in selection:
            self._warn(target, line, cause)
        return None

    def _folders(self, is_relative: bool) -> Iterator[str]:
        """Sphinx starts from the page, and MkDocs from a folder above it, so each is tried."""
        here = self.chain[-1]
        for path in dict.fromkeys([here, self.files.tree.real(here) or here]):
            folder = posixpath.dirname(path)
            yield from [folder] if is_relative else reversed(path_from_root(folder))

    def warn(self, line: int, message: str) -> None:
        path = self.files.tree.shown(self.chain[-1])
        for span in cut(self.spans, max(1, line), 1):
            path, line = span.path or path, span.line
        self.files.warnings.append(f"{path}:{line}: {message}")

    def _warn(self, target: str, line: int, cause: str) -> None:
        self.warn(line, f"the include {target[:200]!r} was not followed: {cause}.")
