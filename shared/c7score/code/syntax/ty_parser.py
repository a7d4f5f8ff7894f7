"""Have ty parse Python. Its grammar is the newest, whichever interpreter runs c7score."""

import os
import re
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from c7score.code.syntax.mistakes import Mistake
from c7score.errors import CheckerError
from c7score.runtime.children import child

TIME_LIMIT = 120
"""Seconds."""
_OPTIONS = (
    *("check", "--project", ".", "--config-file", "ty.toml", "--python-version", "3.15"),
    *("--ignore", "all", "--output-format", "concise", "--color", "never", "--no-progress"),
    *("--exit-zero", "--no-respect-ignore-files"),
)
_ERROR = re.compile(r"^.*?(\d+)\.py:(\d+):\d+: error\[invalid-syntax\] (.*)", re.MULTILINE)


def parse_errors(sources: Sequence[str]) -> list[list[Mistake]]:
    """The errors of each source, in order. ty runs once, and only if there is a source."""
    if not sources:
        return []
    with tempfile.TemporaryDirectory(prefix="c7score-") as folder:
        Path(folder, "ty.toml").touch()
        for number, source in enumerate(sources):
            Path(folder, f"{number}.py").write_bytes(source.encode(errors="replace"))
        output = _run_ty(folder)
    errors = defaultdict(list)
    for name, line, message in _ERROR.findall(output):
        errors[int(name)].append(Mistake(message.strip(), int(line)))
    return [errors[number] for number in range(len(sources))]


def _run_ty(folder: str) -> str:
    # None of the user's settings or interpreters may reach it.
    environment = {name: os.environ[name] for name in ("SYSTEMROOT",) if name in os.environ}
    environment |= dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "APPDATA", "TMPDIR"), folder)
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    try:
        from ty import find_ty_bin  # Only the function that checks examples has its layer.

        with child([find_ty_bin(), *_OPTIONS], cwd=folder, env=environment, **streams) as process:
            output, errors = process.communicate(timeout=TIME_LIMIT)
    except (ImportError, OSError) as error:
        raise CheckerError(f"ty cannot be started: {error}. Reinstall c7score.") from error
    except subprocess.TimeoutExpired:
        message = f"ty did not finish in {TIME_LIMIT} s. Check fewer pages at a time."
        raise CheckerError(message) from None
    if status := process.returncode:
        cause = " ".join(errors.decode(errors="replace").split())[:300]
        raise CheckerError(f"ty failed with status {status}: {cause or 'it gave no reason'}")
    return output.decode(errors="replace")
