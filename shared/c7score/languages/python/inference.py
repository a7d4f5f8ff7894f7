"""Have ty infer the types in examples, and read its answers."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from c7score.code.ty_command import ty_messages
from c7score.languages.python.probes import CANARY, Probe

_PYTHON = "3.14"
_MESSAGE = re.compile(r"^.*?(\w+)\.py:(\d+):(\d+): \w+\[([\w-]+)\] (.*)", re.MULTILINE)
_PROBE = re.compile(r"\s*(?:(_describe\()|from .* as )?_probe_(\d+)(?![\d ])")
_FOUND = re.compile(r", found `(.*)`$")
_EXPECTED = re.compile(r" is incorrect: Expected `(.*?)`, found `")


def run_ty(scratch: Path, examples: Path, folders: Sequence[Path]) -> str:
    # An environment of our own keeps ty from looking for one. It reads the paths as plain text.
    environment = scratch / "environment"
    site = environment / ("Lib" if os.name == "nt" else f"lib/python{_PYTHON}") / "site-packages"
    site.mkdir(parents=True)
    (environment / "pyvenv.cfg").write_text(f"home = {scratch}\nversion = {_PYTHON}\n", "utf-8")
    (site / "library.pth").write_bytes(b"\n".join(map(os.fsencode, folders)))
    python = ("--python", str(environment), "--python-version", _PYTHON)
    return ty_messages(examples, scratch, *python, "--python-platform", "all")


def record_answers(output: str, modules: Mapping[str, str], probes: Sequence[Probe]) -> None:
    lines = {name: text.split("\n") for name, text in modules.items()}
    for module, number, column, rule, message in _MESSAGE.findall(output):
        line = "".join(lines.get(module, [])[int(number) - 1 : int(number)])
        if not (asked := _PROBE.match(line)) or int(asked[2]) >= len(probes):
            continue
        probe = probes[int(asked[2])]
        if line.endswith(CANARY):
            probe.is_open = False
        elif not asked[1]:
            probe.errors.append((rule, message))
            if expected := _EXPECTED.search(message):
                probe.refused[line[: int(column)].count(",")] = expected[1]
        elif found := _FOUND.search(message):
            probe.type = found[1]
