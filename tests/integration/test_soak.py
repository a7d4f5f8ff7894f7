"""A small run of `make soak`. It has its own process, since it replaces the clock and boto3."""

import os
import re
import subprocess
import sys
from pathlib import Path


def test_a_dozen_jobs_end_rightly_whatever_goes_wrong():
    run = subprocess.run(
        [sys.executable, "-m", "tests.soak", "--jobs", "12"],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"PYTHONHASHSEED": "0"},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert run.returncode == 0, run.stdout + run.stderr
    assert int(re.search(r"^jobs +(\d+) .*succeeded", run.stdout, re.MULTILINE)[1]) >= 12
    assert int(re.search(r"^AWS faults +(\d+)", run.stdout, re.MULTILINE)[1]) > 0
