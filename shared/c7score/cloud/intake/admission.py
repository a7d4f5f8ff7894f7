"""Jobs wait in a queue that has no dead-letter limit, and are started as slots become free."""

from collections.abc import Iterator

from c7score.cloud.logs import logger
from c7score.cloud.models.jobs import JobError, JobRecord, Status
from c7score.cloud.models.messages import WAKE_UP, JobQueued, queued
from c7score.cloud.service import Service
from c7score.cloud.storage.queues import Received
from c7score.cloud.storage.slots import Occupancy
from c7score.errors import InputError, ServiceError, TransientError

# Keeps one call well inside the dispatcher's timeout. A wake-up continues the work.
ROUNDS = 10
# How many paused jobs are skipped in the table while looking for one that may start.
LOOKAHEAD = 100
# The longest delay that SQS gives a message. It also bounds the effect of a deleted pause.
LONGEST_DELAY_SECONDS = 900


def start_or_wait(service: Service, job_id: str) -> None:
    """Start a queued job if there is room and no job is ahead of it. Otherwise it waits."""
    job = service.jobs.get(job_id)
    if job is None:
        raise InputError(f"job {job_id} is not in the table. Record a job before queueing it.")
    # Step Functions forgets a name after 90 days. The table does not.
    if job.status is not Status.QUEUED or not job.has_execution:
        return
    slots = service.slots.occupancy()
    may_start = job_id in slots.running or (
        slots.free
        and _next_waiting(service, slots) in (None, job_id)
        and not any(_ready_to_retry(service, slots))
    )
    if may_start and try_start(service, job, slots):
        return
    service.waiting_queue.send(queued([job_id]))
    if not slots.seconds_to_wait(job):
        # A slot may have become free just before the message was sent, with no wake-up to come.
        admit(service)


def admit(service: Service, *, always_poll: bool = False) -> None:
    """Fill the free slots: first with jobs whose wait is over, then from the waiting queue.

    Reading an empty queue takes a second, so the table is asked first whether any job waits. Its
    index can lag and does not show duplicate messages, so `always_poll` skips that check unless a
    service is paused.
    """
    for _ in range(ROUNDS):
        slots = service.slots.occupancy()
        if not slots.free:
            return
        # Retries go first, so that the same few jobs find out whether a limit has lifted.
        if job := next(_ready_to_retry(service, slots), None):
            try_start(service, job, slots)
            continue
        if not ((always_poll and not slots.paused) or _next_waiting(service, slots)):
            return
        messages = service.waiting_queue.receive(len(slots.free))
        if not messages:
            return
        for message in messages:
            _start_or_put_back(service, message)
    wake(service)


def try_start(service: Service, job: JobRecord, slots: Occupancy) -> bool:
    """Run a job if it holds a slot or can take one, and return whether so. Safe to repeat."""
    if not service.slots.take(job, slots):
        return False
    try:
        service.executions.start(job.job_id, job.execution)
    except TransientError:
        raise
    except ServiceError as error:
        service.jobs.fail(job.job_id, JobError(type="NeverStarted", message=str(error)))
    else:
        logger().info("job started", job_id=job.job_id)
    return True


def wake(service: Service, delay: int = 0) -> None:
    """Have the dispatcher look for free slots. If this is lost, the next sweep does it."""
    try:
        service.queue.send([WAKE_UP], min(delay, LONGEST_DELAY_SECONDS))
    except ServiceError:
        logger().warning("the dispatcher was not woken", exc_info=True)


def _start_or_put_back(service: Service, message: Received) -> None:
    try:
        job = service.jobs.get(JobQueued.model_validate_json(message.body).job_id)
    except ValueError:
        logger().warning("dropped a waiting message that names no job")
        job = None
    if job and job.status is Status.QUEUED:
        slots = service.slots.occupancy()
        if not try_start(service, job, slots):
            # A paused job's message is hidden, so that the jobs behind it can be reached.
            delay = min(slots.seconds_to_wait(job), LONGEST_DELAY_SECONDS)
            service.waiting_queue.put_back(message, delay)
            return
    service.waiting_queue.delete(message)


def _ready_to_retry(service: Service, slots: Occupancy) -> Iterator[JobRecord]:
    """The jobs that gave up their slot to wait, and may now run again."""

    def is_ready(job: JobRecord) -> bool:
        return (
            bool(job.waiting) and job.job_id not in slots.running and not slots.seconds_to_wait(job)
        )

    for listed in filter(is_ready, service.jobs.oldest_first(Status.RUNNING)):
        # The index may not know yet that the job has run again.
        if (job := service.jobs.get(listed.job_id)) and is_ready(job):
            yield job


def _next_waiting(service: Service, slots: Occupancy) -> str | None:
    page = LOOKAHEAD if slots.paused else len(slots.running) + 1
    for ahead, job in enumerate(service.jobs.oldest_first(Status.QUEUED, page=page)):
        # Past the lookahead, return any job, so that the caller searches the queue instead.
        held = ahead < LOOKAHEAD and slots.seconds_to_wait(job)
        if job.has_execution and job.job_id not in slots.running and not held:
            return job.job_id
    return None
