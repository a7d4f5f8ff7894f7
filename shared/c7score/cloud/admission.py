"""Jobs wait in a queue that has no dead-letter limit, and are started as slots come free."""

from collections.abc import Sequence

from c7score.cloud import telemetry
from c7score.cloud.jobs import JobError, Status
from c7score.cloud.logs import logger
from c7score.cloud.messages import WAKE_UP, JobQueued, queued
from c7score.cloud.queues import Received
from c7score.cloud.service import Service
from c7score.cloud.slots import Occupancy
from c7score.errors import ServiceError, TransientError

# Keeps one call well inside the dispatcher's timeout. A wake-up carries on from there.
ROUNDS = 10


def offer(service: Service, job_id: str) -> None:
    """Start a queued job if there is room and nobody is ahead of it. Otherwise it waits."""
    seen = service.slots.look()
    may_start = job_id in seen.running or (seen.free and _first_in_line(service, seen, job_id))
    if may_start and service.slots.take(job_id, seen):
        start(service, job_id)
        return
    enqueue(service, [job_id])
    # A slot that came free just before the message was sent has had its wake-up already.
    admit(service)


def enqueue(service: Service, job_ids: Sequence[str]) -> None:
    service.queue(service.resources.waiting_queue).send(queued(job_ids))


def admit(service: Service, *, thorough: bool = False) -> None:
    """Fill the free slots from the waiting queue.

    Reading an empty queue takes a second, so the table is asked first whether any job waits. Its
    index can lag, and it knows nothing of leftover duplicates: a `thorough` call does not ask.
    """
    waiting = service.queue(service.resources.waiting_queue)
    for _ in range(ROUNDS):
        seen = service.slots.look()
        if not seen.free or not (thorough or _next_waiting(service, seen)):
            return
        messages = waiting.receive(len(seen.free))
        if not messages:
            return
        for message in messages:
            if _settle(service, message):
                waiting.delete(message)
            else:
                waiting.put_back(message)
    wake(service)


def start(service: Service, job_id: str) -> None:
    """Run a job that holds a slot. Safe to repeat."""
    try:
        service.executions.start(job_id)
    except TransientError:
        raise
    except ServiceError as error:
        logger().exception("job not started", job_id=job_id)
        if service.jobs.fail(job_id, JobError(type="NeverStarted", message=str(error))):
            telemetry.count("JobsFailed")
    else:
        logger().info("job started", job_id=job_id)


def wake(service: Service) -> None:
    """Have the dispatcher look for free slots. If this is lost, the next sweep does it."""
    try:
        service.queue(service.resources.queue).send([WAKE_UP])
    except ServiceError:
        logger().warning("the dispatcher was not woken", exc_info=True)


def _settle(service: Service, message: Received) -> bool:
    """Say whether the message is done with, or lost the race for a slot."""
    try:
        job = service.jobs.get(JobQueued.model_validate_json(message.body).job_id)
    except ValueError:
        logger().warning("dropped a waiting message that names no job")
        return True
    if job is None or job.status is not Status.QUEUED:
        return True
    if not service.slots.take(job.job_id, service.slots.look()):
        return False
    start(service, job.job_id)
    return True


def _first_in_line(service: Service, seen: Occupancy, job_id: str) -> bool:
    return _next_waiting(service, seen) in (None, job_id)


def _next_waiting(service: Service, seen: Occupancy) -> str | None:
    queued = service.jobs.oldest_first(Status.QUEUED, page=len(seen.running) + 1)
    waiting = (job for job in queued if job.has_execution and job.job_id not in seen.running)
    return next((job.job_id for job in waiting), None)
