"""`make bench`: print each figure beside its target. Name benchmarks to run only those."""

import sys
import tempfile
from importlib import import_module
from pathlib import Path

BENCHMARKS = ("library_id",)

missed = 0
for name in sys.argv[1:] or BENCHMARKS:
    with tempfile.TemporaryDirectory() as folder:
        for figure in import_module(f"tests.benchmarks.{name}").measure(Path(folder)):
            bound = "at least" if figure.at_least else "at most"
            verdict = "met" if figure.met else "MISSED"
            row = f"{figure.work:<58}{figure.value:>8.2f} {figure.unit:<6}"
            print(f"{row}{verdict} ({bound} {figure.target:g})", flush=True)
            missed += not figure.met
sys.exit(1 if missed else 0)
