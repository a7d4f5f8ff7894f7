"""Weigh the metrics and publish the result."""

from c7score.cloud.logs import task
from c7score.cloud.models.states import JobRef, Saved
from c7score.cloud.service import open_service
from c7score.cloud.steps.finish import publish


@task(JobRef)
def handler(job: JobRef) -> Saved:
    return publish(open_service(), job)
