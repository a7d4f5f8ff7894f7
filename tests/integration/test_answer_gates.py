import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

QUESTION = "How do I work offline?"
QUOTE = 'cache = DiskCache("~/.cache/tidewatch", max_age_days=30)'
RULES_ONLY = "question=0,llm=0,formatting=1,metadata=0,initialization=0"
NO_REVIEWS = ("--weights", "question=0.8,llm=0,formatting=0.2,metadata=0,initialization=0")
SCORE = ("score", "docs", "--answers", "key.toml", *NO_REVIEWS, "--format", "json")
PAGE = Path("docs/caching.md")


@pytest.fixture(autouse=True)
def _docs(_own_folder, examples):
    shutil.copytree(examples / "tidewatch-docs", "docs")
    Path("key.toml").write_text(
        f"[[answers]]\nquestion = '{QUESTION}'\npage = 'caching.md'\nquote = '{QUOTE}'\n"
    )


def edit(old, new):
    assert old in PAGE.read_text()
    PAGE.write_text(PAGE.read_text().replace(old, new))


def test_a_pinned_metric_loads_no_model():
    code = (
        "import sys\nfrom c7score.cli.app import run\n"
        "try: run(sys.argv[1:])\n"
        "finally: print('onnxruntime' in sys.modules, 'tokenizers' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", code, *SCORE], capture_output=True, check=True)
    assert done.stdout.endswith(b"False False\n")


@pytest.mark.parametrize("weights", [NO_REVIEWS[1], RULES_ONLY])
def test_a_lost_answer_fails_at_any_weight(cli, weights):
    shutil.copytree("docs", "whole")
    options = ("--answers", "key.toml", "--weights", weights)
    commands = [("score", "docs", *options), ("compare", "whole", "docs", *options)]
    assert [cli(*each).status for each in commands] == [0, 0]
    PAGE.unlink()
    for command in commands:
        outcome = cli(*command)
        assert outcome.status == 1
        assert f'"{QUESTION}" is lost (caching.md)' in outcome.err


def test_a_changed_answer_keeps_its_score_and_fails(cli):
    edit("days=30", "days=7")
    outcome = cli(*SCORE)
    [question] = outcome.json["questions"]
    assert (outcome.status, question["status"], question["score"]) == (1, "changed", 100)
    assert "has been edited" in question["explanation"]


@pytest.mark.parametrize(
    ("old", "new"),
    [("offline=True)", "of=True)"), ("days=30)", "days=30, x=1)"), ("= DiskCache", "= Client.No")],
)
def test_an_answer_in_a_broken_block_fails_whatever_else_prints_it(cli, examples, old, new):
    edit(old, new)
    if old.startswith("offline"):
        Path("docs/fake.md").write_text(f"# Fake\n\n{QUOTE}\n\n```text\n{QUOTE}\n```\n")
    outcome = cli(*SCORE, "--package", examples / "tidewatch-package")
    [question] = outcome.json["questions"]
    assert (outcome.status, question["status"], question["score"]) == (1, "broken", 0)
    assert re.search(r"is broken \(docs/caching\.md:\d+\)", outcome.err)


def test_a_baseline_shows_an_answer_that_was_pinned_as_missing(cli):
    cli(*SCORE, "--output", "old.json")
    assert cli(*SCORE, "--baseline", "old.json").status == 0
    Path("key.toml").write_text(f"[[answers]]\nquestion = '{QUESTION}'\nmissing = true\n")
    outcome = cli(*SCORE, "--baseline", "old.json")
    assert outcome.status == 1
    assert "fell from 100.0 to 0.0" in outcome.err


def test_a_baseline_with_no_key_gives_the_command_that_renews_it(cli, gemini):
    Path("questions.txt").write_text(QUESTION)
    cli("score", "docs", "--questions", "questions.txt", *SCORE[4:], "--output", "old.json")
    outcome = cli(*SCORE, "--baseline", "old.json")
    assert outcome.status == 2
    assert "--answers key.toml --format json --output old.json" in outcome.err


def commit(path):
    git = ["git", "-c", "user.name=t", "-c", "user.email=t@example.com"]
    for arguments in (["init", "-q"], ["add", path], ["commit", "-qm", "Docs"]):
        subprocess.run([*git, *arguments], check=True)


def pin_again(fields):
    Path("key.toml").write_text(f"[[answers]]\nquestion = '{QUESTION}'\n{fields}\n")


def test_a_revision_without_a_key_is_scored_with_the_present_one(cli):
    commit("docs")
    PAGE.rename("docs/offline.md")
    assert cli(*SCORE, "--baseline-ref", "HEAD").status == 0
    Path("docs/offline.md").unlink()
    outcome = cli(*SCORE, "--baseline-ref", "HEAD")
    assert outcome.status == 1
    assert "fell from 100.0 to 0.0" in outcome.err


@pytest.mark.parametrize(
    ("fields", "score"),
    [("missing = true", "0.0"), ("quote = 'Responses are kept.'\nstatus = 'incomplete'", "50.0")],
)
def test_pinning_a_deleted_answer_again_does_not_hide_its_drop(cli, fields, score):
    commit(".")
    PAGE.write_text("# Caching\n\nResponses are kept.\n")
    pin_again(fields)
    outcome = cli(*SCORE, "--baseline-ref", "HEAD")
    assert outcome.status == 1
    assert f"fell from 100.0 to {score}" in outcome.err


@pytest.mark.parametrize(
    ("page", "fields"),
    [
        (None, "missing = true"),
        (None, f"quote = '{QUOTE}'\nstatus = 'incomplete'"),
        ("# Caching\n\nPass offline=True.\n", "quote = 'Pass offline=True.'\nscore = 80"),
    ],
)
def test_another_verdict_or_another_wording_is_no_change(cli, page, fields):
    commit(".")
    if page:
        PAGE.write_text(page)
    pin_again(fields)
    outcome = cli(*SCORE[:-2], "--baseline-ref", "HEAD")
    assert outcome.status == 0
    _, changes = outcome.out.split("The score ")
    assert QUESTION not in changes


def test_an_old_key_that_cannot_be_read_gives_way_to_the_present_one(cli):
    Path("key.toml").write_text("[[answers]\n")
    commit(".")
    pin_again(f"quote = '{QUOTE}'")
    outcome = cli(*SCORE, "--baseline-ref", "HEAD")
    assert outcome.status == 0
    assert "key.toml at HEAD is not valid TOML" in outcome.err


def test_the_settings_name_the_key(cli):
    Path("c7score.toml").write_text('answers = "key.toml"\n')
    assert cli("score", "docs", *SCORE[4:]).json["questions"][0]["pinned"]


@pytest.mark.parametrize("name", ["text", "markdown", "html", "github"])
def test_a_gate_with_no_package_says_that_no_example_was_checked(cli, name):
    assert "no package to check them against, so 12 unchecked" in cli(*SCORE[:-1], name).out


def test_a_passed_gate_counts_the_broken_examples_that_it_allows(cli, examples):
    assert "Gate passed." in cli(*SCORE).err
    Path("key.toml").write_text(Path("key.toml").read_text().replace("max_age_days", "max_days"))
    edit("max_age_days", "max_days")
    outcome = cli(*SCORE, "--package", examples / "tidewatch-package")
    assert outcome.status == 0
    assert "Gate passed, but the docs have 1 broken example." in outcome.err
