"""Have the judge grade one batch of questions."""

from c7score.cloud.logs import task
from c7score.cloud.models.states import BatchRef, Saved
from c7score.cloud.service import open_service
from c7score.cloud.steps.judged import judge_questions


@task(BatchRef)
def handler(job: BatchRef) -> Saved:
    return judge_questions(open_service(), job)
