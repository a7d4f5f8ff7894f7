"""What the benchmarks share: a clean place to run the command, and a row of the table."""

import os
import re
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import NamedTuple

from tests.conftest import FOREIGN, OFFLINE

COMMAND = Path(sys.executable).with_name("c7score")
RUNS = 3
IMPORT = re.compile(r"^ *(?:from \S+ import \w.*|import .* from .*)\n", re.MULTILINE)


@dataclass
class Figure:
    work: str
    value: float
    unit: str
    target: float

    @property
    def met(self):
        return self.value <= self.target


class Times(NamedTuple):
    clock: float
    cpu: float
    """With that of the programs that it starts. It does not depend on the number of cores."""


def timed(command, statuses=(0,), **options):
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, **options)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode in statuses, command
    return Times(time.perf_counter() - start, usage.ru_utime + usage.ru_stime)


def run_command(folder, *arguments, statuses=(0,), **variables):
    """The whole command, start-up included, with no cache unless one is named."""
    own = {name: value for name, value in os.environ.items() if not name.startswith(FOREIGN)}
    command = [COMMAND, *arguments, *["--no-cache"] * ("C7SCORE_CACHE_DIR" not in variables)]
    return timed(command, statuses, cwd=folder, env=own | OFFLINE | variables)


def check_speed(folder, name, docs, package, bare, most, **variables):
    """`check` against the bare checker's seconds on the same blocks, and at ten times the pages."""

    def seconds(source, **cache):
        arguments = ("check", source, "--package", package)
        return run_command(folder, *arguments, statuses=(0, 1), **variables, **cache).cpu

    for copy in range(10):
        shutil.copytree(docs, folder / "tenfold" / f"copy{copy}")
    once, tenfold = typical(lambda: seconds(docs)), seconds(folder / "tenfold")
    work = f"check on {name}'s docs ({once:.1f} s) against the bare checker"
    yield Figure(work, once / bare, "times", most)
    yield Figure(f"  ten times the pages ({tenfold:.1f} s)", tenfold / once, "times", 12)

    def after_an_edit():
        edit_an_example(edited)
        return seconds(edited, C7SCORE_CACHE_DIR=str(folder / "cache")) / seconds(edited)

    edited = shutil.copytree(docs, folder / "edited")
    after_an_edit()
    yield Figure("  after an edit to one example", typical(after_an_edit), "times", 0.6)


def edit_an_example(docs):
    """Repeat the first import of the middle page that has one, so that its code differs."""
    pages = [each for each in sorted(docs.rglob("*.*")) if each.suffix in (".md", ".rst")]
    pages = [each for each in pages if IMPORT.search(each.read_text("utf-8"))]
    page = pages[len(pages) // 2]
    page.write_text(IMPORT.sub(r"\g<0>\g<0>", page.read_text("utf-8"), count=1), "utf-8")


def typical(measure):
    return median(measure() for _ in range(RUNS))
