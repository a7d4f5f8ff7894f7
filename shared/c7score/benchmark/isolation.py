"""Answer a question in a process of its own, since the SDK passes on its whole environment."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import ValidationError

from c7score.benchmark.arms import Access, Job
from c7score.benchmark.records import MEASURES, Record
from c7score.errors import InputError
from c7score.masking import mask
from c7score.runtime.children import child
from c7score.runtime.scratch import check_room

# Needed to start a program, and to reach the network through a corporate proxy.
_INHERITED = (
    "PATH", "LD_LIBRARY_PATH", "LANG", "LC_ALL", "TZ",
    "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy",
    "SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS",
)  # fmt: skip
_FIXED = {
    # Otherwise only the Context7 arm would spend a turn on finding its tools.
    "ENABLE_TOOL_SEARCH": "false",
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "DISABLE_AUTOUPDATER": "1",
    "DISABLE_TELEMETRY": "1",
    "AWS_EC2_METADATA_DISABLED": "true",
    "PYTHONUTF8": "1",
}


def check_sdk() -> None:
    if os.name != "posix":
        raise InputError("the benchmark runs on Linux and macOS. On Windows, use WSL.")
    if find_spec("claude_agent_sdk") is None:
        raise InputError(
            "the benchmark needs claude-agent-sdk. Install the extra: pip install '.[benchmark]'"
        )


def find_program(path: Path | None) -> Path | None:
    """Absolute, because each run has a working folder of its own."""
    if path is None:
        return None
    if found := shutil.which(path.absolute()) or shutil.which(path):
        return Path(found).absolute()
    raise InputError(f"{path} is not a program. Check --cli-path and C7SCORE_CLAUDE_PATH.")


def answer(job: Job, access: Access, timeout: float) -> Record:
    """Whatever goes wrong in the run, the outcome is a record, unless the disk is full."""
    job = job.model_copy(update={"question": mask(job.question)})
    with TemporaryDirectory(prefix="c7score-", ignore_cleanup_errors=True) as name:
        scratch = Path(name)
        status = _run_worker(job, access, scratch, timeout)
        record = _last_record((scratch / "records").read_bytes())
        if record.error:
            check_room(scratch)
        stderr = (scratch / "errors").read_text("utf-8", "replace").strip()
    error = record.error
    if status is None:
        error = f"it timed out after {timeout:g} seconds. Raise --timeout."
    elif error and status and stderr:
        error += f" ({access.without_keys(stderr.splitlines()[-1])[:300]})"
    return record.model_copy(
        update={
            "generated_response": access.without_keys(record.generated_response),
            "failed": error is not None,
            "error": error and access.without_keys(error),
        }
    )


def _run_worker(job: Job, access: Access, scratch: Path, timeout: float) -> int | None:
    """The exit status, or None if time ran out."""
    folders = {"HOME": "home", "CLAUDE_CONFIG_DIR": "config", "TMPDIR": "tmp", "PWD": "work"}
    environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    for variable, folder in folders.items():
        (scratch / folder).mkdir()
        environment[variable] = str(scratch / folder)
    # A new HOME would hide packages that were installed with --user.
    environment["PYTHONPATH"] = os.pathsep.join(str(Path(each).absolute()) for each in sys.path)
    servers = scratch / "mcp.json"
    servers.touch(0o600)
    servers.write_text(json.dumps({"mcpServers": access.servers(job.arm)}))
    with (
        (scratch / "records").open("wb") as records,
        (scratch / "errors").open("wb") as errors,
        child(
            [sys.executable, "-m", "c7score.benchmark.worker", servers],
            stdin=subprocess.PIPE,
            stdout=records,
            stderr=errors,
            bufsize=0,
            cwd=environment["PWD"],
            env=environment | _FIXED | access.variables(job.arm),
        ) as worker,
    ):
        try:
            assert worker.stdin
            with suppress(BrokenPipeError):
                worker.stdin.write(job.model_dump_json().encode() + b"\n")
            return worker.wait(timeout)
        except subprocess.TimeoutExpired:
            return None


def _last_record(output: bytes) -> Record:
    for line in reversed(output.split(b"\n")):
        with suppress(ValidationError):
            return Record.model_validate_json(line)
    failure = {"failed": True, "error": "Claude Code gave no reply.", "costUnknown": True}
    return Record.model_validate(dict.fromkeys(MEASURES, 0) | failure)
