"""Read a job's inputs, and lay out the work of each metric."""

from c7score.cloud.logs import task
from c7score.cloud.models.states import Fanout, JobRef
from c7score.cloud.service import open_service
from c7score.cloud.steps.ingest import ingest


@task(JobRef)
def handler(job: JobRef) -> Fanout:
    return ingest(open_service(), job)
