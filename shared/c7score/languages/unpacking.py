"""Write the code in a zip or a tarball to a folder: regular files only, and never outside it."""

import gzip
import io
import posixpath
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from c7score import limits
from c7score.errors import InputError
from c7score.languages.python.modules import COMPILED_SUFFIXES, SOURCE_SUFFIXES

ZIP_MARK, GZIP_MARK = b"PK", b"\x1f\x8b"
_SCRIPT_SUFFIXES = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".json")
_NAMES = ("py.typed", "METADATA", "pyproject.toml", "setup.cfg")
_MAX_NAME, _MAX_DEPTH = 1024, 40
_MAX_HEADER = limits.MEGABYTE
_DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, gzip.BadGzipFile, zlib.error),
    *(EOFError, ValueError, NotImplementedError, RecursionError, OverflowError),
)


class _Member(NamedTuple):
    path: str
    size: int
    open: Callable[[], IO[bytes] | None]


def unpack(data: bytes, name: str, folder: Path) -> None:
    limits.check_package_size(len(data), name)
    if not data.startswith((ZIP_MARK, GZIP_MARK)):
        raise InputError(
            f"{name} is {'neither a wheel nor an npm tarball' if data else 'empty'}. "
            "Give a .whl file, or the .tgz file that `npm pack` writes."
        )
    members = _zip_members if data.startswith(ZIP_MARK) else _tar_members
    size, folders = 0, set[Path]()
    try:
        for count, member in enumerate(members(data, name), 1):
            target = folder / _inside(member.path, name)
            is_code = target.name.endswith(SOURCE_SUFFIXES + _SCRIPT_SUFFIXES)
            is_read = is_code or target.name in _NAMES
            # Of a compiled module, a checker needs to know only that it is there.
            if is_read or target.name.endswith(COMPILED_SUFFIXES):
                size += member.size * is_read
                if target.parent not in folders:
                    folders.update(target.parents)
                limits.check_package_size(size, f"{name}, unpacked,")
                limits.check_package_files(count + len(folders), name)
                _write(target, _content(member) if is_read else b"", member.path, name)
    except _DAMAGE:
        raise InputError(f"{name} is a damaged archive. Build or download it again.") from None


def _inside(path: str, name: str) -> str:
    plain = posixpath.normpath(path.replace("\\", "/"))
    if plain.startswith("/") or plain.split("/")[0] == ".." or plain[1:2] == ":":
        raise InputError(f"{name} is refused: {path[:80]!r} would lie outside its folder.")
    if len(plain) > _MAX_NAME or plain.count("/") > _MAX_DEPTH:
        raise InputError(f"{name} is refused: the path {path[:80]!r} is too long.")
    # On Windows, a colon starts a drive or a stream.
    return plain.replace(":", "_")


def _content(member: _Member) -> bytes:
    stream = member.open()
    return stream.read(member.size + 1) if stream else b""


def _write(target: Path, content: bytes, path: str, name: str) -> None:
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(content)
    except OSError as error:
        raise InputError(f"{name} cannot be unpacked: {path[:80]!r}: {error.strerror}.") from None


def _zip_members(data: bytes, name: str) -> Iterator[_Member]:
    # Counted before the directory is parsed, which is slow for a great many members.
    limits.check_package_files(data.count(b"PK\x01\x02"), name)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for each in archive.infolist():
            kind = stat.S_IFMT(each.external_attr >> 16)
            if each.filename.endswith(("/", "\\")) or kind not in (0, stat.S_IFREG):
                continue
            # The other methods unpack without bound, whatever size is asked for.
            if each.flag_bits & 1 or each.compress_type not in (0, zipfile.ZIP_DEFLATED):
                raise InputError(
                    f"{name} is encrypted, or not packed with Deflate. Build it again."
                )
            yield _Member(each.filename, each.file_size, partial(archive.open, each))


def _tar_members(data: bytes, name: str) -> Iterator[_Member]:
    stream = _TarStream(data, name)
    with tarfile.open(fileobj=stream, mode="r:") as archive:
        for count, each in enumerate(archive, 1):
            limits.check_package_files(count, name)
            stream.check(each.offset_data + each.size)
            if each.isreg() and not each.issparse():
                stream.in_header = False
                yield _Member(each.name, each.size, partial(archive.extractfile, each))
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
