"""Snippets from a file or a folder, from standard input or from an upload."""

import os
import posixpath
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from c7score.errors import InputError, cannot_read
from c7score.limits import MAX_SOURCE_BYTES, check_size
from c7score.readers.includes import Includes, NoIncludes
from c7score.readers.refusals import no_snippets
from c7score.snippets.model import Library
from c7score.sources.notebook_outputs import starts_notebook, without_outputs
from c7score.sources.trees import ZIP_MARKS, DiskTree, shown
from c7score.sources.unread_formats import ADVICE, unread_reason
from c7score.text.decoding import decode
from c7score.text.own_files import check_not_own

if TYPE_CHECKING:
    from c7score.sources.including import Files

__all__ = ["files_read", "load", "load_stream", "read_bytes", "read_file", "shown"]
_PROBE = 16_384


def read_bytes(data: bytes, *, name: str, path: str) -> Library:
    """`name` is the library's name in the result, and `path` the place that findings point to."""
    includes = NoIncludes(path)
    return _read(data, name, path, includes, includes.warnings)


def read_file(path: Path) -> Library:
    """Read a file, a folder or a zip."""
    # Imported here, so that `load` starts without the readers.
    from c7score.sources.folders import read_folder

    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        return read_folder(path)
    return _read_page(path)[0]


def files_read(path: Path) -> list[Path]:
    """The files that reading a source opens: pages, what they include, and documented modules."""
    from c7score.sources.folders import folder_files

    files = folder_files(path) if os.path.isdir(path) else _read_page(path)[1]  # noqa: PTH112
    return [Path(files.tree.shown(each)) for each in files.data]


def _read_page(path: Path) -> "tuple[Library, Files]":
    from c7score.sources.including import Files, PageIncludes

    data, name = load(path), shown(path)
    tree = DiskTree(path.parent)
    files = Files(tree, name, (), len(data))
    includes = PageIncludes(files, (posixpath.join(tree.start, path.name),))
    return _read(data, name, name, includes, files.warnings), files


def _read(data: bytes, name: str, path: str, includes: Includes, warnings: list[str]) -> Library:
    from c7score.readers.documents import is_page, read_dump, read_page
    from c7score.sources.folders import documentation, read_zip

    check_size(len(data), path)
    if data.startswith(ZIP_MARKS):
        return read_zip(data, name, path)
    text = decode(data, path)
    check_not_own(text, path)
    library = read_dump(text, name, path)
    if library is None:
        if is_page(text, path):
            page = read_page(text, path, posixpath.basename(path), includes)
            if reason := unread_reason(path, text[:_PROBE]):
                warnings.insert(0, f"{path} was read as Markdown: {reason}. {ADVICE}")
            if page.entries:
                return documentation(name, page.entries, warnings)
        if reason := unread_reason(path, text[:_PROBE]):
            raise InputError(f"{path} cannot be scored: {reason}. {ADVICE}")
        error = no_snippets(text, path)
        raise InputError(" ".join([str(error), *warnings[:3]]))
    if not library.entries:
        raise InputError(f"{path} is an empty list of snippets. Check the query and save it again.")
    return library


def load(path: Path) -> bytes:
    try:
        with path.open("rb") as stream:
            return load_stream(stream, shown(path))
    except FileNotFoundError:
        raise InputError(f"{shown(path)}: file not found. Check the path.") from None
    except OSError as error:
        raise cannot_read(shown(path), error) from None


def load_stream(stream: BinaryIO, name: str) -> bytes:
    data = stream.read(MAX_SOURCE_BYTES + 1)
    if len(data) > MAX_SOURCE_BYTES and starts_notebook(data):
        return without_outputs(data, stream, name)
    check_size(len(data), name)
    return data
