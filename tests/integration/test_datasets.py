"""Our own data sets have the shape of the real ones, which only CI insists on."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.datasets import ROOT

PROBE = """
from tests.datasets import only_real

def test_both(labels):
    assert labels.is_dir()

@only_real("cases")
def test_real_alone(cases):
    assert cases.is_dir()
"""


def test_each_answered_question_points_into_a_page(docsets):
    files = sorted(docsets.glob("*/labels.jsonl"))
    assert files
    for file in files:
        rows = [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]
        assert {row["answered"] for row in rows} == {True, False}
        for row in (row for row in rows if row["answered"]):
            page = file.parent / "docs" / row["where"]
            assert row["line"] <= len(page.read_bytes().splitlines()), page


def test_each_case_states_its_right_result(cases):
    folders = [each for each in cases.iterdir() if each.is_dir()]
    assert folders
    for folder in folders:
        assert "Right" in (folder / "EXPECT.txt").read_text(encoding="utf-8"), folder


@pytest.mark.parametrize(
    ("ci", "summary"), [("", "1 passed in"), ("true", "1 passed, 2 errors in")]
)
def test_absent_real_files_are_left_out_except_in_ci(ci, summary):
    for folder in ("examples", "tests/data"):
        shutil.copytree(ROOT / folder, f"clone/{folder}")
    for file in ("conftest.py", "datasets.py", "formats.py"):
        shutil.copy(ROOT / "tests" / file, "clone/tests")
    Path("clone/tests/test_probe.py").write_text(PROBE)
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "tests"],
        cwd="clone",
        env=os.environ | {"CI": ci, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        capture_output=True,
        text=True,
        check=False,
    )
    assert run.stdout.splitlines()[-1].startswith(summary), run.stdout
    assert ("../shared/cases is absent" in run.stdout) == bool(ci)
