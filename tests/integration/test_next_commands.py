"""The commands that a report gives run as they stand."""

import io
import shlex
import shutil
from pathlib import Path

import pytest

DOCS = "it's my docs"
FORMATS = ("text", "markdown", "junit", "sarif", "github", "html")


@pytest.fixture
def docs(examples):
    shutil.copytree(examples / "tidewatch-docs", DOCS)


def commands(outcome):
    return [step["command"] for step in outcome.json["nextSteps"]]


def paste(cli, command, *more):
    program, *arguments = shlex.split(command)
    assert program == "c7score"
    return cli(*arguments, *more)


def test_the_commands_lead_from_no_questions_to_a_verdict(cli, docs):
    first = cli("score", DOCS, "--no-package", "--format", "json")
    assert {fix["gain"] for fix in first.json["fixes"]} == {0}
    start, again = commands(first)
    assert "--no-package" in again
    assert paste(cli, start).status == 0
    (draft,) = Path(".c7score/questions").iterdir()

    (step,) = paste(cli, again, "--format", "json").json["nextSteps"]
    assert str(draft) in step["text"]
    draft.write_text("How do I cache responses?\n")
    (pin,) = commands(paste(cli, step["command"], "--format", "json"))
    assert paste(cli, pin).status == 4


def test_every_format_names_the_draft_and_promises_no_gain(cli, examples):
    shutil.copy(examples / "tidewatch.txt", "tw.txt")
    cli("questions", "tw.txt")
    (draft,) = Path(".c7score/questions").iterdir()
    also = [f"--also={name}=out.{name}" for name in FORMATS]
    cli("score", "tw.txt", "--no-package", "--report-folder", ".", *also)
    for report in ("result-tw-txt.txt", *(f"out.{name}" for name in FORMATS)):
        text = Path(report).read_text(encoding="utf-8")
        assert draft.name in text, report
        assert "c7score score tw.txt --no-package" in text, report
        assert "+0." not in text, report


def test_standard_input_is_named_by_a_dash(cli, examples, monkeypatch):
    def pipe():
        data = (examples / "tidewatch.txt").read_bytes()
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))

    pipe()
    start, again = commands(cli("score", "-", "--format", "json"))
    pipe()
    assert paste(cli, start).status == 0
    pipe()
    (step,) = paste(cli, again, "--format", "json").json["nextSteps"]
    assert "delete its first line" in step["text"]
    assert "piped in" in step["text"]


def test_a_comparison_with_no_questions_is_run_again_as_a_comparison(embedded, cli, docs):
    shutil.copytree(DOCS, "other")
    text = cli("compare", DOCS, "other").out
    start, again = (line for line in text.splitlines() if line.startswith("  c7score"))
    paste(cli, start)
    next(Path(".c7score/questions").iterdir()).write_text("How do I cache responses?\n")
    assert "Too close to call" in paste(cli, again).out


def test_a_key_with_gaps_names_pages_that_open_and_the_command_that_updates_it(cli, docs, examples):
    shutil.copy(examples / "tidewatch-answers.toml", "key.toml")
    Path(DOCS, "units.md").write_text("# Units\n\nNothing here.\n")
    outcome = cli("score", DOCS, "--answers", "key.toml", "--format", "json")
    placed = {(fix["status"], fix["path"]) for fix in outcome.json["fixes"]}
    assert {("lost", f"{DOCS}/units.md"), ("missing", f"{DOCS}/predictions.md")} <= placed
    (pin,) = commands(outcome)
    assert "--answers key.toml" in pin
    assert paste(cli, pin).status == 4


def test_a_checks_obstacle_appears_once_and_a_file_keeps_it(cli, docs):
    outcome = cli("check", DOCS, "--also", "text=out.txt")
    assert (outcome.out + outcome.err).count("No package was found") == 1
    assert "No package was found" in Path("out.txt").read_text(encoding="utf-8")


def test_the_commands_for_a_library_id_run(cli, context7):
    start, again = commands(cli("score", "/acme/tidewatch", "--format", "json"))
    assert paste(cli, start).status == 0
    next(Path(".c7score/questions").iterdir()).write_text("How do I export predictions to CSV?\n")
    (pin,) = commands(paste(cli, again, "--format", "json"))
    assert paste(cli, pin).status == 4


@pytest.mark.parametrize("sources", [("score", DOCS), ("compare", DOCS, "other")])
@pytest.mark.parametrize("name", ["answers.toml", "questions.txt"])
def test_a_run_with_no_questions_offers_the_projects_own(
    embedded, cli, docs, examples, sources, name
):
    shutil.copytree(DOCS, "other")
    Path("questions.txt").write_text("How do I cache responses?\n")
    if name == "answers.toml":
        shutil.copy(examples / "tidewatch-answers.toml", name)
    text = cli(*sources, "--no-package").out
    offer = next(line for line in text.splitlines() if line.startswith("  c7score"))
    assert name in offer
    outcome = paste(cli, offer)
    assert outcome.status == 0
    assert "No overall score" not in outcome.out


def test_questions_lead_to_pin_if_there_is_a_language_model(cli, docs):
    Path("mine.txt").write_text("How do I cache responses?\n")
    show = ("questions", DOCS, "--output", "mine.txt")
    assert "c7score pin" not in cli(*show).err
    lines = cli(*show, "--judge", "agent").err.splitlines()
    pin, score = (line.partition("with: ")[2] for line in lines if "with: " in line)
    assert (shlex.split(pin)[1], shlex.split(score)[1]) == ("pin", "score")
    assert paste(cli, pin).status == 4


def test_a_failed_check_says_why_when_its_report_goes_to_a_file(cli, docs, examples):
    outcome = cli("check", DOCS, "--package", examples / "tidewatch-package", "--output", "out")
    assert outcome.status == 1
    assert "Found 2 errors, 1 warning. See out." in outcome.err
