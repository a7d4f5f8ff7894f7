"""The command's temporary folders: which it has made, and what to say if there is no room.

Code makes them with `tempfile`, and leaves an OSError from them for the command to report. No
handler of our errors can then mistake a full disk for a missing file or for a fault in the docs.
"""

import errno
import os
import sys
import tempfile
from pathlib import Path
from typing import Any

from c7score.errors import InputError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_PROBE_BYTES = 1 << 20
_made: list[str] = []
_is_closed = False


def track_folders() -> None:
    """Record every temporary folder, whichever thread makes it, before it exists."""

    def record(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "tempfile.mkdtemp":
            _made.append(arguments[0])
            if _is_closed:
                raise SystemExit

    sys.addaudithook(record)
    # Otherwise Python would silently skip a full folder, and end up using the project's.
    named = next(filter(None, map(os.environ.get, ("TMPDIR", "TEMP", "TMP"))), None)
    if folder := named or ("/tmp" if os.name == "posix" else None):
        tempfile.tempdir = str(Path(folder).absolute())


def close_folders() -> list[str]:
    """Forbid new temporary folders, and return those that may still exist."""
    global _is_closed
    _is_closed = True
    return list(_made)


def check_room(folder: Path) -> None:
    """Raise OSError if it is full. Another program that fails for that reason seldom says so."""
    with tempfile.TemporaryFile(dir=folder) as file:
        file.write(os.urandom(_PROBE_BYTES))


def explain(error: BaseException | None) -> InputError | None:
    """What to tell the user, if the error comes from a full or unwritable temporary folder."""
    if isinstance(error, OSError) and (error.errno in _NO_ROOM or error.filename in _made):
        return InputError(
            f"the temporary folder {tempfile.gettempdir()} cannot be written: {error.strerror}. "
            "Make room in it, or set TMPDIR to another folder."
        )
    return None
