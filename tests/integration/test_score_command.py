import io
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from tests.formats import current, snippet

pytestmark = pytest.mark.usefixtures("embedded")


@pytest.fixture
def example(examples):
    return "score", examples / "tidewatch.txt", "--questions", examples / "tidewatch-questions.txt"


def test_the_first_screen_has_the_score_metrics_questions_and_findings(cli, example):
    outcome = cli(*example)
    assert outcome.status == 0
    assert len(outcome.out.splitlines()) < 24
    for part in ("Score ", "initialization", "corporate proxy", "short-code", "not correctness"):
        assert part in outcome.out


def test_json_holds_the_examples_flaws(cli, example):
    result = cli(*example, "--format", "json").json
    assert result["schemaVersion"] == 1
    assert result["counts"] == {"snippets": 16, "prose": 1, "blocks": 16, "pages": 14}
    assert [question["score"] >= 50 for question in result["questions"]] == [True] * 8 + [False] * 4
    assert {"invalid-syntax", "citation", "bare-import"} <= {f["rule"] for f in result["findings"]}


def test_a_repeat_is_served_from_the_cache_with_equal_scores(cli, example):
    first, again, fresh = (
        cli(*example, "--format", "json", *flags).json for flags in ((), (), ("--no-cache",))
    )
    assert first["scores"] == again["scores"] == fresh["scores"]
    assert [each["usage"]["cachedVerdicts"] for each in (first, again, fresh)] == [0, 27, 0]


def test_a_damaged_cache_is_a_warning(cli, example):
    Path(".cache").mkdir()
    Path(".cache/verdicts.sqlite3").write_text("not a database" * 99)
    outcome = cli(*example)
    assert outcome.status == 0
    assert "warning: the cache" in outcome.err


def test_without_questions_there_is_no_headline_number(cli, example):
    outcome = cli(*example[:2])
    assert outcome.status == 0
    assert "No overall score" in outcome.out
    assert "--questions" in outcome.out
    assert "/ 100" not in outcome.out


def test_standard_input_and_an_output_file(cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(current([snippet()]).encode())))
    assert cli("score", "-", "--format", "json", "--output", "out.json").out == ""
    assert json.loads(Path("out.json").read_text())["counts"]["snippets"] == 1


def test_titles_cannot_steer_the_terminal(cli):
    Path("docs.txt").write_text(current([snippet("[red]A\x1b[2J :smile:", "ls")]))
    assert r"[red]A\x1b[2J :smile:" in cli("score", "docs.txt", "--details").out


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"", "empty"), (bytes(range(256)), "binary"), (b"<html><title>404</title>", "HTML page")],
    ids=["empty", "binary", "page"],
)
def test_a_bad_file_exits_2_with_the_cause(cli, data, cause):
    Path("docs.txt").write_bytes(data)
    outcome = cli("score", "docs.txt")
    assert (outcome.status, outcome.out) == (2, "")
    assert outcome.err.startswith("error: docs.txt")
    assert cause in outcome.err


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--weights", "question=1"], "missing: llm"),
        (["--weights", "question=1,llm=1,formatting=0,metadata=0,initialization=0"], "sum to 1"),
        (["--weights", "question=2,llm=-1,formatting=0,metadata=0,initialization=0"], "llm"),
        (["--weights", "question=nan,llm=1,formatting=0,metadata=0,initialization=0"], "finite"),
        (["--weights", "question=1,speed=0"], "unknown key 'speed'"),
        (["--weights", "0.8"], "metric=number"),
        (["--judge", "oracle"], "embedded"),
        (["--questions", "absent.txt"], "file not found"),
        (["--output", "absent/out.json"], "does not exist"),
    ],
)
def test_a_bad_flag_exits_2_with_the_cause(cli, example, flags, cause):
    outcome = cli(*example[:2], *flags)
    assert outcome.status == 2
    assert cause in outcome.err


def test_a_model_folder_without_the_model_says_what_to_put_there(cli, example, monkeypatch):
    monkeypatch.setenv("C7SCORE_MODEL_DIR", ".")
    outcome = cli(*example)
    assert outcome.status == 2
    assert "tokenizer.json" in outcome.err


def test_a_failed_download_exits_3_and_says_what_to_do(example, tmp_path):
    class Refusing(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_error(403)

    with HTTPServer(("127.0.0.1", 0), Refusing) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        environment = os.environ | {
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
            "HF_HUB_CACHE": str(tmp_path / "hub"),
            "HF_HUB_OFFLINE": "0",
        }
        command = [sys.executable, "-m", "c7score", *example]
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        hub.shutdown()
    assert done.returncode == 3
    assert "C7SCORE_MODEL_DIR" in done.stderr
    assert "Traceback" not in done.stderr


def test_the_report_never_overwrites_an_input(cli):
    Path("docs.txt").write_text(current([snippet()]))
    assert cli("score", "docs.txt", "--output", "./docs.txt").status == 2
    assert Path("docs.txt").read_text() == current([snippet()])
