"""Keep the outcome of slow local work, such as checking examples, from one run to the next."""

import hashlib
import json
import os
import sys
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from c7score.limits import MEGABYTE
from c7score.settings import Settings

MAX_BYTES, MAX_ENTRIES = 256 * MEGABYTE, 20_000
_PRUNING_STEPS = 8


class WorkCache:
    """A file for each entry, with a checksum. Whatever goes wrong is a miss, and is silent."""

    def __init__(self, folder: Path, max_bytes: int = MAX_BYTES) -> None:
        self._folder, self._max_bytes = folder, max_bytes
        self._room = 0
        """How much more may be written before the folder is measured again."""

    def key(self, *parts: object) -> str:
        """For parts that JSON can hold. Any change to c7score or its libraries changes it."""
        return checksum(json.dumps([_code_version(), *parts]).encode())

    def get(self, key: str) -> bytes | None:
        path = self._folder / key
        try:
            mark, _, value = path.read_bytes().partition(b"\n")
        except OSError:
            return None
        with suppress(OSError):
            os.utime(path)
        return value if mark == _mark(key, value) else None

    def put(self, key: str, value: bytes) -> None:
        step = self._max_bytes // _PRUNING_STEPS
        if len(value) > step:
            return
        with suppress(OSError):
            # Private, since an entry may quote a credential from the docs.
            self._folder.mkdir(0o700, parents=True, exist_ok=True)
            self._room -= self._cost(len(value))
            if self._room < 0:
                self._prune(self._max_bytes - 2 * step)
                self._room = step
            descriptor, temporary = tempfile.mkstemp(dir=self._folder)
            try:
                with os.fdopen(descriptor, "wb") as stream:
                    stream.writelines([_mark(key, value), b"\n", value])
                Path(temporary).replace(self._folder / key)
            except OSError:
                Path(temporary).unlink()

    def _cost(self, size: int) -> int:
        return max(size, self._max_bytes // MAX_ENTRIES)

    def _prune(self, room: int) -> None:
        """Keep what was used last. Another run may be deleting the same files."""
        entries = []
        with os.scandir(self._folder) as listing:
            for each in listing:
                with suppress(OSError):
                    status = each.stat(follow_symlinks=False)
                    entries.append((status.st_mtime_ns, status.st_size, each.name))
        for _, size, name in sorted(entries, reverse=True):
            room -= self._cost(size)
            if room < 0:
                with suppress(OSError):
                    (self._folder / name).unlink()


def work_cache(settings: Settings, is_wanted: bool) -> WorkCache | None:
    folder = settings.cache_dir or user_cache_path("c7score")
    return WorkCache(folder / "pages-and-checks") if is_wanted else None


def checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _mark(key: str, value: bytes) -> bytes:
    return checksum(key.encode() + value).encode()


@cache
def _code_version() -> str:
    """Our own modules, and the releases of Python and of what is installed beside them."""
    digest = hashlib.sha256(sys.version.encode())
    for folder, below, names in os.walk(Path(__file__).parents[1]):
        below[:] = sorted(set(below) - {"__pycache__"})
        for name in sorted(names):
            if name.endswith((".py", ".pyc")):
                with suppress(OSError):
                    digest.update(os.fsencode(name) + Path(folder, name).read_bytes())
    for place in sys.path:
        with suppress(OSError):
            releases = (each.name for each in Path(place).iterdir())
            digest.update(os.fsencode("".join(sorted(r for r in releases if r.endswith("-info")))))
    return digest.hexdigest()
