"""`c7score submit`."""

import logging
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from c7score.cli import flags, formats, gates, stack
from c7score.cli.failures import attempt_all
from c7score.errors import InputError, cannot_read

if TYPE_CHECKING:
    from c7score.client.manifest import Row
    from c7score.client.stack import Json, StackClient
    from c7score.options import Options
    from c7score.results import Result

_Questions = list[str] | None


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
    answers: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="An answer key, which replaces the library's."),
    ] = None,
    package: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="A wheel or npm tarball, which replaces the library's package."
        ),
    ] = None,
    no_package: Annotated[
        bool, typer.Option("--no-package", help="Let --wait pass with the examples unchecked.")
    ] = False,
    model: flags.Model = None,
    weights: flags.Weights = None,
    topics: flags.Topics = None,
    wait: stack.Wait = False,
    patience: stack.Patience = stack.DEFAULT_PATIENCE,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask before a manifest.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show the calls.")] = False,
    format_: formats.Service = "text",
    name: stack.Name = stack.DEFAULT_NAME,
    endpoint_url: stack.Endpoint = None,
) -> None:
    """Have the service score a library, or every library in a manifest."""
    from c7score.client.manifest import read_manifest

    _check_choice(source, manifest, package=package, answers=answers)
    flags.package_choice(str(package) if package else None, no_package)
    options = flags.to_options(weights, model=model, topic_count=topics)
    rows = read_manifest(manifest) if manifest else [_row(source or "", library)]
    # Everything is read first, so that a mistake in the last row does not leave half a batch sent.
    batch = [(row, _check_row(row, questions)) for row in rows]
    attachments = {"package": _read_package(package)} if package else {}
    keyed: list[str] = []
    if answers:
        data, keyed = _read_key(answers)
        attachments["answers"] = data, "toml"
    with stack.connected(name, endpoint_url) as client:
        if manifest or dry_run:
            _show_calls(batch, keyed, client.judge, options)
        if dry_run:
            return
        if manifest and not yes and sys.stdin.isatty():
            typer.confirm("Submit them?", abort=True, err=True)
        for kind, file in attachments.items():
            client.upload(rows[0].library, *file, kind=kind)
        job_ids = []
        for row, row_questions in batch:
            job_ids.append(_send(client, row, row_questions, options))
            # At once, so that an error further on does not lose the ids of the jobs already sent.
            if wait or format_ != "text":
                logging.getLogger("c7score").info("Job %s: %s", job_ids[-1], row.library)
            else:
                line = f"{job_ids[-1]}  {row.library}" if manifest else job_ids[-1]
                formats.write_report("service", format_, None, lines=[line])
        if not wait:
            reply = {"jobIds": job_ids} if manifest else {"jobId": job_ids[0]}
            formats.write_report("service", format_, reply, lines=[])
        elif manifest:
            _report_all(client, stack.await_jobs(client, job_ids, patience), format_, no_package)
        else:
            (job,) = stack.await_jobs(client, job_ids, patience)
            stack.raise_failures([job])
            result = _result(client.whole_result(job), no_package)
            _report_one(result, format_, source or "", questions=questions, answers=answers)


def _result(stored: "Json", no_package: bool) -> "Result":
    from c7score.results import Result

    result = Result.model_validate(stored)
    return result.model_copy(update={"obstacles": []}) if no_package else result


def _report_one(result: "Result", format_: str, source: str, **files: Path | None) -> None:
    from c7score.baselines.gates import check_gates
    from c7score.reports.next_steps import with_next_steps

    if (result.estimate or result.unjudged) and format_ == "text":
        # The service knows the library's id, but `pin` needs the files on this machine.
        here = with_next_steps(result.model_copy(update={"library": source}), [source], files)
        result = here.model_copy(update={"library": result.library})
    gate = check_gates(result) if result.method.answers else None
    status = attempt_all(
        [lambda: formats.write_report("score", format_, result, gate=gate, hint=False)]
    )
    gates.exit_with_gate(gate, result, status)


def _report_all(client: "StackClient", jobs: list["Json"], format_: str, no_package: bool) -> None:
    stack.report_jobs(jobs, format_)
    results = [_result(job["result"] or client.whole_result(job), no_package) for job in jobs]
    gates.exit_with_answers(results, 0)


def _check_choice(source: str | None, manifest: Path | None, **attachments: Path | None) -> None:
    if (source is None) == (manifest is None):
        raise InputError("give either a SOURCE or --manifest FILE.")
    for flag, file in attachments.items():
        if manifest and file:
            raise InputError(f"--{flag} is for one library. Give a SOURCE, and no --manifest.")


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


def _check_row(row: "Row", questions: Path | None) -> _Questions:
    """Check the row's snippets and id, and return its questions."""
    from c7score.sources.files import read_file
    from c7score.sources.ids import check_id

    if row.snippets:
        read_file(row.snippets)
    # An uploaded library's name may hold spaces, which a Context7 id may not.
    check_id(row.library.replace(" ", "-"))
    return flags.read_questions(row.questions or questions)


def _read_package(path: Path) -> tuple[bytes, str]:
    """Its bytes and its extension. A bad one, once sent, would fail each of the library's jobs."""
    from c7score.cloud.models.keys import ATTACHMENTS, Folder
    from c7score.languages.archives import open_archive
    from c7score.limits import check_package_size
    from c7score.sources.loading import shown

    allowed = ATTACHMENTS[Folder.PACKAGE]
    extension = next((each for each in allowed if path.name.lower().endswith(f".{each}")), None)
    if extension is None:
        raise InputError(
            f"{shown(path)} is not a .whl, .tgz or .tar.gz file, which the service needs. "
            "Make one with `pip wheel --no-deps .` or `npm pack`."
        )
    try:
        check_package_size(path.stat().st_size, shown(path))
        data = path.read_bytes()
    except OSError as error:
        raise cannot_read(shown(path), error) from None
    with open_archive(data, shown(path)):
        return data, extension


def _read_key(path: Path) -> tuple[bytes, list[str]]:
    """Its bytes and its questions. Like a package, it is checked before it replaces a good one."""
    from c7score.answers.key import read_answer_key
    from c7score.sources.loading import load, shown

    data = load(path)
    return data, list(read_answer_key(data, shown(path)).by_question)


def _show_calls(
    batch: list[tuple["Row", _Questions]], keyed: list[str], judge: str, options: "Options"
) -> None:
    from c7score.client.manifest import most_calls
    from c7score.reports.summary import counted

    if keyed:
        batch = [(row, list(dict.fromkeys([*keyed, *(given or ())]))) for row, given in batch]
    calls = [most_calls(row, questions, judge, options) for row, questions in batch]
    any_unknown = any(questions is None for _, questions in batch)
    logging.getLogger("c7score").info(
        "%s will cost at most %s and %s (judge: %s), before retries. Cached verdicts are free.%s",
        counted(len(batch), "library", "libraries"),
        counted(sum(each.context7 for each in calls), "Context7 call"),
        counted(sum(each.model for each in calls), "model call"),
        judge,
        " A question file in the upload bucket is not counted." if any_unknown else "",
    )


def _send(client: "StackClient", row: "Row", questions: _Questions, options: "Options") -> str:
    from c7score.sources.folders import pack
    from c7score.sources.loading import load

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
