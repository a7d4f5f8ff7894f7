"""Mark a job succeeded or failed, or schedule its retry."""

import random
from datetime import UTC, datetime, timedelta

from c7score.cloud.intake.admission import wake
from c7score.cloud.logs import count, logger
from c7score.cloud.models.events import StoredHeader, Verdicts
from c7score.cloud.models.items import Pause
from c7score.cloud.models.jobs import AWS, JobError, JobRecord, Waiting, failing_service
from c7score.cloud.models.keys import event_key
from c7score.cloud.models.messages import Failure, JobRef, RetryDecision, Saved
from c7score.cloud.replay.verdicts import api_rules
from c7score.cloud.service import Service
from c7score.cloud.steps import announce
from c7score.cloud.steps.tasks import open_run
from c7score.options import Metric
from c7score.results import Comparison

FIRST_WAIT_SECONDS = 5
LONGEST_WAIT_SECONDS = 3600
# At least 27 hours in all, so that a daily quota is reset before a job gives up.
MAX_WAITS = 36

_JUDGED = (Metric.QUESTION, Metric.LLM)
_LIMITS = {"QuotaError", "ThrottledError", "Lambda.TooManyRequestsException"}


def publish(service: Service, job: JobRef) -> Saved:
    run = open_run(service, job.job_id)
    step_results = run.step_results()
    outcome = run.finish(step_results)
    event = service.archive.event(job.job_id)
    rules = api_rules(event, run.options)
    for index, header in enumerate(run.plan.headers):
        judged = [each for each in step_results[index] if each.metric in _JUDGED]
        verdicts = Verdicts(
            outline=StoredHeader(**dict(header)),
            scores=judged,
            prompts_were_whole=True,
            api_rules=rules,
        )
        service.archive.create(event_key(job.job_id, "verdicts", index), verdicts)
    if isinstance(outcome, Comparison):
        key = service.scoreboard.publish_comparison(job.job_id, outcome)
    else:
        key = service.scoreboard.publish(event, outcome)
    announce.score_ready(service, event, outcome, key)
    # Last, so that whoever sees `succeeded` finds everything else in place.
    if service.jobs.succeed(job.job_id, key):
        count("JobsSucceeded")
    wake(service)
    return Saved(keys=[key])


def record_failure(service: Service, failure: Failure) -> RetryDecision:
    error = failure.error.explain()
    job = service.jobs.get(failure.job_id)
    if job and failure.execution not in (None, job.execution):
        # This call is a retry of one that has scheduled the job's next execution already.
        return RetryDecision(job_id=job.job_id, wait_seconds=FIRST_WAIT_SECONDS)
    failing = failing_service(error.type, error.message, job.needs if job else [])
    # An outage of AWS can come after the result is published, and must not fail the job then.
    outage = failing == AWS and error.type in ("TransientError", "UploadNotVisibleError")
    if job and not job.ended and (outage or error.type in _LIMITS):
        if job.waits < MAX_WAITS:
            return _wait(service, job, error, failing)
        gave_up = f"gave up after {job.waits} waits, over more than a day: {error.message}"
        error = JobError(type=error.type, message=gave_up)
    service.jobs.fail(failure.job_id, error)
    wake(service)
    return RetryDecision(job_id=failure.job_id)


def _wait(service: Service, job: JobRecord, cause: JobError, failing: str) -> RetryDecision:
    """The job gives up its slot and its execution, and admission starts it again."""
    longest = min(FIRST_WAIT_SECONDS * 3**job.waits, LONGEST_WAIT_SECONDS)
    seconds = round(longest * random.uniform(0.9, 1))
    until = datetime.now(UTC) + timedelta(seconds=seconds)
    if cause.type in _LIMITS:
        service.slots.pause(Pause(until=until, cause=cause, service=failing))
        count("AdmissionPaused")
    service.jobs.wait(job, Waiting(cause=cause, until=until), failing)
    logger().warning("job waits", seconds=seconds, waits_for=failing, cause=cause.message)
    wake(service)
    wake(service, seconds)
    return RetryDecision(job_id=job.job_id, wait_seconds=seconds)
