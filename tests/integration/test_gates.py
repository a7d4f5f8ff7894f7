"""The maintainer's loop: score a folder, edit it, and see what the gate says."""

import json
import re
import shlex
import subprocess
from pathlib import Path

import pytest
import yaml

from tests.conftest import ROOT

pytestmark = pytest.mark.usefixtures("embedded")

CSV = "How do I export predictions to a CSV file?"
NEAREST = "How do I find the nearest station to a latitude and longitude?"
PAGES = {
    "export.md": "# Export predictions to CSV\n\nWrite predictions to a CSV file.\n\n"
    '```python\npredictions = client.predictions("NEWLYN")\n'
    'predictions.to_csv("tides.csv", header=True)\n```\n',
    "stations.md": "# Find the nearest station\n\nGive a latitude and longitude.\n\n"
    "```python\nstation = client.nearest_station(latitude=50, longitude=-5, n=1)\n```\n",
    "misc.md": "# Close the client\n\nClose it when done.\n\n```python\nclose()\n```\n",
}


def git(*arguments):
    who = [
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.com",
        "-c",
        "commit.gpgsign=false",
    ]
    subprocess.run(["git", *who, *arguments], check=True, capture_output=True)


@pytest.fixture
def score(cli):
    Path("docs").mkdir()
    for name, text in PAGES.items():
        Path("docs", name).write_text(text)
    Path("asked.txt").write_text(f"{CSV}\n{NEAREST}\n")

    def run(*flags):
        return cli("score", "docs", "--questions", "asked.txt", *flags)

    assert run("--format", "json", "--output", "old.json").status == 0
    return run


@pytest.fixture
def committed(score):
    git("init")
    Path(".gitattributes").write_text("docs export-ignore\n")
    git("add", "docs", "asked.txt", ".gitattributes")
    git("commit", "-m", "Add docs")


def test_deleting_a_page_fails_the_gate_by_name_and_restoring_it_passes(score):
    Path("docs/export.md").unlink()
    failed = score("--baseline", "old.json")
    assert failed.status == 1
    assert f'Gate failed: "{CSV}" fell' in failed.err
    assert NEAREST not in failed.err
    assert "does not predict Context7's own score" in failed.out
    assert score("--baseline", "old.json", "--tolerance", "100").status == 0
    assert (
        score("--baseline", "old.json", "--tolerance", "100", "--question-tolerance", "5").status
        == 1
    )
    Path("docs/export.md").write_text(PAGES["export.md"])
    assert score("--baseline", "old.json", "--tolerance", "0").status == 0


def test_fail_under(score, cli):
    assert [score("--fail-under", n).status for n in (10, 99.9, 101, "nan")] == [0, 1, 2, 2]
    partial = cli("score", "docs", "--fail-under", "0")
    assert partial.status == 1
    assert "without questions" in partial.err


def test_a_score_just_under_the_limit_is_not_shown_at_it(score):
    exact = score("--format", "json").json["averageScore"]
    limit = exact + 0.0001
    shown = re.search(r"The score, ([\d.]+), is under", score("--fail-under", limit).err)
    assert exact - 0.01 < float(shown[1]) < limit


def test_moving_a_section_changes_nothing(score, cli):
    Path("docs/misc.md").unlink()
    Path("docs/export.md").write_text(PAGES["export.md"] + "\n" + PAGES["misc.md"])
    score("--format", "json", "--output", "new.json")
    assert json.loads(Path("new.json").read_text())["findings"]
    assert cli("diff", "old.json", "new.json").out.startswith("The score is unchanged")
    assert cli("diff", "old.json", "new.json", "--format", "json").json["rules"] == []


def test_a_diff_lists_changes_by_rule_and_compares_only_shared_questions(score, cli):
    Path("docs/misc.md").write_text("# Open it\n\nOpen the client.\n\n```python\nopen()\n```\n")
    Path("asked.txt").write_text(f"{CSV}\nHow do I bake bread?\n")
    assert score("--baseline", "old.json", "--also", "json=new.json").status == 0
    diff = cli("diff", "old.json", "new.json", "--format", "json").json
    assert (diff["addedQuestions"], diff["removedQuestions"]) == (
        ["How do I bake bread?"],
        [NEAREST],
    )
    assert [each["name"] for each in diff["questions"]] == [CSV]
    (rule,) = diff["rules"]
    titles = [[each["title"] for each in rule[kind]] for kind in ("added", "fixed")]
    assert (rule["rule"], titles) == ("short-code", [["Open it"], ["Close the client"]])
    for form in ("text", "markdown"):
        assert (
            "on the 1 shared question" in cli("diff", "old.json", "new.json", "--format", form).out
        )


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda old: old["method"].update(judge="gemini"), "judges (gemini before, embedded now)"),
        (lambda old: old["method"].update(prompts="x"), "prompts"),
        (lambda old: old["method"].update(rules="x"), "rule sets"),
        (lambda old: old.update(questions=[]), "no question in common"),
        (lambda old: old.update(schemaVersion=2), "newer format"),
        (lambda old: old.clear(), "not a result"),
    ],
)
def test_results_made_in_other_ways_are_not_compared(score, change, cause):
    old = json.loads(Path("old.json").read_text())
    change(old)
    Path("old.json").write_text(json.dumps(old))
    outcome = score("--baseline", "old.json")
    assert outcome.status == 2
    assert cause in outcome.err


def test_a_revision_can_be_the_baseline(score, committed):
    assert score("--baseline-ref", "HEAD", "--tolerance", "0").status == 0
    Path("docs/export.md").unlink()
    Path("docs/misc.md").unlink()
    failed = score("--baseline-ref", "HEAD")
    assert (failed.status, CSV in failed.err) == (1, True)
    assert "fixed  docs/misc.md:" in failed.out
    assert "does not know the revision" in score("--baseline-ref=--help").err


def test_a_hook_in_a_linked_work_tree_compares_the_same_folder(score, committed, monkeypatch):
    git("mv", "docs/export.md", "README.md")
    git("commit", "-m", "Move a page out of the docs")
    monkeypatch.setenv("GIT_DIR", str(Path(".git").resolve()))
    assert score("--baseline-ref", "HEAD", "--tolerance", "0").status == 0


def test_the_pre_commit_hook_stops_a_lost_answer(cli, committed):
    hook, _ = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    command = [*shlex.split(hook["entry"])[1:], *hook["args"]]
    Path("c7score.toml").write_text('questions = "asked.txt"')
    assert cli(*command).status == 2
    Path("c7score.toml").write_text('answers = "key.toml"')
    Path("key.toml").write_text(f'[[answers]]\nquestion = "{CSV}"\nquote = "to_csv("')
    assert cli(*command).status == 0
    Path("docs/export.md").unlink()
    assert cli(*command).status == 1


def test_a_question_with_a_password_is_compared_though_it_is_masked(score):
    question = f"{CSV} I use curl -u admin:admin123 for it."
    Path("asked.txt").write_text(f"{question}\n{NEAREST}\n")
    git("init")
    git("add", ".")
    git("commit", "-m", "docs")
    saved = score("--format", "json").json
    saved["questions"][0]["question"] = question  # As a release that masked less saved it.
    Path("old.json").write_text(json.dumps(saved))
    assert score("--baseline-ref", "HEAD", "--tolerance", "0").status == 0
    assert "Questions\n" not in score("--baseline-ref", "HEAD").out
    Path("docs/export.md").unlink()
    outcome = score("--baseline", "old.json", "--tolerance", "100", "--question-tolerance", "10")
    assert outcome.status == 1
    assert "admin123" not in outcome.out + outcome.err
