"""Check the metadata rules."""

from c7score.cloud.logs import task
from c7score.cloud.models.states import JobRef, Saved
from c7score.cloud.service import open_service
from c7score.cloud.steps.rule_metrics import check_rules
from c7score.options import Metric


@task(JobRef)
def handler(job: JobRef) -> Saved:
    return check_rules(open_service(), job, Metric.METADATA)
