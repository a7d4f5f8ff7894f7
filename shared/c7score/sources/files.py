"""Snippets from a file or a folder, from standard input or from an upload."""

import os
import posixpath
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from c7score.errors import InputError
from c7score.limits import check_size
from c7score.readers.documents import is_page, read_dump, read_page
from c7score.readers.includes import Includes, NoIncludes
from c7score.readers.refusals import no_snippets
from c7score.runtime.progress import Progress, silent
from c7score.runtime.work_cache import WorkCache, checksum
from c7score.snippets.model import Library
from c7score.sources.folders import (
    NoDocumentationError,
    documentation,
    open_folder,
    read_pages,
    read_zip,
)
from c7score.sources.including import Files, PageIncludes
from c7score.sources.loading import load, shown
from c7score.sources.merging import merge
from c7score.sources.page_cache import read_once
from c7score.sources.sphinx_conf import global_setup
from c7score.sources.trees import ZIP_MARKS, DiskTree
from c7score.sources.unread_formats import ADVICE, unread_reason
from c7score.text.commands import library_name
from c7score.text.decoding import decode
from c7score.text.own_files import PROBE, check_not_own


def read_bytes(data: bytes, *, name: str, path: str) -> Library:
    """`name` is the library's name in the result, and `path` the place that findings point to."""
    includes = NoIncludes(path)
    return _read(data, name, path, includes, includes.warnings)


def read_file(path: Path, progress: Progress = silent, cache: WorkCache | None = None) -> Library:
    """Read a file, a folder or a zip."""
    return _read_path(path, progress, cache)[0]


def read_files(
    paths: Sequence[Path], progress: Progress = silent, cache: WorkCache | None = None
) -> Library:
    """Read several as one library. A folder with no docs is only a warning, if another has some."""
    libraries = {}
    for path in paths:
        try:
            libraries[path] = read_file(path, progress, cache)
        except NoDocumentationError as error:
            libraries[path] = Library(shown(path), warnings=(str(error),))
    library = merge(library_name(sorted(map(shown, libraries))), libraries)
    if not library.entries:
        raise NoDocumentationError(" ".join(library.warnings))
    return library


def files_read(path: Path) -> list[Path]:
    """The files that reading a source opens: pages, what they include, and documented modules."""
    files = _read_path(path)[1]
    return [Path(files.tree.shown(each)) for each in files.data]


def _read_path(
    path: Path, progress: Progress = silent, cache: WorkCache | None = None
) -> tuple[Library, Files]:
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        folder = open_folder(path)
        return read_pages(folder, shown(path), progress, cache), folder.files
    data, name = load(path), shown(path)
    tree = DiskTree(path.parent)
    files = Files(tree, name, (), len(data))
    includes = PageIncludes(files, (posixpath.join(tree.start, path.name),))
    read = partial(_read, data, name, name, includes, files.warnings)
    library = read_once(read, files, includes.path, [name, checksum(data)], cache)
    if library.source == "docs" and not data.startswith(ZIP_MARKS):
        library = replace(library, setup=global_setup(files, includes.chain))
    return library, files


def _read(data: bytes, name: str, path: str, includes: Includes, warnings: list[str]) -> Library:
    check_size(len(data), path)
    if data.startswith(ZIP_MARKS):
        return read_zip(data, name, path)
    text = decode(data, path)
    check_not_own(text, path)
    if library := read_dump(text, name, path):
        if library.entries:
            return library
        raise InputError(f"{path} is an empty list of snippets. Check the query and save it again.")
    reason = unread_reason(path, text[:PROBE])
    if is_page(text, path):
        page = read_page(text, path, posixpath.basename(path), includes)
        if reason:
            warnings.insert(0, f"{path} was read as Markdown: {reason}. {ADVICE}")
        if page.entries:
            return documentation(name, page.entries, warnings)
    if reason:
        raise InputError(f"{path} cannot be scored: {reason}. {ADVICE}")
    raise InputError(" ".join([str(no_snippets(text, path)), *warnings[:3]]))
