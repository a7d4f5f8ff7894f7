"""Which files of a folder are its documentation, and why the others are not."""

import posixpath
import re
from collections import deque
from collections.abc import Collection, Iterator
from contextlib import suppress

from c7score.errors import InputError
from c7score.readers.docstrings.pages import (
    CODE_SUFFIXES,
    SCRIPT_SUFFIXES,
    has_docs_in_code,
    packages_of,
    python_pages,
)
from c7score.readers.docstrings.pages import SUFFIX as PYTHON
from c7score.readers.formats import likely_format, page_suffixes, source_suffixes, suffix_of
from c7score.sources import default_skips, sites, unread_formats
from c7score.sources.default_skips import is_template, is_tool_folder
from c7score.sources.exclusions import Exclusions, Ignores
from c7score.sources.omissions import PACKAGE, SCRIPTS, Omission
from c7score.sources.scripts import script_folders
from c7score.sources.trees import Tree, path_from_root
from c7score.text.decoding import decode
from c7score.text.own_files import PROBE, own_kind

_DUMP = re.compile(r'^(?:TITLE|TOPIC): |^### .*+\n++Source: |"code(?:List|Title)"', re.MULTILINE)
_LLMS_FILE = re.compile(r"llms-.*\.txt")
_ANTORA_NAVIGATION = re.compile(r"(?:^|/)(?:nav|modules/[^/]+/(?:nav-[^/]*|[^/]*-nav))\.adoc$")
_MAX_COUNTED_FOLDERS = 1000
"""How far to look for the pages of a folder that is left out. It may be a compiler's output."""
_LINK_OUT = "a link out of the repository"
_HIDDEN = "a hidden folder. Give its path, or name it in context7.json, to read it"


class PageFinder:
    def __init__(self, tree: Tree, start: str, warnings: list[str]) -> None:
        self._tree, self._start, self._warnings = tree, start, warnings
        self._exclusions = Exclusions(tree, start, warnings)
        self.config = self._exclusions.config
        self.omissions: list[Omission] = []
        """Filled by `pages`."""
        self._subpackages: list[Omission] = []

    def pages(self) -> list[str]:
        walked = list(self._walk())
        found = sorted(
            self._distinct([path for path in walked if suffix_of(path) not in CODE_SUFFIXES])
        )
        pages, rest = sites.choose(self._tree, self._start, found)
        self.omissions += rest
        python_files = [path for path in walked if suffix_of(path) == PYTHON]
        in_code = has_docs_in_code(self._start, pages, self._tree.is_file)
        python = python_pages(self._start, pages, python_files, in_code)
        self.omissions += self._subpackages if python else self._unread_packages(python_files)
        scripts = [path for path in walked if suffix_of(path) in SCRIPT_SUFFIXES]
        documented = []
        for folder, files in script_folders(self._tree, self._start, scripts).items():
            if in_code:
                documented += files
            else:
                self.omissions.append(Omission(folder, SCRIPTS, 0))
        return sorted([*pages, *self._distinct([*python, *documented])])

    def _unread_packages(self, python_files: list[str]) -> Iterator[Omission]:
        prefix = f"{self._start}/" if self._start else ""
        packages = packages_of([path.removeprefix(prefix) for path in python_files])
        for folder, files in packages.items():
            if any('"""' in self._probe(prefix + path) for path in files):
                yield Omission(prefix + folder, PACKAGE, 0)

    def _walk(self) -> Iterator[str]:
        ignores: Ignores = []
        for folder in path_from_root(self._start)[:-1]:
            ignores += self._exclusions.gitignore(folder)
        waiting = deque([(self._start, ignores)])
        visited: set[str] = set()
        while waiting:
            folder, ignores = waiting.popleft()
            if not self._visit(folder, visited):
                continue
            try:
                folders, files = self._tree.children(folder)
            except InputError as error:
                self._warnings.append(f"{error} It was skipped.")
                self.omissions.append(Omission(folder, "the folder cannot be read", 0))
                continue
            ignores = ignores + self._exclusions.gitignore(folder)
            others = sorted(set(files) - set(folders))
            links = [name for name in others if self._tree.is_folder(posixpath.join(folder, name))]
            names = [*folders, *links]
            for name in names:
                path = posixpath.join(folder, name)
                if self._wants_folder(path, names, ignores):
                    # Links wait until last, so that a folder is read under its own name.
                    (waiting.append if name in links else waiting.appendleft)((path, ignores))
            siblings = {name.lower() for name in files}
            paths = (posixpath.join(folder, name) for name in files if name not in links)
            yield from (path for path in paths if self._wants_file(path, siblings, ignores))

    def _visit(self, folder: str, visited: set[str]) -> bool:
        """Whether to list it. Links may lead to a folder many times, or in a circle."""
        real = self._tree.real(folder)
        if real is None:
            advice = "If it holds docs, move them into the repository."
            self.omissions.append(Omission(folder, _LINK_OUT, 0, advice))
        elif real != self._start and real in path_from_root(self._start):
            self.omissions.append(Omission(folder, "a link to a folder above the docs", 0))
        elif real in visited:
            self._omit_folder(folder, "a link to a folder that is read already")
        else:
            visited.add(real)
            return True
        return False

    def _distinct(self, pages: list[str]) -> Iterator[str]:
        """A link to another page is that page, and not a copy of it."""
        reals = {page: self._tree.real(page) or page for page in pages}
        seen = set()
        for page in sorted(pages, key=lambda page: (reals[page] != page, page)):
            if reals[page] in seen:
                self.omissions.append(Omission(page, "a link to a page that is read already"))
            else:
                seen.add(reals[page])
                yield page

    def _wants_folder(self, path: str, siblings: Collection[str], ignores: Ignores) -> bool:
        named = self._exclusions.names(path)
        if not named and is_tool_folder(self._tree, path):
            return False
        reason = self._exclusions.reason(f"{path}/", ignores)
        if not named and posixpath.basename(path).startswith("."):
            if pages := [page for page in self._pages_within(path) if not is_template(page)]:
                self.omissions.append(Omission(path, reason or _HIDDEN, len(pages)))
            return False
        if not (reason or named) and self._exclusions.default_folders:
            reason = default_skips.folder_reason(path, siblings)
            reason = reason or self._translation_reason(path, siblings)
            reason = None if reason and self._is_subpackage(path) else reason
        if reason:
            self._omit_folder(path, reason, self._exclusions.advice(path))
        return not reason

    def _is_subpackage(self, folder: str) -> bool:
        """Its name is part of an API, and says nothing about the age or the language of docs."""
        if not self._tree.is_file(posixpath.join(posixpath.dirname(folder), "__init__.py")):
            return False
        return self._tree.is_file(f"{folder}/__init__.py") or not any(self._pages_within(folder))

    def _translation_reason(self, folder: str, siblings: Collection[str]) -> str | None:
        """A folder is a translation if it has the same pages as its parent."""
        parent, name = posixpath.split(folder)
        if not default_skips.is_language(name):
            return None
        pages = [page.removeprefix(f"{folder}/") for page in self._pages_within(folder)]
        mirrored = [page for page in pages if self._tree.is_file(posixpath.join(parent, page))]
        is_translation = default_skips.is_translation(len(pages), mirrored, siblings)
        return default_skips.TRANSLATION if is_translation else None

    def _omit_folder(self, folder: str, reason: str, advice: str = "") -> None:
        if pages := list(self._pages_within(folder)):
            self.omissions.append(Omission(folder, reason, len(pages), advice, min(pages)))
        elif self._tree.real(folder) and self._tree.is_file(f"{folder}/__init__.py"):
            self._subpackages.append(Omission(folder, reason, 0))

    def _pages_within(self, folder: str) -> Iterator[str]:
        """By their names alone. Nothing in a folder that is left out is opened."""
        waiting = deque([folder] if self._tree.real(folder) is not None else [])
        for _ in range(_MAX_COUNTED_FOLDERS):
            if not waiting:
                return
            folder = waiting.popleft()
            with suppress(InputError):
                folders, files = self._tree.children(folder)
                inner = (f"{folder}/{name}" for name in folders)
                waiting += (path for path in inner if not is_tool_folder(self._tree, path))
                yield from (f"{folder}/{name}" for name in files if _is_named_like_page(name))

    def _wants_file(self, path: str, siblings: set[str], ignores: Ignores) -> bool:
        name = posixpath.basename(path)
        if name.startswith("."):
            return False
        if suffix_of(name) in CODE_SUFFIXES:
            return not self._exclusions.reason(path, ignores)
        is_page = _is_named_like_page(name)
        may_be_page = suffix_of(name) in source_suffixes() | unread_formats.XML_SUFFIXES
        if not (is_page or may_be_page):
            return False
        text = self._probe(path)
        own = own_kind(text, path)
        unread = unread_formats.unread_reason(name, "" if is_page else text)
        if not (own or unread or is_page_file(name, text)):
            return False
        reason = self._exclusions.reason(path, ignores) or own or self._default(path, siblings)
        if reason:
            self.omissions.append(Omission(path, reason))
        elif unread:
            self.omissions.append(Omission(path, unread, advice=unread_formats.ADVICE))
        return not (reason or unread)

    def _default(self, path: str, siblings: set[str]) -> str | None:
        name = posixpath.basename(path)
        if _ANTORA_NAVIGATION.search(path):
            return "navigation"
        if not self._exclusions.default_files:
            return None
        if default_skips.may_be_changelog(name) and default_skips.lists_releases(self._probe(path)):
            return default_skips.CHANGELOG
        return default_skips.file_reason(name, siblings)

    def _probe(self, path: str) -> str:
        try:
            return decode(self._tree.read(path, PROBE), path)
        except InputError:
            return ""


def is_page_file(name: str, text: str) -> bool:
    """Whether it is documentation, by its name or else by the start of its text."""
    if _is_named_like_page(name):
        return True
    is_dump = suffix_of(name) in source_suffixes() and _DUMP.search(text)
    return bool(is_dump or (suffix_of(name) == ".txt" and likely_format(text)))


def _is_named_like_page(name: str) -> bool:
    if name.startswith(".") or suffix_of(name) == PYTHON:
        return False
    is_readable = suffix_of(name) in page_suffixes() or _LLMS_FILE.fullmatch(name.lower())
    return bool(is_readable) or unread_formats.is_unread(name)
