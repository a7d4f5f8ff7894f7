"""From a message on the queue to a running job. Every write here is safe to repeat."""

from c7score.cloud.events import JobEvent
from c7score.cloud.jobs import Status
from c7score.cloud.logs import logger
from c7score.cloud.messages import JobQueued, read_message
from c7score.cloud.service import Service
from c7score.errors import InputError


def dispatch(service: Service, body: str) -> list[str]:
    """Return the ids of the jobs that a message stands for."""
    job_ids = []
    for message in read_message(body):
        if isinstance(message, JobQueued):
            job_ids.append(message.job_id)
        elif event := service.uploads.event_for(message):
            accept(service, event)
            job_ids.append(event.job_id)
        else:
            logger().info("no job: a stray key, or no snippets to score", key=message.key)
    for job_id in job_ids:
        launch(service, job_id)
    return job_ids


def accept(service: Service, event: JobEvent) -> JobEvent:
    """Record a request. The event goes first, so that every job in the table can be replayed."""
    stored = service.archive.record(event)
    service.jobs.create(stored)
    return stored


def launch(service: Service, job_id: str) -> None:
    job = service.jobs.get(job_id)
    if job is None:
        raise InputError(f"job {job_id} is not in the table. Record a job before queueing it.")
    # Step Functions forgets a name after 90 days. The table does not.
    if job.status is Status.QUEUED:
        service.executions.start(job_id)
        logger().info("job started", job_id=job_id, library=job.library)
