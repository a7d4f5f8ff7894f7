"""The two ways that a job ends."""

from c7score.cloud.events import Verdicts
from c7score.cloud.jobs import JobError
from c7score.cloud.logs import logger
from c7score.cloud.service import Service
from c7score.cloud.states import Failure, JobRef, Saved
from c7score.metrics.average import aggregate
from c7score.metrics.comparison import compare
from c7score.options import RULE_METRICS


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
    if event.rival:
        key = service.scoreboard.publish_comparison(job.job_id, compare(*results))
    else:
        key = service.scoreboard.publish(event, *results)
    # Last, so that whoever sees `succeeded` finds everything else in place.
    service.jobs.succeed(job.job_id, key)
    return Saved(keys=[key])


def record_failure(service: Service, failure: Failure) -> JobError:
    error = failure.error.explain()
    logger().error("job failed", error=error.model_dump())
    service.jobs.fail(failure.job_id, error)
    return error
