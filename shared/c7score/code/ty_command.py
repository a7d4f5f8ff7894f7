"""Run ty on a folder, apart from the user's settings and interpreters."""

import os
import subprocess
from pathlib import Path

from c7score.errors import CheckerError
from c7score.runtime.children import child

TIME_LIMIT = 120
"""Seconds."""
_OPTIONS = (
    *("check", "--project", ".", "--config-file", "ty.toml", "--no-respect-ignore-files"),
    *("--output-format", "concise", "--color", "never", "--no-progress", "--exit-zero"),
)
_NOT_STARTED = "ty cannot be started: {}. Reinstall c7score."


def ty_messages(folder: Path, home: Path, *options: str) -> str:
    (folder / "ty.toml").touch()
    command = [_program(), *_OPTIONS, *options]
    environment = {name: os.environ[name] for name in ("SYSTEMROOT",) if name in os.environ}
    environment |= dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "APPDATA", "TMPDIR"), str(home))
    # Pipes, since on a full disk ty would lose messages, and a lost error is a pass.
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    try:
        with child(command, cwd=folder, env=environment, **streams) as process:
            messages, errors = process.communicate(timeout=TIME_LIMIT)
    except OSError as error:
        raise CheckerError(_NOT_STARTED.format(error.strerror)) from error
    except subprocess.TimeoutExpired:
        message = f"ty did not finish in {TIME_LIMIT} s. Check fewer pages at a time."
        raise CheckerError(message) from None
    if status := process.returncode:
        cause = " ".join(errors.decode("utf-8", "replace").split())[:300]
        raise CheckerError(f"ty failed with status {status}: {cause or 'it gave no reason'}")
    return str(messages.decode("utf-8", "replace"))


def _program() -> str:
    try:
        from ty import find_ty_bin  # Only the function that checks examples has its layer.

        return str(find_ty_bin())
    except (ImportError, OSError) as error:
        raise CheckerError(_NOT_STARTED.format("it is not installed")) from error
