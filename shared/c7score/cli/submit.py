"""`c7score submit`."""

import logging
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from c7score.cli import flags, stack
from c7score.cli.formats import Format, FormatFlag
from c7score.errors import InputError

if TYPE_CHECKING:
    from c7score.client.manifest import Row
    from c7score.client.stack import Json, StackClient
    from c7score.options import Options


def submit(
    source: Annotated[
        str | None, typer.Argument(metavar="[SOURCE]", help="A file, a folder or a library id.")
    ] = None,
    library: Annotated[
        str | None, typer.Option(metavar="ID", help="The /owner/name to keep a file's score under.")
    ] = None,
    manifest: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Many libraries: library[,snippets[,questions]] a line."),
    ] = None,
    questions: flags.Questions = None,
    model: flags.Model = None,
    weights: flags.Weights = None,
    topics: flags.Topics = None,
    wait: stack.Wait = False,
    patience: stack.Patience = stack.DEFAULT_PATIENCE,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask before a manifest.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show the calls.")] = False,
    format_: FormatFlag = Format.TEXT,
    name: stack.Name = stack.DEFAULT_NAME,
    endpoint_url: stack.Endpoint = None,
) -> None:
    """Have the service score a library, or every library in a manifest."""
    from c7score.client.manifest import read_manifest

    if (source is None) == (manifest is None):
        raise InputError("give either a SOURCE or --manifest FILE.")
    options = flags.chosen(weights, model=model, topic_count=topics)
    rows = read_manifest(manifest) if manifest else [_row(source or "", library)]
    # Everything is read first, so that a slip in the last row does not leave half a batch sent.
    asked = [_check(row, questions) for row in rows]
    with stack.connected(name, endpoint_url) as client:
        if manifest or dry_run:
            _show_calls(rows, asked, client.judge, options)
        if dry_run:
            return
        if manifest and not yes and sys.stdin.isatty():
            typer.confirm("Submit them?", abort=True, err=True)
        job_ids = []
        for row, own in zip(rows, asked, strict=True):
            job_ids.append(_send(client, row, own, options))
            # At once, so that an error further on does not lose the ids of the jobs already sent.
            if wait or format_ is Format.JSON:
                logging.getLogger("c7score").info("Job %s: %s", job_ids[-1], row.library)
            else:
                stack.print_lines([f"{job_ids[-1]}  {row.library}" if manifest else job_ids[-1]])
        if wait:
            _report(client, stack.await_jobs(client, job_ids, patience), format_, bool(manifest))
        elif format_ is Format.JSON:
            stack.print_json({"jobIds": job_ids} if manifest else {"jobId": job_ids[0]})


def _row(source: str, library: str | None) -> "Row":
    from c7score.client.manifest import Row
    from c7score.sources.ids import locate

    place = locate(source)
    if isinstance(place, str):
        # An uploaded library's name may end in a space, and only the service knows.
        return Row(library=source if source.rstrip(" ") == place else place)
    if library is None and place.exists():
        raise InputError(f"say which library {source} documents: --library /owner/name.")
    return Row(library=library or "", snippets=place)


def _check(row: "Row", questions: Path | None) -> list[str] | None:
    """Return the row's questions."""
    from c7score.sources.files import read_file
    from c7score.sources.ids import check_id

    if row.snippets:
        read_file(row.snippets)
    # An uploaded library's name may hold spaces, which a Context7 id may not.
    check_id(row.library.replace(" ", "-"))
    return flags.questions_of(row.questions or questions)


def _show_calls(
    rows: list["Row"], asked: list[list[str] | None], judge: str, options: "Options"
) -> None:
    from c7score.client.manifest import most_calls
    from c7score.reports.summary import counted

    calls = [most_calls(row, own, judge, options) for row, own in zip(rows, asked, strict=True)]
    logging.getLogger("c7score").info(
        "%s will cost at most %s and %s (judge: %s), before retries. Cached verdicts are free.%s",
        counted(len(rows), "library", "libraries"),
        counted(sum(each.context7 for each in calls), "Context7 call"),
        counted(sum(each.model for each in calls), "model call"),
        judge,
        " A question file in the upload bucket is not counted." if None in asked else "",
    )


def _send(
    client: "StackClient", row: "Row", questions: list[str] | None, options: "Options"
) -> str:
    from c7score.sources.files import load
    from c7score.sources.folders import pack

    request: Json = {"library": row.library}
    if questions:
        request["questions"] = questions
    if chosen := options.model_dump(mode="json", exclude_unset=True):
        request["options"] = chosen
    if row.snippets is None:
        return client.submit(request)
    if row.snippets.is_dir():
        return client.submit(request, (pack(row.snippets), "zip"))
    extension = row.snippets.suffix[1:].lower()
    usable = extension.isascii() and extension.isalnum() and len(extension) <= 8
    return client.submit(request, (load(row.snippets), extension if usable else "txt"))


def _report(client: "StackClient", jobs: list["Json"], format_: Format, many: bool) -> None:
    from c7score.cli.display import as_json, deliver, drawn
    from c7score.reports.terminal import show
    from c7score.results import Result

    if many:
        stack.report_jobs(jobs, format_)
        return
    stack.raise_failures(jobs)
    result = Result.model_validate(client.whole_result(jobs[0]))
    if format_ is Format.JSON:
        deliver(as_json(result), None)
    else:
        deliver(drawn(lambda console: show(result, console, hint=False), None), None)
