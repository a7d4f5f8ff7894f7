"""Check the metadata rules."""

from c7score.cloud.logs import task
from c7score.cloud.service import open_service
from c7score.cloud.states import JobRef, Saved
from c7score.metrics.rules import score_rules
from c7score.options import Metric


@task(JobRef)
def handler(job: JobRef) -> Saved:
    workspace = open_service().workspace(job.job_id)
    return workspace.save_score(score_rules(Metric.METADATA, workspace.snippets()))
