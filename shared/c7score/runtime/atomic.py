"""Write files atomically, so that a full disk or a crash never leaves a partial file."""

import errno
import os
import re
import shutil
import stat
import uuid
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from c7score.errors import InputError

_DESCRIPTOR = re.compile(r"/(?:dev|proc/(\d+)(?:/task/\d+)?)/fd/(\d+)")
_MAX_LINKS = 40
_NOT_REPLACEABLE = (errno.EACCES, errno.EPERM, errno.EBUSY, errno.EROFS)


def write_atomically(path: Path, text: str | Iterable[str], backup: Path | None = None) -> None:
    """A link is followed, and a pipe or a device is written to. `backup` gets the old content."""
    pieces = (piece.encode() for piece in ([text] if isinstance(text, str) else text))
    try:
        if is_stream(path):
            _write_stream(path, pieces)
        else:
            _write_file(Path(os.path.realpath(path)), pieces, backup)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None


def rewrite_atomically(path: Path, data: bytes) -> None:
    """For a user's file. One with several hard links is written in place, to keep them."""
    target = Path(os.path.realpath(path))
    try:
        if target.stat().st_nlink > 1:
            _overwrite(target, data)
        else:
            _write_file(target, [data], None)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None


def is_stream(path: Path) -> bool:
    """Whether it is a pipe, a device or an open descriptor, none of which may be replaced."""
    try:
        return _descriptor(path) is not None or not stat.S_ISREG(path.stat().st_mode)
    except OSError:
        return False


def _descriptor(path: Path) -> int | None:
    """`/dev/stdout` is 1, even where the shell has pointed it at a regular file."""
    for _ in range(_MAX_LINKS):
        found = _DESCRIPTOR.fullmatch(f"{os.path.realpath(path.parent)}/{path.name}")
        if found and found[1] in (None, str(os.getpid())):
            return int(found[2])
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def _write_stream(path: Path, pieces: Iterable[bytes]) -> None:
    descriptor = _descriptor(path)
    # Opening a descriptor's file again would empty it. A closed pipe is not an error.
    with (
        suppress(BrokenPipeError),
        path.open("wb") if descriptor is None else os.fdopen(os.dup(descriptor), "wb") as stream,
    ):
        stream.writelines(pieces)


def _write_file(target: Path, pieces: Iterable[bytes], backup: Path | None) -> None:
    try:
        old = target.stat()
    except FileNotFoundError:
        old = None
    if old and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    if not (old and backup):
        _replace(target, pieces, old)
        return
    _replace(backup, [target.read_bytes()], None)
    try:
        shutil.copymode(target, backup)
        _replace(target, pieces, old)
    except OSError:
        backup.unlink()
        raise


def _replace(target: Path, pieces: Iterable[bytes], old: os.stat_result | None) -> None:
    temporary = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        try:
            stream = temporary.open("xb")
        except OSError as error:
            if not old or error.errno not in _NOT_REPLACEABLE:
                raise
            _overwrite(target, b"".join(pieces))
            return
        with stream:
            if old:
                _copy_permissions(old, temporary)
            stream.writelines(pieces)
            stream.flush()
            os.fsync(stream.fileno())
        try:
            temporary.replace(target)
        except OSError as error:
            if not old or error.errno not in _NOT_REPLACEABLE:
                raise
            _overwrite(target, temporary.read_bytes())
    finally:
        with suppress(OSError):
            temporary.unlink()


def _copy_permissions(old: os.stat_result, temporary: Path) -> None:
    # Only root may change an owner, and some file systems have neither owners nor modes.
    with suppress(OSError, AttributeError):
        os.chown(temporary, old.st_uid, old.st_gid)
    with suppress(OSError):
        temporary.chmod(stat.S_IMODE(old.st_mode))


def _overwrite(target: Path, data: bytes) -> None:
    """For a file that is mounted by itself, or whose folder is read-only.

    It is truncated last, so the disk space needed to restore the old content stays allocated.
    """

    def put(content: bytes) -> None:
        with target.open("r+b") as stream:
            stream.write(content)
            stream.truncate()
            os.fsync(stream.fileno())

    old = target.read_bytes()
    try:
        put(data)
    except BaseException:
        put(old)
        raise
