"""Every minute: fail or restart stuck jobs, fill the free slots, resend events."""

from datetime import UTC, datetime, timedelta
from itertools import islice

from c7score.cloud.intake.admission import admit, try_start
from c7score.cloud.logs import count, logger
from c7score.cloud.models.jobs import Job, JobError, JobRecord, Status
from c7score.cloud.models.messages import queued
from c7score.cloud.service import Service
from c7score.cloud.steps import announce
from c7score.errors import ServiceError

OVERDUE = timedelta(minutes=5)
# As long as SQS keeps a message.
LONGEST_IN_QUEUE = timedelta(days=14)
# Longer than a page of a replay can spend being retried.
REPLAY_STALLED_AFTER = timedelta(hours=6)
QUEUED_PER_SWEEP = 200
RESENT_PER_SWEEP = 10

_ERROR_BY_STATUS = {
    "ABORTED": ("ExecutionAborted", "was stopped"),
    "TIMED_OUT": ("ExecutionTimedOut", "ran out of time"),
}


def sweep(service: Service, now: datetime | None = None) -> None:
    now = now or datetime.now(UTC)
    jobs = service.jobs
    slots = service.slots.occupancy()
    holders = slots.running
    oldest = list(islice(jobs.oldest_first(Status.QUEUED), QUEUED_PER_SWEEP))
    listed = [*jobs.oldest_first(Status.RUNNING), *oldest, *filter(None, map(jobs.get, holders))]
    failure = None
    for job in {job.job_id: job for job in listed}.values():
        try:
            _check_job(service, job, now, admitted=job.job_id in holders)
        except ServiceError as error:
            # An error with one job must not keep the others from being checked.
            logger().exception("job not swept", job_id=job.job_id)
            failure = error

    # A lost message looks like a slow one. Its job eventually becomes the oldest, and a duplicate
    # message is harmless, so the oldest are sent again.
    overdue = [
        job.job_id
        for job in oldest
        if job.has_execution and job.job_id not in holders and not slots.seconds_to_wait(job)
        if now - job.requested_at > OVERDUE
    ]
    service.waiting_queue.send(queued(overdue[:RESENT_PER_SWEEP]))
    admit(service, always_poll=True)
    announce.resend(service)
    if failure:
        raise failure


def _check_job(service: Service, job: JobRecord, now: datetime, *, admitted: bool) -> None:
    if not job.has_execution:
        if now - job.updated_at > REPLAY_STALLED_AFTER:
            cause = "the replay stopped making progress. See the dead letters, and ask again."
            _fail(service, job, "ReplayStalled", cause)
    elif admitted or (job.status is Status.RUNNING and not job.waiting):
        _check_execution(service, job, now)
    elif not job.waiting and now - job.requested_at > LONGEST_IN_QUEUE:
        cause = (
            f"the job waited {LONGEST_IN_QUEUE.days} days for its turn. "
            "Check the judge's quota and MaxRunningJobs, then replay it."
        )
        _fail(service, job, "NeverStarted", cause)


def _check_execution(service: Service, job: JobRecord, now: datetime) -> None:
    execution = service.executions.find(job.execution)
    if execution and execution.status == "RUNNING":
        return
    # Read the job again, because an execution also ends when its job begins to wait.
    if service.jobs.get(job.job_id) != job:
        return
    if execution is None and (job.status is Status.QUEUED or job.waiting):
        try_start(service, job, service.slots.occupancy())
    elif execution is None:
        # DescribeExecution is eventually consistent, and may not know of one that has just begun.
        if now - job.updated_at > OVERDUE:
            cause = "the job's execution no longer exists. Replay it."
            _fail(service, job, "ExecutionLost", cause)
    else:
        kind, what = _ERROR_BY_STATUS.get(
            execution.status, ("ExecutionFailed", "ended with no result")
        )
        detail = f" ({execution.cause})" if execution.cause else ""
        _fail(service, job, kind, f"the job's execution {what}{detail}. Replay it.")


def _fail(service: Service, job: Job, kind: str, cause: str) -> None:
    if service.jobs.fail(job.job_id, JobError(type=kind, message=cause)):
        count("JobsSwept")
