"""A run that is stopped, or has no room, leaves no temporary folder and no process."""

import os
import resource
import shutil
import signal
import subprocess
import sys
import time
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest

COMMAND = "from c7score.cli import main; main()"
# Stands in for a slow program that has started another.
SLOW = "#!/bin/sh\n/bin/sleep 120 &\necho $$ $! > {0}.new\n/bin/mv {0}.new {0}\nwait\n"
API = """
import c7score, signal
try:
    c7score.check_examples("docs", "kettle-1-py3-none-any.whl")
except KeyboardInterrupt:
    assert signal.getsignal(signal.SIGTERM) == signal.SIG_DFL
    print("interrupted")
"""
WHEEL = ("check", "docs", "--package", "kettle-1-py3-none-any.whl")
PYTHON = ("check", "docs", "--package", "kettle")
SCRIPT = ("check", "docs", "--package", "js")
BASELINE = (*PYTHON, "--baseline-ref", "HEAD")


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """The temporary folder of a project with a Python and a JavaScript package."""
    files = {
        "kettle/__init__.py": "def brew(cups): ...\n" + "# Filling.\n" * 2000,
        "js/package.json": '{"name": "kettle", "types": "index.d.ts"}',
        "js/index.d.ts": "export function brew(cups: number): void;",
        "docs/tea.md": "# Tea\n\n```python\nimport kettle\nkettle.brew(2)\n```\n\n"
        '```ts\nimport { brew } from "kettle";\nbrew(2);\n```\n',
    }
    for name, text in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)
    with zipfile.ZipFile(WHEEL[-1], "w") as wheel:
        wheel.write("kettle/__init__.py")
        wheel.writestr("kettle-1.dist-info/METADATA", "Name: kettle\nVersion: 1\n")
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        subprocess.run([*git, *arguments], check=True, capture_output=True)
    (folder := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder


@pytest.fixture
def slow(tmp_path, monkeypatch):
    """Put a slow program in the place of a real one, and give the Python that this needs."""

    def replace(name):
        (program := tmp_path / "bin" / name).parent.mkdir()
        text = SLOW.format(tmp_path / "pids")
        if name == "git":
            real = f'case "$*" in *checkout-index*) ;; *) exec {shutil.which("git")} "$@";; esac'
            text = text.replace("\n", f"\n{real}\n", 1)
        program.write_text(text)
        program.chmod(0o755)
        monkeypatch.setenv("PATH", f"{program.parent}{os.pathsep}{os.environ['PATH']}")
        if name == "tsc":
            monkeypatch.setenv("C7SCORE_TYPESCRIPT_DIR", str(program.parent))
        if name == "npm":
            for variable in ("HOME", "XDG_CACHE_HOME"):
                monkeypatch.setenv(variable, str(tmp_path / "home"))
        return f"import ty; ty.find_ty_bin = lambda: {str(program)!r}\n" if name == "ty" else ""

    yield replace
    for pid in running():
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)


def running():
    pids = Path("pids").read_text().split() if Path("pids").exists() else []
    states = (subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True) for pid in pids)
    return [int(p) for p, s in zip(pids, states, strict=True) if s.stdout.strip()[:1] not in b"Z"]


def stop(program, arguments, *signals, when=Path("pids").exists):
    def listen():
        for each in signals:
            signal.signal(each, signal.SIG_DFL)

    command = [sys.executable, "-c", program, *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, preexec_fn=listen) as process:
        try:
            while not when():
                assert process.poll() is None
                time.sleep(0.01)
            for each in signals:
                process.send_signal(each)
            return process.wait(60), process.stdout.read()
        finally:
            process.kill()


@pytest.mark.parametrize(
    ("name", "arguments", "signals"),
    [
        ("ty", WHEEL, [signal.SIGINT]),
        ("ty", BASELINE, [signal.SIGTERM]),
        ("ty", WHEEL, [signal.SIGHUP]),
        ("ty", WHEEL, [signal.SIGTERM] * 20),
        ("tsc", SCRIPT, [signal.SIGINT]),
        ("npm", SCRIPT, [signal.SIGTERM]),
        ("git", BASELINE, [signal.SIGTERM]),
    ],
)
def test_a_signal_leaves_nothing(scratch, slow, name, arguments, signals):
    assert stop(slow(name) + COMMAND, arguments, *signals) == (128 + signals[0], "")
    assert not running()
    assert not list(scratch.iterdir())


def test_a_signal_does_not_wait_for_a_model(scratch, gemini):
    gemini.delay = 120
    arguments = ("score", *WHEEL[1:], "--judge", "gemini")
    assert stop(COMMAND, arguments, signal.SIGTERM, when=lambda: gemini.requests) == (143, "")
    assert not list(scratch.iterdir())


def test_ctrl_c_in_the_python_api_leaves_nothing(scratch, slow):
    assert stop(slow("ty") + API, (), signal.SIGINT) == (0, "interrupted\n")
    assert not running()
    assert not list(scratch.iterdir())


def run(arguments, room=resource.RLIM_INFINITY):
    """A limit on the size of files stands in for a full disk."""
    return subprocess.run(
        [sys.executable, "-B", "-c", COMMAND, *arguments],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )


@pytest.mark.parametrize("arguments", [PYTHON, WHEEL, BASELINE])
def test_a_full_temporary_folder_is_named(scratch, arguments):
    done = run(arguments, room=100)
    assert (done.returncode, done.stdout) == (2, "")
    assert f"the temporary folder {scratch} cannot be written: File too large" in done.stderr
    assert not list(scratch.iterdir())


@pytest.mark.parametrize("arguments", [PYTHON, WHEEL, BASELINE, SCRIPT])
def test_an_unusable_temporary_folder_is_named_and_no_other_is_taken(scratch, arguments):
    scratch.rmdir()
    done = run(arguments)
    assert done.returncode == 2
    assert f"the temporary folder {scratch} cannot be written: No such file" in done.stderr


def test_a_command_that_needs_no_temporary_folder_runs_without_one(scratch):
    scratch.rmdir()
    assert run(["check", "docs", "--no-package"]).returncode == 0
