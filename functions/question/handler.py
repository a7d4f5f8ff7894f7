"""Have the judge grade one batch of questions."""

from c7score.cloud.logs import task
from c7score.cloud.models.states import BatchRef, Saved
from c7score.cloud.service import open_service
from c7score.cloud.steps.tasks import run_step


@task(BatchRef)
def handler(job: BatchRef) -> Saved:
    return run_step(open_service(), job, "question", job.batch)
