"""Several sources, the `source` setting, and `check` with no argument."""

import json
import shlex
from pathlib import Path

import pytest

from c7score import limits
from c7score.sources.files import read_files
from tests.integration.test_gates import git


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


def page(name):
    return f"# Use {name}\n\nCall it.\n\n```python\nimport kiln\n\nkiln.{name}()\n```\n"


def places(outcome):
    return sorted(each["path"] for each in json.loads(outcome.out)["findings"])


@pytest.fixture(autouse=True)
def _project(_own_folder):
    write("pyproject.toml", '[project]\nname = "kiln"\nversion = "1.0"\n')
    write("kiln/__init__.py", "def fire() -> None: ...\n")
    write("README.md", page("melt"))
    write("docs/README.md", page("bake"))
    git("init")


def test_check_finds_the_readme_and_docs_from_a_folder_below(cli, monkeypatch):
    monkeypatch.chdir("kiln")
    outcome = cli("check", "--format", "json")
    assert "Reading ../README.md and ../docs." in outcome.err
    assert places(outcome) == ["../README.md", "../docs/README.md"]
    assert json.loads(outcome.out)["counts"]["pages"] == 2


def test_with_nothing_to_read_the_error_says_what_to_give(cli):
    assert "set `source`" in cli("score").err
    Path("README.md").unlink()
    Path("docs").rename("other")
    outcome = cli("check")
    assert outcome.status == 2
    assert "no README or docs folder" in outcome.err


@pytest.mark.parametrize("value", ['"docs"', '["docs"]'])
def test_the_setting_is_relative_to_its_file(cli, monkeypatch, value):
    write("c7score.toml", f"source = {value}\n")
    monkeypatch.chdir("kiln")
    assert places(cli("check", "--format", "json")) == ["../docs/README.md"]
    assert json.loads(cli("score", "--format", "json").out)["library"] == "../docs"


def test_a_page_that_is_given_twice_or_included_is_read_once(cli):
    write("docs/index.md", "```{include} ../README.md\n```\n")
    outcome = cli("check", "docs/README.md", "docs", "README.md", "./docs", "--format", "json")
    assert places(outcome) == ["README.md", "docs/README.md"]
    assert json.loads(outcome.out)["counts"]["blocks"] == 2


def test_a_sites_setup_holds_only_for_its_own_pages(cli):
    write("docs/conf.py", 'doctest_global_setup = "import kiln as k"\n')
    for name in ("README.md", "docs/README.md"):
        write(name, "# Use\n\n```python\nk.melt()\n```\n")
    findings = json.loads(cli("check", "--format", "json").out)["findings"]
    assert [each["path"] for each in findings if each["level"] == "error"] == ["docs/README.md"]


@pytest.mark.parametrize("other", ["-", "/acme/kiln"])
def test_only_files_and_folders_combine(cli, other):
    outcome = cli("check", "docs", other)
    assert outcome.status == 2
    assert f"{other} must be the only source" in outcome.err


def test_limits_apply_to_the_whole(cli, monkeypatch):
    monkeypatch.setattr(limits, "MAX_SNIPPETS", 1)
    assert "README.md + docs is over the limit" in cli("check").err


def test_a_source_that_the_revision_lacks_is_new(cli):
    git("add", ".")
    git("commit", "-m", "Start")
    assert cli("check", "--baseline-ref", "HEAD").status == 0
    write("guide.md", "# Guide\n\n```python\nfrom kiln import glaze\n```\n")
    outcome = cli("check", "guide.md", "docs", "--baseline-ref", "HEAD", "--format", "json")
    assert places(outcome) == ["guide.md"]


def test_an_output_never_replaces_a_source_that_was_found(cli):
    assert "is one of the inputs" in cli("check", "--output", "README.md").err


def test_printed_commands_name_each_source_and_run(cli):
    write("q.txt", "How do I fire the kiln?\n")
    for flags in ([], ["--questions", "q.txt"]):
        outcome = cli("score", "README.md", "docs", *flags, "--format", "json")
        words = shlex.split(json.loads(outcome.out)["nextSteps"][0]["command"])
        assert words[2:4] == ["README.md", "docs"]
        assert cli(*words[1:]).status in (0, 4)


def test_reading_reports_its_progress():
    calls = []
    read_files([Path("docs"), Path("README.md")], lambda *call: calls.append(call))
    assert calls == [("Reading docs", 1, 1)]
