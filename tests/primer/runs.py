"""Run `c7score check` on a checkout, as its maintainer would."""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

# The last three say where the TypeScript compiler is kept.
VARIABLES = (
    "PATH",
    "HOME",
    "TMPDIR",
    "XDG_CACHE_HOME",
    "C7SCORE_CACHE_DIR",
    "C7SCORE_TYPESCRIPT_DIR",
)
OLD_ERRORS = ("unknown-import", "unknown-attribute", "unknown-argument", "missing-argument")


class NoReportError(Exception):
    pass


@dataclass
class Run:
    result: dict
    wall: float
    cpu: float
    status: int = 0

    @property
    def findings(self):
        """The errors and warnings of the API rules. Older releases give no level."""
        findings = [
            {"level": "error" if each["rule"] in OLD_ERRORS else "note"} | each
            for each in self.result["findings"]
            if each["rule"] != "invalid-syntax"
        ]
        return [each for each in findings if each["level"] != "note"]


def run_check(checker, project, root):
    """`checker` is a source tree of c7score, or its command."""
    # Without -P, a checkout of httpx or rich would be imported in place of our own.
    command = [sys.executable, "-P", "-m", "c7score"] if checker.is_dir() else [checker]
    command += _arguments(project, project.docs)
    environment = _environment(checker)
    wall, cpu = time.perf_counter(), _cpu_seconds()
    done = subprocess.run(command, cwd=root, env=environment, capture_output=True, text=True)
    if not done.stdout:
        raise NoReportError(done.stderr.strip())
    return Run(json.loads(done.stdout), time.perf_counter() - wall, _cpu_seconds() - cpu)


@contextmanager
def forked_runs(checker, project, root):
    """Yield a function that runs `check` on sources. A run with no report has that as obstacle."""

    def run(sources, *options):
        start = time.perf_counter()
        print(json.dumps(_arguments(project, *sources, *options)), file=server.stdin, flush=True)
        if not (answer := server.stdout.readline()):
            raise NoReportError("the process that forks the runs has ended")
        status, cpu = answer.split()
        out, errors = (Path(folder, name).read_text("utf-8") for name in ("stdout", "stderr"))
        result = json.loads(out) if out else {"findings": [], "obstacles": [errors.strip()]}
        return Run(result, time.perf_counter() - start, float(cpu), int(status))

    command = [sys.executable, "-P", Path(__file__).with_name("fork_server.py")]
    how = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "env": _environment(checker)}
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen([*command, folder], cwd=root, text=True, **how) as server,
    ):
        yield run


def _arguments(project, *given):
    package = ["--package", project.package] if project.package else []
    return ["check", *given, "--format", "json", "--no-cache", *package]


def _environment(checker):
    environment = {name: os.environ[name] for name in VARIABLES if name in os.environ}
    return environment | ({"PYTHONPATH": str(checker / "shared")} if checker.is_dir() else {})


def _cpu_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
