"""Weigh the metrics and publish the result."""

from c7score.cloud.finish import publish
from c7score.cloud.logs import task
from c7score.cloud.service import open_service
from c7score.cloud.states import JobRef, Saved


@task(JobRef)
def handler(job: JobRef) -> Saved:
    return publish(open_service(), job)
