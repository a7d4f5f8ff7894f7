"""Read zips and tarballs that may be hostile, in bounded time and memory."""

import gzip
import io
import posixpath
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import IO

from c7score import limits
from c7score.errors import InputError

DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, gzip.BadGzipFile, zlib.error),
    *(EOFError, ValueError, NotImplementedError, RecursionError, OverflowError),
)
"""What listing or reading a damaged archive raises."""
_MAX_NAME, _MAX_DEPTH = 1024, 40
_MAX_HEADER = limits.MEGABYTE


@dataclass
class Member:
    name: str
    size: int
    """As it declares. No more than that can be read."""
    _open: Callable[[], IO[bytes] | None]
    is_link: bool = False
    is_readable: bool = True

    @cached_property
    def path(self) -> str:
        return posixpath.normpath(self.name.replace("\\", "/"))

    @property
    def is_outside(self) -> bool:
        return self.path.partition("/")[0] in ("", "..")

    @property
    def is_too_long(self) -> bool:
        return len(self.path) > _MAX_NAME or self.path.count("/") > _MAX_DEPTH

    def open(self, shown: str) -> IO[bytes]:
        if not self.is_readable:
            raise InputError(f"{shown} is encrypted, or not packed with Deflate. Pack it again.")
        return self._open() or io.BytesIO()


def zip_members(
    data: bytes, name: str, check_count: Callable[[int, str], None]
) -> Iterator[Member]:
    """Its files and links."""
    # Counted before the directory is parsed, which is slow for a great many members.
    check_count(data.count(b"PK\x01\x02"), name)
    archive = zipfile.ZipFile(io.BytesIO(data))
    for each in archive.infolist():
        mode = each.external_attr >> 16
        if not (each.filename.endswith(("/", "\\")) or stat.S_ISDIR(mode)):
            # The other methods unpack without bound, whatever size is asked for.
            is_readable = not each.flag_bits & 1 and each.compress_type in (0, zipfile.ZIP_DEFLATED)
            read = partial(archive.open, each)
            yield Member(each.filename, each.file_size, read, stat.S_ISLNK(mode), is_readable)


def tar_members(data: bytes, name: str) -> Iterator[Member]:
    """Its regular files. Each can be read only until the next is asked for."""
    stream = _TarStream(data, name)
    with tarfile.open(fileobj=stream, mode="r:") as archive:
        for count, each in enumerate(archive, 1):
            limits.check_package_files(count, name)
            stream.check(each.offset_data + each.size)
            if each.isreg() and not each.issparse():
                stream.in_header = False
                yield Member(each.name, each.size, partial(archive.extractfile, each))
                stream.in_header = True
            archive.pax_headers = {}  # Or each later member would keep a copy of them.
    # tarfile takes a broken header for the end. The checksum after the real end tells them apart.
    while stream.read(_MAX_HEADER):
        pass


class _TarStream(gzip.GzipFile):
    """tarfile reads a header whole, whatever size it claims, and keeps every one in memory."""

    def __init__(self, data: bytes, name: str) -> None:
        super().__init__(fileobj=io.BytesIO(data))
        self._shown, self._header_bytes = f"{name}, unpacked,", 0
        self.in_header = True

    def check(self, position: int) -> None:
        limits.check_package_size(position, self._shown, limits.MAX_TARBALL_BYTES)

    def read(self, size: int | None = -1) -> bytes:
        if size is None or size < 0 or (self.in_header and size > _MAX_HEADER):
            raise tarfile.ReadError
        data = super().read(size)
        self._header_bytes += len(data) * self.in_header
        limits.check_package_size(self._header_bytes, self._shown)
        return data
