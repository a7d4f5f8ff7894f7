"""A language takes one record, one checker, and one line in the table. This module holds a toy."""

import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from c7score.languages.manifests import read_text
from c7score.languages.model import Package
from c7score.languages.outcomes import Outcome
from c7score.languages.record import Language
from c7score.languages.table import LANGUAGES
from c7score.snippets.violations import Use
from tests.integration.test_gates import git
from tests.integration.test_old_packages import write


def read_project(folder):
    name = read_text(folder / "toy.mod").strip()
    return [Package("toy", name, "1.0", folder, (name,))] if name else []


def check(examples, packages, memory):
    """Each line of an example is a name, and so is each line of the library."""
    public = set((packages[0].root / "names.toy").read_text().split())
    outcome = Outcome(public=public)
    for example in examples:
        verdict = outcome.verdicts[example]
        for line, name in enumerate(example.code.splitlines(), 1):
            verdict.resolved.add(Use(line, name))
            if name in public:
                verdict.shown.add(name)
            else:
                violation = example.violation("unknown-attribute", line, f"there is no `{name}`")
                verdict.violations.append(violation)
    return outcome


TOY = Language(
    tags=re.compile("toy"),
    checker=f"{__name__}:check",
    manifests=("toy.mod",),
    suffixes=(".toy",),
    read_project=read_project,
)

LIBRARY = {"toy.mod": "tops", "names.toy": "spin\nstop\n"}
PAGE = "# Tops\n\nSpin a top.\n\n```toy\nspin\nwobble\n```\n\n```ruby\nputs 1\n```\n"


@pytest.fixture
def run_check(cli, monkeypatch):
    monkeypatch.setitem(LANGUAGES, "toy", f"{__name__}:TOY")
    git("init")
    write({"docs/index.md": PAGE})

    def run(*flags):
        outcome = cli("check", "docs", "--format", "json", *flags)
        return outcome.status, json.loads(outcome.out)

    return run


def places(findings):
    return [(each["line"], each["message"]) for each in findings]


def assert_checked(status, result):
    assert (status, result["packages"]) == (1, ["tops 1.0"])
    assert places(result["findings"]) == [(7, "there is no `wobble`")]
    assert result["examples"] == {"checked": 1, "broken": 1, "unchecked": 1}
    assert result["coverage"]["missing"] == ["stop"]


@pytest.mark.parametrize("flags", [(), ("--package", "toy.mod"), ("--package", "tops")])
def test_its_project_is_found(run_check, flags):
    write(LIBRARY)
    assert_checked(*run_check(*flags))


def test_its_archive_is_unpacked_and_a_manifest_for_tools_is_ignored(run_check):
    with zipfile.ZipFile("tops.zip", "w") as archive:
        for name, text in (LIBRARY | {"package.json": '{"name": "lint"}'}).items():
            archive.writestr(f"tops-1.0/{name}", text)
    assert_checked(*run_check("--package", "tops.zip"))


@pytest.mark.parametrize("folder", [".", "moved"])
def test_only_what_broke_since_the_baseline_fails(run_check, folder):
    write(LIBRARY)
    git("add", "-A")
    git("commit", "-m", "Add tops")
    for name in LIBRARY:
        Path(name).unlink()
    write(LIBRARY, folder)
    flags = ("--package", folder, "--baseline-ref", "HEAD")
    assert run_check(*flags)[0] == 0
    write({"names.toy": "whirl\nstop\n"}, folder)
    status, result = run_check(*flags)
    assert (status, places(result["findings"])) == (1, [(6, "there is no `spin`")])
    assert places(result["accepted"]) == [(7, "there is no `wobble`")]


def test_records_import_no_checker():
    code = "import sys, c7score.languages.table as t; t.languages(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not [name for name in loaded if name in ("ty", "griffe") or name.endswith(".checker")]
