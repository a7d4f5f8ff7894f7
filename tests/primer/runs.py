"""Run `c7score check` on a checkout, as its maintainer would."""

import json
import os
import resource
import subprocess
import sys
import time
from dataclasses import dataclass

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
    environment = {name: os.environ[name] for name in VARIABLES if name in os.environ}
    command = [checker]
    if checker.is_dir():
        # Without -P, a checkout of httpx or rich would be imported in place of our own.
        command = [sys.executable, "-P", "-m", "c7score"]
        environment["PYTHONPATH"] = str(checker / "shared")
    command += ["check", project.docs, "--format", "json", "--no-cache"]
    command += ["--package", project.package] if project.package else []
    wall, cpu = time.perf_counter(), _cpu_seconds()
    done = subprocess.run(command, cwd=root, env=environment, capture_output=True, text=True)
    if not done.stdout:
        raise NoReportError(done.stderr.strip())
    return Run(json.loads(done.stdout), time.perf_counter() - wall, _cpu_seconds() - cpu)


def _cpu_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
