"""What the benchmarks share: a clean place to run the command, and a row of the table."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from tests.conftest import FOREIGN, OFFLINE

COMMAND = Path(sys.executable).with_name("c7score")
RUNS = 3


@dataclass
class Figure:
    work: str
    value: float
    unit: str
    target: float
    at_least: bool = False

    @property
    def met(self):
        return self.value >= self.target if self.at_least else self.value <= self.target


def run_command(folder, *arguments, **variables):
    """Return the whole command's seconds, and its peak memory in MB."""
    own = {name: value for name, value in os.environ.items() if not name.startswith(FOREIGN)}
    environment = own | OFFLINE | {"C7SCORE_CACHE_DIR": str(folder / "cache")} | variables
    start = time.perf_counter()
    process = subprocess.Popen(
        [COMMAND, *arguments], cwd=folder, env=environment, stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode == 0, arguments
    per_megabyte = 2**20 if sys.platform == "darwin" else 2**10
    return time.perf_counter() - start, usage.ru_maxrss / per_megabyte


def typical(measure):
    return median(measure() for _ in range(RUNS))
