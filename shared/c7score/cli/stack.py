"""What the commands that talk to a stack share: finding it, and reporting on its jobs."""

import json
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from c7score.cli.formats import Format
from c7score.errors import InputError, ServiceError

if TYPE_CHECKING:
    from c7score.client.stack import Json, StackClient

DEFAULT_NAME = "c7score"
DEFAULT_PATIENCE = 3600

Name = Annotated[
    str, typer.Option("--stack", metavar="NAME", envvar="C7SCORE_STACK", help="The stack's name.")
]
Endpoint = Annotated[
    str | None,
    typer.Option(metavar="URL", help="A local stack's endpoint.", show_default="AWS_ENDPOINT_URL"),
]
Wait = Annotated[bool, typer.Option("--wait", help="Wait for the result, and show it.")]
Patience = Annotated[
    float, typer.Option("--timeout", metavar="SECONDS", min=0, help="How long --wait waits.")
]

_USERS_FAULT = ("InputError", "LimitError")


@contextmanager
def connected(name: str, endpoint_url: str | None) -> Iterator["StackClient"]:
    from c7score.settings import Settings

    try:
        from c7score.client.stack import StackClient
    except ModuleNotFoundError as error:
        raise InputError(
            f"this command needs {error.name}. Install the aws extra: pip install '.[aws]'"
        ) from None
    with closing(StackClient(name, Settings.load(), endpoint_url)) as client:
        yield client


def print_json(value: object) -> None:
    from c7score.cli.display import deliver

    deliver(json.dumps(value, indent=2, ensure_ascii=False) + "\n", None)


def print_lines(lines: Sequence[str]) -> None:
    from c7score.cli.display import deliver
    from c7score.text.escaping import escape_controls

    deliver("".join(escape_controls(line).replace("\n", " ").rstrip() + "\n" for line in lines), None)


def await_jobs(client: "StackClient", job_ids: Sequence[str], patience: float) -> list["Json"]:
    from c7score.cli.display import progress_display

    with progress_display() as progress:
        jobs = []
        for job in client.wait(job_ids, patience, progress):
            # A large replay is one job, which ends once it has queued the others.
            queued = job["kind"] == "replay" and job["status"] == "succeeded"
            jobs += (
                client.wait(client.whole_result(job)["jobIds"], patience, progress)
                if queued
                else [job]
            )
        return jobs


def report_jobs(jobs: Sequence["Json"], format_: Format) -> None:
    """One line a job, and then an error if any failed."""
    if format_ is Format.JSON:
        print_json(jobs)
    else:
        print_lines([f"{job['jobId']}  {job['library']}  {_outcome(job)}" for job in jobs])
    raise_failures(jobs)


def raise_failures(jobs: Sequence["Json"]) -> None:
    failed = [job for job in jobs if job["status"] == "failed"]
    if failed:
        kind = (
            InputError
            if all(job["error"]["type"] in _USERS_FAULT for job in failed)
            else ServiceError
        )
        others = f" So did {len(failed) - 1} more." if failed[1:] else ""
        raise kind(f"job {failed[0]['jobId']} failed: {failed[0]['error']['message']}{others}")


def headline(scored: "Json") -> str:
    """A partial result has no headline number."""
    from c7score.reports.summary import figure

    return "partial" if scored["partial"] else figure(scored["averageScore"])


def _outcome(job: "Json") -> str:
    if job["status"] == "failed":
        return f"failed: {job['error']['message']}"
    result = job.get("result") or {}
    return f"succeeded: {headline(result)}" if "averageScore" in result else "succeeded"
