"""Pair an upload with its library's other inputs, which may have come by the API, to make a job."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Self

from c7score.cloud.intake.sent import last_with_questions, sent_after, snippets_order
from c7score.cloud.models.events import Inline, JobEvent, ObjectVersion
from c7score.cloud.models.keys import ATTACHMENTS, Folder, UploadKey
from c7score.cloud.models.messages import Uploaded
from c7score.cloud.service import Service
from c7score.model import digest


@dataclass(frozen=True)
class LibraryFiles:
    """One version of each file that a library has in the upload bucket."""

    library: str
    files: dict[Folder, ObjectVersion]

    @classmethod
    def current(cls, service: Service, library: str, known: Mapping[Folder, ObjectVersion]) -> Self:
        files = {each: known.get(each) or service.uploads.current(each, library) for each in Folder}
        return cls(library, {folder: file for folder, file in files.items() if file})

    @property
    def attachments(self) -> dict[Folder, ObjectVersion]:
        return {folder: file for folder, file in self.files.items() if folder in ATTACHMENTS}

    def versions(self, *folders: Folder) -> list[tuple[str, str]]:
        """The key and version id of each of those files, and of every attachment."""
        files = map(self.files.get, (*folders, *ATTACHMENTS))
        return [(file.key, file.version_id) for file in files if file]

    def job(
        self,
        job_id: str,
        snippets: ObjectVersion | Inline | None,
        questions: ObjectVersion | list[str] | None,
        orders: tuple[str, str],
    ) -> JobEvent:
        return JobEvent(
            job_id=job_id,
            origin="upload",
            requested_at=datetime.now(UTC),
            library=self.library,
            snippets=snippets,
            questions=questions,
            attachments=self.attachments,
            order=job_order(*orders, self.attachments, job_id),
        )


def pair(service: Service, upload: Uploaded) -> JobEvent | None:
    """None for an unknown key, or with nothing new to score. `UnlistedError` if it is missing."""
    key = UploadKey.parse(upload.key)
    if key is None or upload.bucket != service.uploads.bucket:
        return None
    file = service.uploads.version(upload.key, upload.version_id)
    files = LibraryFiles.current(service, key.library, {key.folder: file})
    if key.folder is Folder.SNIPPETS:
        return _for_uploaded_snippets(service, files)
    return rescore(service, files, key.folder)


def rescore(service: Service, files: LibraryFiles, changed: Folder) -> JobEvent | None:
    """The job that scores the library's newest snippets with its new file in `changed`."""
    sent = sent_after(service, files.library, files.files.get(Folder.SNIPPETS))
    if sent and sent.precedes(changed, files.files[changed]):
        questions = files.files.get(Folder.QUESTIONS)
        versions = (part for version in files.versions(Folder.QUESTIONS) for part in version)
        orders = sent.order, sent.order_of(Folder.QUESTIONS, questions) if questions else ""
        job_id = digest(files.library, sent.order, *versions)
        event: JobEvent | None = files.job(job_id, sent.snippets, questions, orders)
    elif sent and changed in ATTACHMENTS:
        return None  # The request that brought the snippets has this file, or a newer one.
    else:
        event = _for_uploaded_snippets(service, files)
    if event is None or changed not in ATTACHMENTS:
        return event
    return _with_newest_questions(service, files, event)


def job_order(
    snippets: str, questions: str, attachments: Mapping[Folder, ObjectVersion], job_id: str
) -> str:
    """A job with an input sorts after one without: "#" is before any digit, "~" after any id."""
    attached = [
        f"~{attachments[each].order}" if each in attachments else "~" for each in ATTACHMENTS
    ]
    # So that an order stays the same when a release adds a kind of attachment.
    while attached[-1:] == ["~"]:
        attached.pop()
    return "#".join([snippets, questions, *attached, job_id])


def delay_for(event: JobEvent, window: int) -> int:
    """Seconds that an upload should wait, in case another of the library's files is on its way."""
    files = (event.snippets, event.questions, *event.attachments.values())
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


def _for_uploaded_snippets(service: Service, files: LibraryFiles) -> JobEvent | None:
    snippets, questions = files.files.get(Folder.SNIPPETS), files.files.get(Folder.QUESTIONS)
    if snippets is None:
        return None
    job_id = digest(files.versions(Folder.SNIPPETS, Folder.QUESTIONS))
    orders = snippets_order(service, files.library, snippets), questions.order if questions else ""
    return files.job(job_id, snippets, questions, orders)


def _with_newest_questions(
    service: Service, files: LibraryFiles, event: JobEvent
) -> JobEvent | None:
    """A request's questions are kept if they are newer, or the job could never be the latest."""
    asked = last_with_questions(service, files.library)
    if asked is None or asked.snippets_order != event.snippets_order:
        return event
    if asked.questions_order < event.questions_order:
        return event
    if asked.attachments == event.attachments:
        return None
    orders = asked.snippets_order, asked.questions_order
    job_id = digest(files.library, orders, files.versions())
    return files.job(job_id, event.snippets, asked.questions, orders)
