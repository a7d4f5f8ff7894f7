"""With no judge, nothing is guessed, and nothing is sent anywhere."""

import shlex
import shutil
from pathlib import Path

import pytest

import c7score
from tests.kiln import GATE, HOLD, SIMILAR, THREADS, write_project

ABSENT = "How do I fire a gas kiln?"
ASKED = ("score", "docs", "--questions", "questions.txt")


@pytest.fixture(autouse=True)
def _project(_own_folder):
    write_project()
    Path("questions.txt").write_text(f"{THREADS}\n{ABSENT}\n")


def test_an_unpinned_question_has_its_nearest_sections_and_no_number(cli):
    outcome = cli(*ASKED, "--format", "json")
    result = outcome.json
    assert (outcome.status, result["partial"], result["method"]["judge"]) == (0, True, "none")
    assert result["scores"]["question"] is result["interval"] is result["estimate"] is None
    assert [(each["status"], each["score"]) for each in result["questions"]] == [
        ("unjudged", None)
    ] * 2
    assert result["questions"][0]["evidence"][0]["title"] == "Threads"
    [step] = result["nextSteps"]
    assert step["command"] == "c7score pin docs --questions questions.txt --judge agent"
    assert cli(*shlex.split(step["command"])[1:]).status == 4


@pytest.mark.parametrize("name", ["text", "markdown", "html", "github", "junit"])
def test_no_report_has_a_headline_number(cli, name):
    shown = cli(*ASKED, "--format", name).out
    assert "nothing has judged 2 of 2 questions" in shown
    assert "/ 100" not in shown
    assert "c7score pin docs" in shown


def test_one_unjudged_question_fails_every_score_gate(cli):
    cli(*GATE, "--format", "json", "--output", "old.json")
    more = (*GATE, *ASKED[2:])
    outcome = cli(*more, "--format", "json")
    assert (outcome.status, outcome.json["partial"]) == (0, True)
    assert outcome.json["scores"]["question"] == 95
    assert "1 unjudged question" in outcome.err
    assert cli(*more, "--fail-under", "0").status == 1
    assert cli(*more, "--baseline", "old.json").status == 2
    Path("new.json").write_text(outcome.out)
    assert cli("diff", "old.json", "new.json").status == 2
    options = {"report": {"returnScore": True}}
    assert c7score.get_score("docs", [ABSENT], options, answers="answers.toml") is None


@pytest.mark.parametrize("name", ["text", "markdown", "html"])
def test_a_comparison_names_no_winner(cli, name):
    shutil.copytree("docs", "less")
    Path("less/threads.md").unlink()
    command = ("compare", "docs", "less", *ASKED[2:], "--format")
    comparison = cli(*command, "json").json
    assert comparison["winner"] is comparison["difference"] is None
    shown = cli(*command, name).out
    assert "No overall score" in shown
    assert ABSENT in shown


def test_qa_asks_for_a_judge(cli):
    outcome = cli("qa", HOLD, "docs/firing.md")
    assert (outcome.status, outcome.out) == (2, "")
    assert "--judge agent" in outcome.err
    with pytest.raises(c7score.InputError, match="needs a judge"):
        c7score.score_qa(HOLD, "kiln.fire()")


def test_with_a_key_the_score_is_complete_and_llm_counts_copies_and_syntax(cli):
    copy, wrong = f"```python\n{SIMILAR}\n```", "```python\ndef glaze(pot)\n    dip(pot)\n```"
    Path("docs/more.md").write_text(f"# Tiles again\n\n{copy}\n\n# Glazing\n\n{wrong}\n")
    result = cli(*GATE, "--fail-under", "80", "--format", "json").json
    assert not result["partial"]
    assert result["scores"]["llm"] == pytest.approx(100 * (0.3 * 3 / 4 + 0.4 * 3 / 4) / 0.7)
    assert [each["rule"] for each in result["findings"]].count("invalid-syntax") == 1


def test_an_applications_gemini_key_chooses_no_judge(cli, gemini, monkeypatch):
    monkeypatch.delenv("GEMINI_API_TOKEN")
    monkeypatch.delenv("C7SCORE_GEMINI_BASE_URL")
    Path(".env").write_text(f"GEMINI_API_KEY={gemini.KEY}\nC7SCORE_GEMINI_BASE_URL={gemini.url}\n")
    for command in (GATE, ASKED, ASKED[:2], ("pin", *ASKED[1:]), ("questions", "docs")):
        cli(*command)
    assert gemini.calls == []
    assert cli(*ASKED, "--judge", "gemini", "--format", "json").json["method"]["judge"] == "gemini"


def test_upstreams_token_chooses_gemini_only_for_an_unpinned_question(cli, gemini):
    assert cli(*GATE, "--format", "json").json["method"]["judge"] == "none"
    assert gemini.calls == []
    assert cli(*GATE, *ASKED[2:], "--format", "json").json["method"]["judge"] == "gemini"
