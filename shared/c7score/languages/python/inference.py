"""Run ty in a scratch folder, apart from every setting and interpreter, and read its answers."""

import os
import re
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from ty import find_ty_bin

from c7score.errors import CheckerError
from c7score.languages.python.probes import Probe
from c7score.runtime.children import child

TIME_LIMIT = 120
"""Seconds."""
_PYTHON = "3.14"
_NOT_STARTED = "ty cannot be started: {}. Reinstall c7score."
_MESSAGE = re.compile(r"^.*?(\w+)\.py:(\d+):\d+: \w+\[([\w-]+)\] (.*)", re.MULTILINE)
_PROBE = re.compile(r"\s*(?:(_describe\()|from .* as )?_probe_(\d+)(?![\d ])")
_FOUND = re.compile(r", found `(.*)`$")


def run_ty(scratch: Path, examples: Path, folders: Sequence[Path]) -> str:
    command, environment = _command(scratch, examples, folders), _environment(scratch)
    # Pipes, since on a full disk ty would lose messages, and a lost error is a pass.
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    try:
        with child(command, cwd=examples, env=environment, **streams) as process:
            messages, errors = process.communicate(timeout=TIME_LIMIT)
    except OSError as error:
        raise CheckerError(_NOT_STARTED.format(error.strerror)) from error
    except subprocess.TimeoutExpired:
        message = f"ty did not finish in {TIME_LIMIT} s. Check fewer pages at a time."
        raise CheckerError(message) from None
    if status := process.returncode:
        cause = " ".join(errors.decode("utf-8", "replace").split())[:300]
        raise CheckerError(f"ty failed with status {status}: {cause or 'it gave no reason'}")
    return messages.decode("utf-8", "replace")


def record_answers(output: str, modules: Mapping[str, str], probes: Sequence[Probe]) -> None:
    lines = {name: text.split("\n") for name, text in modules.items()}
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
    try:
        program = find_ty_bin()
    except OSError as error:
        raise CheckerError(_NOT_STARTED.format("it is not installed")) from error
    return [
        *(program, "check", "--project", ".", "--config-file", "ty.toml"),
        *("--python", str(environment), "--python-version", _PYTHON, "--python-platform", "all"),
        *("--output-format", "concise", "--color", "never", "--no-progress", "--exit-zero"),
        "--no-respect-ignore-files",
    ]


def _environment(scratch: Path) -> dict[str, str]:
    system = {name: os.environ[name] for name in ("SYSTEMROOT",) if name in os.environ}
    return system | dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "APPDATA", "TMPDIR"), str(scratch))
