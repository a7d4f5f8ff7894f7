"""Run the jobs of messages in the dead-letter queue."""

from c7score.cloud.intake.dispatch import accept
from c7score.cloud.intake.pairing import pair
from c7score.cloud.intake.requests import send_to_job_queue
from c7score.cloud.models.events import JobEvent
from c7score.cloud.models.jobs import Status
from c7score.cloud.models.messages import JobQueued, Uploaded, read_message
from c7score.cloud.models.replays import Replay
from c7score.cloud.replay.jobs import replay_jobs
from c7score.cloud.service import Service
from c7score.cloud.storage.uploads import UnlistedError
from c7score.errors import InputError


def redrive(service: Service, replay: Replay, body: str) -> list[str]:
    """Return the jobs that now run for this message. `InputError` if it is unreadable."""
    job_ids = []
    for message in read_message(body):
        if isinstance(message, JobQueued):
            job_ids += _run(service, replay, message.job_id)
        elif event := _event_for(service, message):
            job_ids += _run(service, replay, accept(service, event).job_id)
    return job_ids


def _event_for(service: Service, upload: Uploaded) -> JobEvent | None:
    try:
        event = pair(service, upload)
    except UnlistedError:
        return None
    return event and service.uploads.first_pairing(upload, event)


def _run(service: Service, replay: Replay, job_id: str) -> list[str]:
    job = service.jobs.get(job_id)
    if job is None or not job.has_execution:
        raise InputError(f"job {job_id} is not a score or a comparison in the table.")
    # A job that never started keeps its id, whatever the options: it may be a library's latest.
    waiting = [job_id] if job.status is Status.QUEUED else []
    send_to_job_queue(service, waiting)
    needs_replay = job.status is Status.FAILED or replay.request.options is not None
    return waiting + replay_jobs(service, replay, [job_id] if needs_replay else [])
