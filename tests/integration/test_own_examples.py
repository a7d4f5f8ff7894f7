"""`check` on this project's own docs, and on the example library."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
import yaml

from tests.conftest import ROOT

STALE = ["unknown-argument", "unknown-attribute"]


@pytest.mark.parametrize("source", ["README.md", "docs"])
def test_our_own_examples_fit_our_api(cli, source):
    result = cli("check", ROOT / source, "--package", ROOT, "--format", "json").json
    assert result["findings"] == []
    assert result["examples"]["checked"] > 0


def test_the_readme_shows_what_check_prints(cli, monkeypatch):
    monkeypatch.chdir(ROOT)
    outcome = cli("check", "examples/tidewatch-docs", "--package", "examples/tidewatch-package")
    assert outcome.status == 1
    assert outcome.out in Path("README.md").read_text(encoding="utf-8")


def test_a_score_leads_with_the_broken_examples(cli, examples):
    forms = ("json", "html", "sarif", "junit", "markdown", "github")
    also = [f"--also={form}={form}" for form in forms]
    package = ("--package", examples / "tidewatch-package")
    text = cli("score", examples / "tidewatch.txt", *package, *also).out
    first = text.partition("What to fix")[2].splitlines()[1:7:3]
    assert sorted(line.split()[0].rstrip(":") for line in first) == STALE
    assert "no example (" in text
    for form in forms:
        report = Path(form).read_text(encoding="utf-8").replace("\\_", "_")
        report = re.sub(r"</?(?:span|mark)\b[^>]*>", "", report)
        facts = ("tidewatch 2.0.0", "client.next_tide(", "find_next_tide")
        assert [fact for fact in facts if fact not in report] == [], form
    assert Path("github").read_text(encoding="utf-8").count("::error file=") == len(STALE)


def test_the_pre_commit_hook_stops_a_stale_example(cli, examples):
    shutil.copytree(examples / "tidewatch-package", ".", dirs_exist_ok=True)
    shutil.copytree(examples / "tidewatch-docs", "docs")
    _, hook = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    outcome = cli(*shlex.split(hook["entry"])[1:], *hook["args"])
    assert (outcome.status, "docs/caching.md:8" in outcome.out) == (1, True)


def test_the_examples_key_passes_until_its_stale_examples_meet_the_package(cli, examples):
    command = ("score", examples / "tidewatch-docs", "--format", "json")
    command += ("--answers", examples / "tidewatch-answers.toml")
    alone, checked = cli(*command), cli(*command, "--package", examples / "tidewatch-package")
    assert (alone.status, checked.status) == (0, 1)
    assert [each["status"] for each in alone.json["questions"]] == ["answered"] * 8 + [
        "missing"
    ] * 4
    assert [each["status"] for each in checked.json["questions"]].count("broken") == 2
