"""Check the advisory rules."""

from c7score.cloud.logs import task
from c7score.cloud.models.states import JobRef, Saved
from c7score.cloud.service import open_service
from c7score.cloud.steps.tasks import run_step


@task(JobRef)
def handler(job: JobRef) -> Saved:
    return run_step(open_service(), job, "advice")
