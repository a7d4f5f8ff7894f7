"""Snippets from a file, from standard input or from an upload."""

from pathlib import Path
from typing import BinaryIO

from c7score.decoding import decode
from c7score.errors import InputError
from c7score.limits import MAX_SOURCE_BYTES, check_size
from c7score.snippets.context7 import read_context7
from c7score.snippets.model import Library
from c7score.snippets.refusals import no_snippets


def read_bytes(data: bytes, *, name: str, path: str) -> Library:
    """`name` is the library's name in the result, and `path` the place that findings point to."""
    check_size(len(data), path)
    text = decode(data, path)
    library = read_context7(text, name=name, path=path)
    if library is None:
        raise no_snippets(text, path)
    if not library.entries:
        raise InputError(f"{path} is an empty list of snippets. Check the query and save it again.")
    return library


def read_file(path: Path) -> Library:
    return read_bytes(load(path), name=shown(path), path=shown(path))


def load(path: Path) -> bytes:
    try:
        with path.open("rb") as stream:
            return load_stream(stream, shown(path))
    except FileNotFoundError:
        raise InputError(f"{shown(path)}: file not found. Check the path.") from None
    except OSError as error:
        raise InputError(f"{shown(path)} cannot be read: {error.strerror}.") from None


def load_stream(stream: BinaryIO, name: str) -> bytes:
    data = stream.read(MAX_SOURCE_BYTES + 1)
    check_size(len(data), name)
    return data


def shown(path: Path) -> str:
    """A path as reports give it. A name that is not UTF-8 could not be written to JSON."""
    return path.as_posix().encode(errors="replace").decode()
