"""The real SDK, against a stand-in for Claude Code."""

import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from c7score.benchmark.records import MEASURES, Record, read_records, write_records
from tests.standins.claude import Claude

CONTEXT7, SEARCH = Path("results/context7/own.json"), Path("results/search/own.json")
C7_TOOLS = ["mcp__context7__resolve-library-id", "mcp__context7__query-docs"]


@pytest.fixture(autouse=True)
def claude(tmp_path, monkeypatch):
    stand_in = Claude(tmp_path / "claude")
    for name, value in stand_in.environment.items():
        monkeypatch.setenv(name, value)
    # The worker inherits this path, and with it the guard.
    monkeypatch.syspath_prepend(stand_in.folder)
    return stand_in


@pytest.fixture
def run(cli, claude):
    def call(questions, *flags):
        Path("own.json").write_text(json.dumps(questions))
        usual = ("--cli-path", claude.program, "--wait", 0)
        return cli("benchmark", "run", "own.json", *usual, *flags)

    return call


def answered(path, *questions, **fields):
    path.parent.mkdir(parents=True, exist_ok=True)
    record = Record(**dict.fromkeys(MEASURES, 1), **fields)
    write_records(path, dict.fromkeys(questions, record))


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def has_ended(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True)
    return state.stdout.strip()[:1] in ("", "Z")


def test_guard_lets_the_sdk_start_nothing_but_the_stand_in(run, claude):
    copy = shutil.copy(claude.program, claude.folder / "another")
    answered(SEARCH, "Why?")
    outcome = run(["Why?"], "--resume", "--cli-path", copy)
    assert outcome.status == 3
    assert "may start only the stand-in" in outcome.err
    assert claude.calls == []


def test_each_arm_gets_its_own_tools_and_keys_and_nothing_else(run, claude, monkeypatch):
    for name in ("ANTHROPIC_API_KEY", "GITHUB_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN", "ANYTHING"):
        monkeypatch.setenv(name, "dummy-foreign")
    question = "/clear --help @notes.txt $(id) 数?"
    assert run([question], "--model", "chosen", "--max-turns", 7).status == 0
    context7, search = claude.calls

    assert context7["flags"]["--tools"] == ""
    assert context7["flags"]["--allowedTools"].split(",") == C7_TOOLS
    assert search["flags"]["--tools"] == search["flags"]["--allowedTools"] == "WebSearch,WebFetch"
    assert context7["servers"]["context7"] == {
        "type": "http",
        "url": "http://127.0.0.1:9/mcp",
        "headers": {"Authorization": "Bearer dummy-context7"},
    }
    assert search["servers"] == {}
    shared = {
        "--model": "chosen",
        "--max-turns": "7",
        "--permission-mode": "dontAsk",
        "--setting-sources": "",
        "--append-system-prompt": search["flags"]["--append-system-prompt"],
    }
    for call, key in ((context7, "dummy-c7-arm"), (search, "dummy-search-arm")):
        environment = call["environment"]
        assert call["question"] == question
        assert call["prompt"]["client_composed"] is True
        assert call["flags"].items() >= shared.items()
        assert "--system-prompt" not in call["flags"]
        assert "--strict-mcp-config" in call["arguments"]
        assert call["initialize"]["skills"] == []
        assert "dummy-" not in " ".join(call["arguments"])
        keys = {name: value for name, value in environment.items() if "dummy-" in value}
        assert keys == {"ANTHROPIC_API_KEY": key}
        assert environment["ENABLE_TOOL_SEARCH"] == "false"
        for folder in (environment["HOME"], environment["CLAUDE_CONFIG_DIR"], call["folder"]):
            assert not Path(folder).exists()
    assert context7["environment"]["HOME"] != search["environment"]["HOME"]


def test_totals_cover_every_model_and_count_each_call_once(run):
    assert run(["summary"]).status == 0
    stored = json.loads(SEARCH.read_text())
    figures = {
        "totalCost": 0.25,
        "inputTokens": 5100,
        "outputTokens": 80,
        "cacheCreationInputTokens": 307,
        "cacheReadInputTokens": 4008,
        "totalTokens": 9495,
        "toolCallCount": 3,
    }
    assert stored["summary"] == {"type": "summary", "questionCount": 1, "averages": figures}
    assert stored["\\summary"].items() >= figures.items()
    assert stored["\\summary"]["generatedResponse"] == "An answer to summary"
    assert stored["\\summary"]["toolNames"] == ["WebSearch", "WebFetch", "WebFetch"]
    assert read_records(CONTEXT7)["summary"].total_tokens == 4420


@pytest.mark.parametrize(
    ("fault", "reason", "cost"),
    [
        ("api error", "401: bad key [key]", 0.125),
        ("many turns", "--max-turns", 0.125),
        ("crash", "out of memory", 0),
        ("no server", "not connected (failed)", 0),
        ("foreign tool", "outside its arm: Bash", 0),
        ("lost tool", "not offered mcp__context7__query-docs", 0),
        ("broken tools", "every tool call failed", 0.125),
        ("no usage", "did not report the tokens", 0.125),
        ("no words", "empty", 0.125),
    ],
)
def test_failed_run_is_recorded_and_left_out_of_the_averages(run, fault, reason, cost):
    answered(CONTEXT7, "Why?")
    answered(SEARCH, "Why?", fault)
    outcome = run([fault, "Why?"], "--resume")
    assert outcome.status == 0
    assert "1 answered, 1 failed" in outcome.err
    stored = json.loads(CONTEXT7.read_text())
    assert stored[fault]["failed"] is True
    assert reason in stored[fault]["error"]
    assert stored[fault]["totalCost"] == cost
    assert stored["summary"]["failedCount"] == 1
    assert set(stored["summary"]["averages"].values()) == {1}
    assert "dummy-" not in CONTEXT7.read_text() + outcome.err


def test_run_that_times_out_is_ended_and_its_cost_called_unknown(run, claude):
    answered(SEARCH, "hang")
    outcome = run(["hang"], "--resume", "--timeout", 4)
    assert outcome.status == 3
    assert "timed out after 4 seconds" in read_records(CONTEXT7)["hang"].error
    assert "1 of unknown cost" in outcome.err
    until(lambda: all(has_ended(call["pid"]) for call in claude.calls))


def test_killed_run_leaves_valid_files_and_resumes_without_repeating(run, claude):
    Path("own.json").write_text(json.dumps(["Why?", "hang"]))
    command = [sys.executable, "-c", "from c7score.cli import main; main()", "benchmark", "run"]
    with subprocess.Popen([*command, "own.json", "--cli-path", claude.program]) as process:
        try:
            until(lambda: len(claude.calls) == 2)
        finally:
            process.kill()
    hung = claude.calls[1]
    until(lambda: has_ended(hung["pid"]))
    assert not Path(hung["flags"]["--mcp-config"]).exists()
    assert list(json.loads(CONTEXT7.read_text())) == ["Why?", "summary"]

    claude.release()
    assert run(["Why?", "hang"], "--resume").status == 0
    asked = [(call["question"], bool(call["servers"])) for call in claude.calls[2:]]
    assert asked == [("hang", True), ("Why?", False), ("hang", False)]


def test_spending_limit_stops_the_runs_and_resume_retries_a_failure(run, claude):
    answered(CONTEXT7, "Why?", failed=True)
    outcome = run(["Why?", "How?"], "--max-spend", 0.2, "--resume")
    assert outcome.status == 3
    assert "--max-spend ($0.2)" in outcome.err
    assert [call["flags"]["--max-budget-usd"] for call in claude.calls] == ["0.2", "0.075"]
    assert not read_records(CONTEXT7)["Why?"].failed
    assert not SEARCH.exists()


def test_repeats_get_their_own_files_and_a_pause_between_arms(run, claude, monkeypatch):
    pauses = []
    monkeypatch.setattr("c7score.cli.benchmark._count_down", pauses.append)
    assert run(["Why?"], "--repeats", 2, "--wait", 330).status == 0
    names = sorted(str(path.relative_to("results")) for path in Path("results").glob("*/*"))
    assert names == [f"{arm}/own{n}.json" for arm in ("context7", "search") for n in ("", ".run2")]
    assert [bool(call["servers"]) for call in claude.calls] == [True, False, True, False]
    assert [seconds > 300 for seconds in pauses] == [False, True, True, True]


def test_rerun_counts_down_updates_in_place_and_warns_of_another_set(run, claude):
    answered(CONTEXT7, "Why?", "A stray question?")
    outcome = run(["Why?"], "--wait", 1)
    assert "1 question(s) from another set" in outcome.err
    assert "0:01 left" in outcome.err
    costs = {question: each.total_cost for question, each in read_records(CONTEXT7).items()}
    assert costs == {"Why?": 0.125, "A stray question?": 1}


def test_grade_hands_the_folder_to_the_report(run, monkeypatch):
    answered(CONTEXT7, "Why?")
    answered(SEARCH, "Why?")
    reports = []
    monkeypatch.setattr(
        "c7score.cli.benchmark.report", lambda *given, grade: reports.append((*given, grade))
    )
    monkeypatch.setenv("GEMINI_API_TOKEN", "never-sent")
    assert run(["Why?"], "--resume", "--grade").status == 0
    assert reports == [(Path("results"), True)]


def test_grading_without_a_judge_is_refused_before_any_run(run, claude):
    outcome = run(["Why?"], "--grade")
    assert (outcome.status, claude.calls) == (2, [])
    assert "GEMINI_API_TOKEN" in outcome.err


def test_packaged_set_runs_with_the_program_from_the_variable(cli, claude):
    assert cli("benchmark", "run", "questions2", "--max-spend", 0.1, "--wait", 0).status == 3
    assert list(read_records(Path("results/context7/questions2.json"))) == [
        call["question"] for call in claude.calls
    ]
    assert len(claude.calls) == 1


def test_missing_keys_are_named_before_the_sdk_is_needed(run, claude, monkeypatch):
    monkeypatch.setitem(sys.modules, "claude_agent_sdk", None)
    keys = {name: value for name, value in claude.environment.items() if name.endswith("_KEY")}
    for name in keys:
        monkeypatch.delenv(name)
    outcome = run(["Why?"])
    assert outcome.status == 2
    assert all(name in outcome.err for name in keys)

    Path(".env").write_text("".join(f"{name}={value}\n" for name, value in keys.items()))
    outcome = run(["Why?"])
    assert outcome.status == 2
    assert "pip install '.[benchmark]'" in outcome.err


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--max-turns", 0], "--max-turns"),
        (["--timeout", 0], "above 0"),
        (["--max-spend", "nan"], "above 0"),
        (["--cli-path", "./absent"], "not a program"),
        (["--results", "own.json"], "cannot be made"),
        (["--resume"], "answers by older"),
        (["--repeats", 2], "own.run2.json"),
    ],
)
def test_bad_input_is_refused_before_anything_is_spent(run, claude, flags, message):
    answered(SEARCH, "Why?", model="older")
    SEARCH.with_name("own.run2.json").write_text("{")
    outcome = run(["Why?"], *flags)
    assert outcome.status == 2
    assert message in outcome.err
    assert claude.calls == []


def test_unknown_set_lists_the_packaged_ones(cli):
    outcome = cli("benchmark", "run", "questions6")
    assert outcome.status == 2
    assert "questions5" in outcome.err
