"""Have the judge grade one batch of questions."""

from c7score.cloud.models.messages import BatchRef
from c7score.cloud.steps.tasks import run_step, state_handler

handler = state_handler(
    BatchRef, lambda service, job: run_step(service, job, "question", job.batch)
)
