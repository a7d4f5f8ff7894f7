"""The two ways that a job ends."""

from c7score.cloud.events import Verdicts
from c7score.cloud.jobs import JobError
from c7score.cloud.logs import logger
from c7score.cloud.service import Service
from c7score.cloud.states import Failure, JobRef, Saved
from c7score.metrics.average import aggregate
from c7score.options import RULE_METRICS


def publish(service: Service, job: JobRef) -> Saved:
    workspace = service.workspace(job.job_id)
    plan = workspace.plan()
    scores = workspace.scores(plan)
    result = aggregate(plan.outline, scores)
    judged = [score for score in scores if score.metric not in RULE_METRICS]
    service.archive.record_verdicts(job.job_id, Verdicts(outline=plan.outline, scores=judged))
    key = service.scoreboard.publish(service.archive.event(job.job_id), result)
    # Last, so that whoever sees `succeeded` finds everything else in place.
    service.jobs.succeed(job.job_id, key)
    return Saved(key=key)


def record_failure(service: Service, failure: Failure) -> JobError:
    error = failure.error.explain()
    logger().error("job failed", error=error.model_dump())
    service.jobs.fail(failure.job_id, error)
    return error
