"""Pair an upload with its library's other input, to make a job."""

from datetime import UTC, datetime

from c7score.cloud.intake import sent_snippets
from c7score.cloud.models.events import Inline, JobEvent, ObjectVersion, job_order
from c7score.cloud.models.keys import Folder, UploadKey
from c7score.cloud.models.messages import Uploaded
from c7score.cloud.service import Service
from c7score.model import digest


def pair(service: Service, upload: Uploaded) -> JobEvent | None:
    """None for an unknown key or questions without snippets. `UnlistedError` if it is missing."""
    key = UploadKey.parse(upload.key)
    if key is None or upload.bucket != service.uploads.bucket:
        return None
    library, file = key.library, service.uploads.version(upload.key, upload.version_id)
    if key.folder is Folder.QUESTIONS:
        snippets = service.uploads.current(UploadKey(Folder.SNIPPETS, library))
        if event := rescore_sent(service, library, snippets, file):
            return event
        return _for_files(service, library, snippets, file) if snippets else None
    questions = service.uploads.current(UploadKey(Folder.QUESTIONS, library))
    return _for_files(service, library, file, questions)


def rescore_sent(
    service: Service, library: str, uploaded: ObjectVersion | None, questions: ObjectVersion
) -> JobEvent | None:
    """The job for new questions, if the library's newest snippets came by the API."""
    sent = sent_snippets.newer_than(service, library, uploaded)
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


def snippets_order(service: Service, library: str, file: ObjectVersion) -> str:
    sent = sent_snippets.find(service, library)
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


def _for_files(
    service: Service, library: str, snippets: ObjectVersion, questions: ObjectVersion | None
) -> JobEvent:
    event = JobEvent.for_upload(library, snippets, questions)
    order = job_order(
        snippets_order(service, library, snippets),
        questions.order if questions else None,
        event.job_id,
    )
    return event.model_copy(update={"order": order})
