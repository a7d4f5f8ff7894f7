"""The two ways that a job ends, and the wait that puts off its end."""

import random
from datetime import UTC, datetime, timedelta

from c7score.cloud import announce, telemetry
from c7score.cloud.admission import wake
from c7score.cloud.events import Verdicts
from c7score.cloud.jobs import Job, JobError, Waiting
from c7score.cloud.logs import logger
from c7score.cloud.service import Service
from c7score.cloud.states import Failure, JobRef, Saved, Setback
from c7score.metrics.average import aggregate
from c7score.metrics.comparison import compare
from c7score.options import RULE_METRICS
from c7score.results import Comparison, Result

FIRST_WAIT_SECONDS = 5
LONGEST_WAIT_SECONDS = 3600
# At least 27 hours in all, so that a daily quota is reset before a job gives up.
MAX_WAITS = 36

_CURED_BY_WAITING = {"QuotaError", "ThrottledError", "Lambda.TooManyRequestsException"}


def publish(service: Service, job: JobRef) -> Saved:
    workspace = service.workspace(job.job_id)
    plan = workspace.plan()
    results = []
    for files, outline in zip(workspace.sides(plan), plan.outlines, strict=True):
        scores = files.scores(plan)
        results.append(aggregate(outline, scores))
        judged = [score for score in scores if score.metric not in RULE_METRICS]
        verdicts = Verdicts(outline=outline, scores=judged)
        service.archive.record_verdicts(job.job_id, verdicts, files.side)
    event = service.archive.event(job.job_id)
    outcome: Comparison | Result
    if event.rival:
        outcome = compare(*results)
        key = service.scoreboard.publish_comparison(job.job_id, outcome)
    else:
        (outcome,) = results
        key = service.scoreboard.publish(event, outcome)
    announce.score_ready(service, event, outcome, key)
    # Last, so that whoever sees `succeeded` finds everything else in place.
    if service.jobs.succeed(job.job_id, key):
        telemetry.count("JobsSucceeded")
    wake(service)
    return Saved(keys=[key])


def record_failure(service: Service, failure: Failure) -> Setback:
    error = failure.error.explain()
    job = service.jobs.get(failure.job_id)
    if job and not job.ended and error.type in _CURED_BY_WAITING:
        if job.waits < MAX_WAITS:
            return _wait(service, job, error)
        gave_up = f"gave up after {job.waits} waits, over more than a day: {error.message}"
        error = JobError(type=error.type, message=gave_up)
    logger().error("job failed", error=error.model_dump())
    if service.jobs.fail(failure.job_id, error):
        telemetry.count("JobsFailed")
    wake(service)
    return Setback(job_id=failure.job_id)


def _wait(service: Service, job: Job, cause: JobError) -> Setback:
    """The job keeps its slot, so that it is the one to find out when the limit has lifted."""
    longest = min(FIRST_WAIT_SECONDS * 3**job.waits, LONGEST_WAIT_SECONDS)
    seconds = round(longest * random.uniform(0.9, 1))
    until = datetime.now(UTC) + timedelta(seconds=seconds)
    service.slots.pause(until, cause)
    service.jobs.wait(job, Waiting(cause=cause, until=until))
    telemetry.count("AdmissionPaused")
    logger().warning("job waits, and admission is paused", seconds=seconds, cause=cause.message)
    return Setback(job_id=job.job_id, wait_seconds=seconds)
