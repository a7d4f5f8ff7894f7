"""Load the bytes of a file or a stream, within the size limit."""

from pathlib import Path
from typing import BinaryIO

from c7score.errors import InputError, cannot_read
from c7score.limits import MAX_SOURCE_BYTES, check_size
from c7score.sources.notebook_outputs import starts_notebook, without_outputs
from c7score.text.decoding import replace_surrogates


def shown(path: Path) -> str:
    """A path as reports give it. A name that is not UTF-8 could not be written to JSON."""
    return replace_surrogates(path.as_posix())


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
