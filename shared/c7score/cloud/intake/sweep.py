"""Every minute: settle the jobs that nothing else will, fill the free slots, resend events."""

from datetime import UTC, datetime, timedelta
from itertools import islice

from c7score.cloud import telemetry
from c7score.cloud.intake.admission import admit, send_to_waiting_queue, start
from c7score.cloud.logs import logger
from c7score.cloud.service import Service
from c7score.cloud.steps import announce
from c7score.cloud.storage.jobs import Job, JobError, JobRecord, Status
from c7score.errors import ServiceError

OVERDUE = timedelta(minutes=5)
# As long as SQS keeps a message.
LONGEST_IN_QUEUE = timedelta(days=14)
# Longer than a page of a replay can spend being retried.
REPLAY_SILENCE = timedelta(hours=6)
QUEUED_PER_SWEEP = 200
RESENT_PER_SWEEP = 10

_ENDINGS = {
    "ABORTED": ("ExecutionAborted", "was stopped"),
    "TIMED_OUT": ("ExecutionTimedOut", "ran out of time"),
}


def sweep(service: Service, now: datetime | None = None) -> None:
    now = now or datetime.now(UTC)
    jobs = service.jobs
    seen = service.slots.look()
    holders = seen.running
    queued = list(islice(jobs.oldest_first(Status.QUEUED), QUEUED_PER_SWEEP))
    listed = [*jobs.oldest_first(Status.RUNNING), *queued, *filter(None, map(jobs.get, holders))]
    failure = None
    for job in {job.job_id: job for job in listed}.values():
        try:
            _settle(service, job, now, admitted=job.job_id in holders)
        except ServiceError as error:
            # One job that cannot be looked at must not keep the others from being settled.
            logger().exception("job not swept", job_id=job.job_id)
            failure = error

    # A lost message cannot be told from a slow one, but a lost job comes to be the oldest, and a
    # second message does no harm.
    overdue = [
        job.job_id
        for job in queued
        if job.has_execution and job.job_id not in holders and not seen.held_for(job)
        if now - job.requested_at > OVERDUE
    ]
    send_to_waiting_queue(service, overdue[:RESENT_PER_SWEEP])
    admit(service, thorough=True)
    announce.resend(service)
    if failure:
        raise failure


def _settle(service: Service, job: JobRecord, now: datetime, *, admitted: bool) -> None:
    if not job.has_execution:
        if now - job.updated_at > REPLAY_SILENCE:
            cause = "the replay stopped making progress. See the dead letters, and ask again."
            _fail(service, job, "ReplayStalled", cause)
    elif admitted or (job.status is Status.RUNNING and not job.waiting):
        _follow_execution(service, job, now)
    elif not job.waiting and now - job.requested_at > LONGEST_IN_QUEUE:
        cause = (
            f"the job waited {LONGEST_IN_QUEUE.days} days for its turn. "
            "Check the judge's quota and MaxRunningJobs, then replay it."
        )
        _fail(service, job, "NeverStarted", cause)


def _follow_execution(service: Service, job: JobRecord, now: datetime) -> None:
    execution = service.executions.find(job.execution)
    if execution and execution.status == "RUNNING":
        return
    # Read again after that, since an execution also ends when its job begins to wait.
    if service.jobs.get(job.job_id) != job:
        return
    if execution is None and (job.status is Status.QUEUED or job.waiting):
        if service.slots.take(job, service.slots.look()):
            start(service, job)
    elif execution is None:
        # DescribeExecution is eventually consistent, and may not know of one that has just begun.
        if now - job.updated_at > OVERDUE:
            cause = "the job's execution no longer exists. Replay it."
            _fail(service, job, "ExecutionLost", cause)
    else:
        kind, what = _ENDINGS.get(execution.status, ("ExecutionFailed", "ended with no result"))
        said = f" ({execution.cause})" if execution.cause else ""
        _fail(service, job, kind, f"the job's execution {what}{said}. Replay it.")


def _fail(service: Service, job: Job, kind: str, cause: str) -> None:
    error = JobError(type=kind, message=cause)
    # Refused if the job has ended by itself since it was listed.
    if service.jobs.fail(job.job_id, error):
        logger().error("job failed", job_id=job.job_id, error=error.model_dump())
        telemetry.count("JobsSwept")
        telemetry.count("JobsFailed")
