"""`c7score history` and `replay`."""

import logging
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated

import typer

from c7score.cli import flags, formats, stack
from c7score.errors import InputError

if TYPE_CHECKING:
    from c7score.client.stack import Json

_log = logging.getLogger("c7score")


def history(
    library: Annotated[
        str | None,
        typer.Argument(metavar="[LIBRARY]", help="Without it, every library's latest score."),
    ] = None,
    failed: Annotated[bool, typer.Option("--failed", help="List failed jobs instead.")] = False,
    limit: Annotated[int, typer.Option(metavar="N", min=1, help="The most rows to list.")] = 50,
    format_: formats.Service = "text",
    name: stack.Name = stack.DEFAULT_NAME,
    endpoint_url: stack.Endpoint = None,
) -> None:
    """List a library's scores in the service, newest first."""
    from c7score.cloud.models.caveats import Caveats

    if failed and library:
        raise InputError("--failed lists every library's failed jobs. Leave the library out.")
    with stack.connected(name, endpoint_url) as client:
        if failed:
            items = list(client.items("/jobs", limit, status="failed"))
        elif library:
            items = list(client.items("/history", limit, library=library))
        else:
            items = list(client.items("/libraries", limit))
    failures = (f"{job['jobId']}  {job['library']}  {job['error']['message']}" for job in items)
    lines = failures if failed else _score_lines(items, named=library is None)
    formats.write_report("service", format_, items, lines=lines)
    if format_ == "text" and not items:
        _log.info("There are no %s.", "failed jobs" if failed else "scores")
    elif format_ == "text" and library and len({item["fingerprint"] for item in items}) > 1:
        _log.info("Only scores with the same method are comparable.")
    if format_ == "text" and any(Caveats.model_validate(item).lacks_verdicts for item in items):
        stack.explain_verdicts()


def _score_lines(entries: list["Json"], *, named: bool) -> Iterator[str]:
    from c7score.cloud.models.caveats import Caveats

    head = f"{'scored (UTC)':<16}  {'score':>7}  {'judge':<8}  {'method':<6}  "
    if entries:
        yield head + ("library" if named else "job")
    for entry in entries:
        when = entry["scoredAt"][:16].replace("T", " ")
        method = entry["fingerprint"][:6]
        which = entry["library" if named else "jobId"]
        if which != which.rstrip():
            which = f'"{which}"'  # A trailing space could not be seen otherwise.
        if notes := Caveats.model_validate(entry).notes:
            which += f"  ({', '.join(notes)})"
        yield f"{when}  {stack.headline(entry):>7}  {entry['judge']:<8}  {method}  {which}"


def replay(
    job_id: Annotated[str | None, typer.Argument(metavar="[JOB]", help="A job's id.")] = None,
    library: Annotated[str | None, typer.Option(metavar="ID", help="A library's jobs.")] = None,
    since: Annotated[
        str | None, typer.Option(metavar="TIME", help="Jobs from this ISO date or time (UTC) on.")
    ] = None,
    until: Annotated[str | None, typer.Option(metavar="TIME", help="Jobs up to this time.")] = None,
    failed: Annotated[bool, typer.Option("--failed", help="The failed jobs.")] = False,
    dead_letters: Annotated[bool, typer.Option("--dead-letters", help="The dead letters.")] = False,
    judge: Annotated[str | None, typer.Option(metavar="NAME", help="Must be deployed.")] = None,
    model: flags.Model = None,
    weights: flags.Weights = None,
    wait: stack.Wait = False,
    patience: stack.Patience = stack.DEFAULT_PATIENCE,
    format_: formats.Service = "text",
    name: stack.Name = stack.DEFAULT_NAME,
    endpoint_url: stack.Endpoint = None,
) -> None:
    """Run stored jobs again, on the same inputs."""
    if sum(map(bool, (job_id, library, since or until, failed, dead_letters))) != 1:
        raise InputError("give one of JOB, --library, --since/--until, --failed or --dead-letters.")
    options = flags.to_options(weights, judge=judge, model=model)
    request = {
        "jobId": job_id,
        "library": library,
        "since": since and _parse_time(since),
        "until": until and _parse_time(until),
        "failed": failed,
        "deadLetters": dead_letters,
        "options": options.model_dump(mode="json", exclude_unset=True),
    }
    with stack.connected(name, endpoint_url) as client:
        job_ids = client.post("/replays", {key: v for key, v in request.items() if v})["jobIds"]
        if not job_ids:
            _log.info("There was nothing to replay.")
        if wait:
            stack.report_jobs(stack.await_jobs(client, job_ids, patience), format_)
        else:
            formats.write_report("service", format_, {"jobIds": job_ids}, lines=job_ids)


def _parse_time(text: str) -> str:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise InputError(f"{text!r} is not a time. Write 2026-12-01 or 2026-12-01T09:30.") from None
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).isoformat()
