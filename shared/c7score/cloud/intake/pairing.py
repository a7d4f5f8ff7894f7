"""Pair an upload with its library's other input, to make a job.

That input may be "sent" snippets: the newest that came by the API, inline or as a staged upload.
"""

from datetime import UTC, datetime

from boto3.dynamodb.conditions import Attr

from c7score.cloud.models.events import Inline, JobEvent, ObjectVersion
from c7score.cloud.models.items import SentSnippets
from c7score.cloud.models.keys import STAGED, Folder, UploadKey
from c7score.cloud.models.messages import Uploaded
from c7score.cloud.service import Service
from c7score.cloud.storage.listing import history_of
from c7score.cloud.storage.table import ABSENT, ItemKey
from c7score.model import digest


def pair(service: Service, upload: Uploaded) -> JobEvent | None:
    """None for an unknown key or questions without snippets. `UnlistedError` if it is missing."""
    key = UploadKey.parse(upload.key)
    if key is None or upload.bucket != service.uploads.bucket:
        return None
    library, file = key.library, service.uploads.version(upload.key, upload.version_id)
    if key.folder is Folder.SNIPPETS:
        questions = service.uploads.current(Folder.QUESTIONS, library)
        return _for_files(service, library, file, questions)
    snippets = service.uploads.current(Folder.SNIPPETS, library)
    if event := rescore_sent(service, library, snippets, file):
        return event
    return _for_files(service, library, snippets, file) if snippets else None


def rescore_sent(
    service: Service, library: str, uploaded: ObjectVersion | None, questions: ObjectVersion
) -> JobEvent | None:
    """The job for new questions, if the library's newest snippets came by the API."""
    sent = sent_after(service, library, uploaded)
    if sent is None or not sent.precedes(Folder.QUESTIONS, questions):
        return None
    job_id = digest(library, sent.order, questions.key, questions.version_id)
    return JobEvent(
        job_id=job_id,
        origin="upload",
        requested_at=datetime.now(UTC),
        library=library,
        snippets=sent.snippets,
        questions=questions,
        order=job_order(sent.order, sent.order_of(Folder.QUESTIONS, questions), job_id),
    )


def job_order(snippets: str, questions: str | None, job_id: str) -> str:
    # "#" sorts before any digit, so a job without questions comes before one with them.
    return f"{snippets}#{questions or ''}#{job_id}"


def snippets_order(service: Service, library: str, file: ObjectVersion) -> str:
    sent = service.table.get(_sent_key(library), SentSnippets)
    return sent.order_of(Folder.SNIPPETS, file) if sent else file.order


def delay_for(event: JobEvent, window: int) -> int:
    """Seconds that an upload should wait, in case the library's other file is on its way."""
    files = (event.snippets, event.questions)
    times = [file.time for file in files if isinstance(file, ObjectVersion)]
    # S3 rounds its times down to the second.
    if (datetime.now(UTC) - max(times)).total_seconds() > window + 1:
        return 0
    if event.questions is None:
        return window
    inline = isinstance(event.snippets, Inline)
    came_together = not inline and (max(times) - min(times)).total_seconds() <= window
    # Most uploads replace one file and no second follows, so they wait half as long.
    return 0 if came_together else (window + 1) // 2


def record_sent(service: Service, event: JobEvent) -> None:
    """Save the event's snippets if they are the newest. Safe to repeat, in any order."""
    snippets = sent_with(event)
    if snippets is None:
        return
    files = {each: service.uploads.current(each, event.library) for each in Folder}
    if not isinstance(event.questions, list):
        # A question file that came after the job pinned its questions counts as newer.
        files[Folder.QUESTIONS] = event.questions
    sent = SentSnippets(
        snippets=snippets,
        order=event.snippets_order,
        seen={folder: SentSnippets.sort_key(file) for folder, file in files.items()},
    )
    service.table.put(_sent_key(event.library), sent, when=ABSENT | Attr("order").lt(sent.order))


def sent_after(service: Service, library: str, file: ObjectVersion | None) -> SentSnippets | None:
    """The snippets that came by the API, unless the uploaded `file` came after them."""
    sent = service.table.get(_sent_key(library), SentSnippets) or _from_history(service, library)
    return None if sent and file and sent.precedes(Folder.SNIPPETS, file) else sent


def sent_with(event: JobEvent) -> ObjectVersion | Inline | None:
    """The snippets sent with a request. None if it overrides options: it is never the latest."""
    file = event.snippets
    by_api = isinstance(file, Inline) or (file is not None and file.key.startswith(f"{STAGED}/"))
    return file if by_api and event.origin == "api" and not event.overridden else None


def _from_history(service: Service, library: str) -> SentSnippets | None:
    """A table from an earlier release has the scores of sent snippets, but no item for them."""
    entries, _ = history_of(library).page(service.table, None, 25)
    newest = next((entry for entry in entries if not entry.overridden), None)
    if newest is None:
        return None
    # A replay keeps its original's snippets and order.
    event = service.archive.event(newest.job_id).model_copy(update={"origin": "api"})
    snippets, order = sent_with(event), event.snippets_order
    if snippets is None:
        return None
    return SentSnippets(snippets=snippets, order=order, seen=dict.fromkeys(Folder, order))


def _sent_key(library: str) -> ItemKey:
    return ItemKey(f"SENT#{library}", "SNIPPETS")


def _for_files(
    service: Service, library: str, snippets: ObjectVersion, questions: ObjectVersion | None
) -> JobEvent:
    job_id = digest([(file.key, file.version_id) for file in (snippets, questions) if file])
    first = snippets_order(service, library, snippets)
    return JobEvent(
        job_id=job_id,
        origin="upload",
        requested_at=datetime.now(UTC),
        library=library,
        snippets=snippets,
        questions=questions,
        order=job_order(first, questions.order if questions else None, job_id),
    )
