"""No report is lost or cut, and 1 means a failed gate, whatever happens to the outputs."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from c7score import get_score
from tests.formats import current, snippet

pytestmark = pytest.mark.usefixtures("embedded")

SCORE = ("score", "docs.txt", "--questions", "asked.txt")
KEEP = ("--also", "json=also.json", "--report-folder", ".")
needs_full = pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")


@pytest.fixture(autouse=True)
def _inputs(_own_folder):
    Path("docs.txt").write_text(current([snippet("List", "ls"), snippet()]))
    Path("asked.txt").write_text("How do I list files?\n")


def shell(script, *arguments, **streams):
    """`"$@"` in the script is the command."""
    command = ["bash", "-c", script, "-", sys.executable, "-m", "c7score", *arguments]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    return subprocess.run(command, text=True, **streams)


def assert_kept():
    assert json.loads(Path("also.json").read_text())["library"] == "docs.txt"
    assert "docs.txt" in json.loads(Path("result.json").read_text())


@pytest.fixture
def closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    yield writing
    os.close(writing)


def test_a_full_disk_leaves_the_old_file_and_makes_no_part_of_a_new_one():
    Path("old.json").write_text("the baseline")
    flags = ("--no-cache", "--format", "json", "--output", "old.json", "--also", "html=new.html")
    done = shell('ulimit -f 2; "$@"', *SCORE, *flags, "--also", "github=small.txt")
    assert (done.returncode, done.stderr.count("cannot be written")) == (2, 2)
    assert Path("old.json").read_text() == "the baseline"
    left = {path.name for path in Path().iterdir()} - {".cache"}
    assert left == {"asked.txt", "docs.txt", "old.json", "small.txt"}


def test_refreshing_questions_on_a_full_disk_leaves_the_old_set():
    done = shell('ulimit -f 0; "$@"', "questions", "docs.txt", "--refresh", "--output", "asked.txt")
    assert done.returncode == 2
    assert Path("asked.txt").read_text() == "How do I list files?\n"
    assert not list(Path().glob("*.bak"))


def test_questions_can_go_to_a_pipe():
    done = shell('"$@"', "questions", "docs.txt", "--output", "/dev/stdout", timeout=60)
    assert (done.returncode, done.stdout.count("# DRAFT")) == (0, 1)


def test_links_devices_and_pipes_stay_what_they_are():
    Path("real.json").touch(0o600)
    Path("link.json").symlink_to("real.json")
    Path("log").write_text("before\n")
    os.mkfifo("fifo")
    outputs = ("json=link.json", "json=fifo", "json=/dev/null", "junit=/dev/stdout")
    script = 'timeout 60 cat fifo > piped & "$@" >> log && wait'
    done = shell(script, *SCORE, *(f"--also={each}" for each in outputs))
    assert done.returncode == 0, done.stderr
    assert Path("link.json").is_symlink()
    assert Path("fifo").is_fifo()
    assert Path("real.json").stat().st_mode & 0o777 == 0o600
    assert json.loads(Path("real.json").read_text()) == json.loads(Path("piped").read_text())
    log = Path("log").read_text()
    assert log.index("before") < log.index("Score ") < log.index("<?xml")


def test_a_file_that_cannot_be_replaced_is_written_in_place(cli, monkeypatch):
    def mounted(*paths):
        raise OSError(16, "Device or resource busy")

    Path("out.json").write_text("long " * 9999)
    monkeypatch.setattr(Path, "replace", mounted)
    assert cli(*SCORE, "--also", "json=out.json").status == 0
    assert json.loads(Path("out.json").read_text())["library"] == "docs.txt"


@pytest.mark.parametrize(("least", "status"), [("0", 0), ("100", 1)])
def test_a_closed_pipe_changes_neither_the_files_nor_the_status(closed_pipe, least, status):
    flags = (*KEEP, "--also", "text=/dev/stdout", "--fail-under", least)
    assert (
        shell('"$@"', *SCORE, *flags, stdout=closed_pipe, stderr=closed_pipe).returncode == status
    )
    assert_kept()


@needs_full
@pytest.mark.parametrize(
    ("redirection", "least", "status"),
    [
        (">/dev/full", "0", 2),
        (">/dev/full", "100", 1),
        (">&-", "0", 2),
        ("2>/dev/full", "0", 0),
        ("2>&-", "0", 0),
        (">&- 2>&-", "100", 1),
        ("--output /dev/full", "0", 2),
        ("--output /dev/full", "100", 1),
    ],
)
def test_an_unwritable_output_loses_no_other_and_hides_no_gate(redirection, least, status):
    done = shell(f'"$@" {redirection}', *SCORE, *KEEP, "--fail-under", least)
    assert done.returncode == status
    assert "Traceback" not in done.stderr
    assert ("cannot be written" in done.stderr) == ("2>" not in redirection)
    assert_kept()


@pytest.mark.parametrize("command", ["rules", "--help", "--version"])
def test_no_command_minds_a_closed_pipe(closed_pipe, command):
    done = shell('"$@"', command, stdout=closed_pipe)
    assert (done.returncode, done.stderr) == (0, "")


@needs_full
def test_a_comparison_is_kept_though_its_report_is_not(cli):
    flags = ("--output", "/dev/full", "--report-folder", ".")
    assert cli("compare", "docs.txt", *SCORE[1:], *flags).status == 2
    assert Path("result-compare.json").exists()


def test_the_library_keeps_its_files_though_printing_fails(monkeypatch):
    class Closed:
        def write(self, text):
            raise BrokenPipeError

    monkeypatch.setattr(sys, "stdout", Closed())
    with pytest.raises(BrokenPipeError):
        get_score("docs.txt", "asked.txt", {"report": {"console": True, "folderPath": "."}})
    assert Path("result.json").exists()


def test_a_crash_exits_70_with_keys_masked_and_loses_no_other_report(cli, monkeypatch):
    key = "ghp_" + "a1B2c3D4e5F6g7H8i9" * 2

    def crash(*arguments):
        raise RuntimeError(f"token {key}")

    monkeypatch.setattr("c7score.reports.junit.render", crash)
    outcome = cli(*SCORE, "--format", "junit", *KEEP)
    assert (outcome.status, "RuntimeError" in outcome.err, key in outcome.err) == (70, True, False)
    assert_kept()
    assert cli(*SCORE, "--format", "junit", "--fail-under", "100").status == 1
    monkeypatch.setattr("c7score.pipeline.runner.Runner.score", crash)
    assert cli(*SCORE).status == 70
