"""Follow a page's includes, never out of its repository."""

import posixpath
from collections.abc import Collection
from dataclasses import dataclass, replace

from c7score.errors import InputError, LimitError
from c7score.limits import MAX_SOURCE_BYTES, MEGABYTE, check_size
from c7score.snippets.documents import has_heading
from c7score.snippets.includes import Selection, select
from c7score.snippets.places import Excerpt
from c7score.sources.trees import Tree
from c7score.text.decoding import decode

# Includes may repeat text, but only in proportion to what was read: they can nest exponentially.
_MAX_REPEATS, _MIN_INCLUDE_COST = 30, 500
_MAX_TARGET = 1024


class Files:
    """Reads each file once, and enforces the limit on their total size."""

    def __init__(self, tree: Tree, name: str, pages: Collection[str], size: int = 0) -> None:
        self.tree, self.name, self.pages = tree, name, frozenset(pages)
        self.data: dict[str, bytes] = {}
        self.fragments: set[str] = set()
        self.warnings: list[str] = []
        self._texts: dict[str, str | InputError] = {}
        self._size, self._included = size, 0

    def text(self, path: str) -> str:
        if path not in self._texts:
            data = self.data[path] = self.tree.read(path)
            self._size += len(data)
            check_size(self._size, self.name)
            try:
                self._texts[path] = decode(data, self.tree.shown(path))
            except InputError as error:
                self._texts[path] = error
        text = self._texts[path]
        if isinstance(text, InputError):
            raise text
        return text

    def may_include(self, text: str) -> bool:
        self._included += max(len(text), _MIN_INCLUDE_COST)
        return self._included <= min(MEGABYTE + _MAX_REPEATS * self._size, 2 * MAX_SOURCE_BYTES)


@dataclass(frozen=True)
class PageIncludes:
    files: Files
    chain: tuple[str, ...]
    """The page, then each file on the way to the text that is being read."""

    def code(self, target: str, selection: Selection, line: int) -> Excerpt | None:
        found = self._open(target, line)
        return self._select(*found, target, selection, line) if found else None

    def page(
        self, target: str, selection: Selection, line: int
    ) -> "tuple[Excerpt, PageIncludes] | None":
        found = self._open(target, line)
        if found is None:
            return None
        path, whole = found
        if path in self.chain:
            self._warn(target, line, "it includes itself")
            return None
        if path in self.files.pages and has_heading(whole):
            return None  # It is read as a page, where its findings have their own lines.
        text = self._select(path, whole, target, selection, line)
        if text is None:
            return None
        self.files.fragments.add(path)
        return text, replace(self, chain=(*self.chain, path))

    def _select(
        self, path: str, text: str, target: str, selection: Selection, line: int
    ) -> Excerpt | None:
        part = select(text, self.files.tree.shown(path), selection)
        if part is None:
            self._warn(target, line, "the part that it names is not in the file")
        return part

    def _open(self, target: str, line: int) -> tuple[str, str] | None:
        """Sphinx starts from the page, and MkDocs from a folder above it, so each is tried."""
        cause = "there is no such file inside the repository"
        folder = posixpath.dirname(self.chain[-1])
        while len(target) < _MAX_TARGET and target.isprintable():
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
            if not folder:
                break
            folder = posixpath.dirname(folder)
        self._warn(target, line, cause)
        return None

    def warn(self, line: int, message: str) -> None:
        place = self.files.tree.shown(self.chain[-1]) + (f":{line}" if len(self.chain) == 1 else "")
        self.files.warnings.append(f"{place}: {message}")

    def _warn(self, target: str, line: int, cause: str) -> None:
        self.warn(line, f"the include {target[:200]!r} was not followed: {cause}.")
