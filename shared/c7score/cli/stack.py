"""What the commands that talk to a stack share: finding it, and reporting on its jobs."""

import json
import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from c7score.cli import formats
from c7score.errors import InputError, ServiceError
from c7score.text.escaping import escape_controls

if TYPE_CHECKING:
    from c7score.client.stack import Json, StackClient
    from c7score.cloud.models.caveats import Caveats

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


def render_json(reply: object) -> str:
    return json.dumps(reply, indent=2, ensure_ascii=False) + "\n"


def render_lines(reply: object, lines: Iterable[str]) -> str:
    return "".join(escape_controls(line).replace("\n", " ").rstrip() + "\n" for line in lines)


def await_jobs(client: "StackClient", job_ids: Sequence[str], patience: float) -> list["Json"]:
    from c7score.cli.display import progress_display

    with progress_display() as progress:
        jobs: list[Json] = []
        for job in client.wait(job_ids, patience, progress):
            # A large replay is one job, which ends once it has queued the others.
            if job["kind"] == "replay" and job["status"] == "succeeded":
                jobs += client.wait(client.whole_result(job)["jobIds"], patience, progress)
            else:
                jobs.append(job)
        return jobs


def report_jobs(jobs: Sequence["Json"], format_: str) -> None:
    """Print a line for each job, then raise if any failed."""
    lines = (f"{job['jobId']}  {job['library']}  {_outcome(job)}" for job in jobs)
    formats.write_report("service", format_, jobs, lines=lines)
    if format_ == "text" and any(_caveats(job).lacks_verdicts for job in jobs):
        explain_verdicts()
    raise_failures(jobs)


def explain_verdicts() -> None:
    from c7score.metrics.estimate import pin_command

    logging.getLogger("c7score").info(
        "An unjudged or estimated question has no verdict. For one, run `%s`, and send the key "
        "with `c7score submit --answers`.",
        pin_command("SOURCE"),
    )


def raise_failures(jobs: Sequence["Json"]) -> None:
    if failed := [job for job in jobs if job["status"] == "failed"]:
        is_bad_input = all(job["error"]["type"] in ("InputError", "LimitError") for job in failed)
        kind = InputError if is_bad_input else ServiceError
        others = f" So did {len(failed) - 1} more." if failed[1:] else ""
        raise kind(f"job {failed[0]['jobId']} failed: {failed[0]['error']['message']}{others}")


def headline(scored: "Json") -> str:
    """A partial result has no headline number."""
    from c7score.reports.summary import figure

    return "partial" if scored["partial"] else figure(scored["averageScore"])


def _caveats(job: "Json") -> "Caveats":
    from c7score.cloud.models.caveats import Caveats
    from c7score.results import Result

    result = job.get("result") or {}
    return Caveats.of(Result.model_validate(result)) if "averageScore" in result else Caveats()


def _outcome(job: "Json") -> str:
    if job["status"] == "failed":
        return f"failed: {job['error']['message']}"
    result = job.get("result") or {}
    if "averageScore" not in result:
        return "succeeded"
    notes = ", ".join(_caveats(job).notes)
    return f"succeeded: {headline(result)}" + (notes and f" ({notes})")
