"""From a message on the queue to a job that runs or waits. Every write here is safe to repeat."""

from datetime import UTC, datetime

from c7score.cloud.intake import sent_snippets
from c7score.cloud.intake.admission import admit, offer
from c7score.cloud.intake.pairing import delay_for, pair
from c7score.cloud.logs import logger
from c7score.cloud.models.events import JobEvent
from c7score.cloud.models.messages import JobQueued, Uploaded, read_message
from c7score.cloud.service import Service
from c7score.cloud.storage.jobs import Status
from c7score.cloud.storage.uploads import NEW_BUCKET_PERIOD, UnlistedError, UploadNotVisibleError
from c7score.errors import InputError

LOOK_AGAIN_SECONDS = 30


def dispatch(service: Service, body: str) -> list[str]:
    """Return the ids of the jobs that a message stands for."""
    messages = read_message(body)
    job_ids = []
    for message in messages:
        if isinstance(message, JobQueued):
            job_ids.append(message.job_id)
        elif event := _event_for(service, message):
            job_ids.append(accept(service, event).job_id)
    for job_id in job_ids:
        launch(service, job_id)
    if not messages:
        admit(service)
    return job_ids


def accept(service: Service, event: JobEvent) -> JobEvent:
    """Record a request. The event goes first, so that every job in the table can be replayed."""
    stored = service.archive.record(event)
    sent_snippets.remember(service, stored)
    service.jobs.create(stored)
    return stored


def launch(service: Service, job_id: str) -> None:
    job = service.jobs.get(job_id)
    if job is None:
        raise InputError(f"job {job_id} is not in the table. Record a job before queueing it.")
    # Step Functions forgets a name after 90 days. The table does not.
    if job.status is Status.QUEUED and job.has_execution:
        offer(service, job_id)


def _event_for(service: Service, upload: Uploaded) -> JobEvent | None:
    try:
        event = pair(service, upload)
    except UploadNotVisibleError as error:
        _look_again(service, upload, error)
        return None
    if event is None:
        logger().info("no job: a stray key, or no snippets to score", key=upload.key)
        return None
    window = service.resources.upload_delay_seconds
    if not upload.deferred and (delay := delay_for(event, window)):
        again = upload.model_copy(update={"deferred": True})
        service.queue(service.resources.queue).send([again.model_dump_json()], delay)
        return None
    return service.uploads.keep(upload, event)


def _look_again(service: Service, upload: Uploaded, error: UploadNotVisibleError) -> None:
    """By a new message, because the queue's own five tries end before a new bucket's 404s do."""
    now = datetime.now(UTC)
    since = upload.missing_since or now
    if now - since < NEW_BUCKET_PERIOD:
        logger().info("the upload is not visible yet", key=upload.key)
        again = upload.model_copy(update={"missing_since": since})
        service.queue(service.resources.queue).send([again.model_dump_json()], LOOK_AGAIN_SECONDS)
    elif isinstance(error, UnlistedError):
        logger().info("no job: the upload was deleted", key=upload.key)
    else:
        raise error
