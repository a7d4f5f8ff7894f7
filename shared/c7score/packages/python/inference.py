"""Run ty in a scratch folder, apart from every setting and interpreter, and read its answers."""

import os
import re
import subprocess
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from ty import find_ty_bin

from c7score.errors import ServiceError
from c7score.packages.python.probes import Probe

TIME_LIMIT = 120
"""Seconds."""
_PYTHON = "3.14"
_MESSAGE = re.compile(r"^.*?(\w+)\.py:(\d+):\d+: \w+\[([\w-]+)\] (.*)", re.MULTILINE)
_PROBE = re.compile(r"\s*(?:(_describe\()|from .* as )?_probe_(\d+)(?![\d ])")
_FOUND = re.compile(r", found `(.*)`$")


@contextmanager
def running_ty(
    scratch: Path, examples: Path, folders: Sequence[Path]
) -> Iterator[Callable[[], bool]]:
    """Check `examples` while the caller does other work, and tell it whether ty has finished.

    The messages are kept in `scratch`.
    """
    with (scratch / "messages").open("wb") as output, (scratch / "errors").open("wb") as errors:
        try:
            process = subprocess.Popen(
                _command(scratch, examples, folders),
                cwd=examples,
                env=_environment(scratch),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=errors,
            )
        except OSError as error:
            cause = error.strerror or "it is not installed"
            raise ServiceError(f"ty cannot be started: {cause}. Reinstall c7score.") from error
        try:
            yield lambda: process.poll() is not None
            status = process.wait(TIME_LIMIT)
        except subprocess.TimeoutExpired:
            message = f"ty did not finish in {TIME_LIMIT} s. Check fewer pages at a time."
            raise ServiceError(message) from None
        finally:
            process.kill()
            process.wait()
    if status:
        cause = " ".join((scratch / "errors").read_text("utf-8", "replace").split())[:300]
        raise ServiceError(f"ty failed with status {status}: {cause or 'it gave no reason'}")


def record_answers(scratch: Path, modules: Mapping[str, str], probes: Sequence[Probe]) -> None:
    lines = {name: text.split("\n") for name, text in modules.items()}
    output = (scratch / "messages").read_text("utf-8", "replace")
    for module, number, rule, message in _MESSAGE.findall(output):
        line = "".join(lines.get(module, [])[int(number) - 1 : int(number)])
        if not (asked := _PROBE.match(line)) or int(asked[2]) >= len(probes):
            continue
        probe = probes[int(asked[2])]
        if not asked[1]:
            probe.errors.append((rule, message))
        elif found := _FOUND.search(message):
            probe.type = found[1]


def _command(scratch: Path, examples: Path, folders: Sequence[Path]) -> list[str]:
    # An environment of our own keeps ty from looking for one. It reads the paths as plain text.
    environment = scratch / "environment"
    site = environment / ("Lib" if os.name == "nt" else f"lib/python{_PYTHON}") / "site-packages"
    site.mkdir(parents=True)
    (environment / "pyvenv.cfg").write_text(f"home = {scratch}\nversion = {_PYTHON}\n", "utf-8")
    (site / "library.pth").write_bytes(b"\n".join(map(os.fsencode, folders)))
    (examples / "ty.toml").touch()
    return [
        *(find_ty_bin(), "check", "--project", ".", "--config-file", "ty.toml"),
        *("--python", str(environment), "--python-version", _PYTHON, "--python-platform", "all"),
        *("--output-format", "concise", "--color", "never", "--no-progress", "--exit-zero"),
        "--no-respect-ignore-files",
    ]


def _environment(scratch: Path) -> dict[str, str]:
    system = {name: os.environ[name] for name in ("SYSTEMROOT",) if name in os.environ}
    return system | dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "APPDATA", "TMPDIR"), str(scratch))
