"""Have the judge grade one batch of questions."""

from c7score.cloud.judged import judge_questions
from c7score.cloud.logs import task
from c7score.cloud.service import open_service
from c7score.cloud.states import BatchRef, Saved


@task(BatchRef)
def handler(job: BatchRef) -> Saved:
    return judge_questions(open_service(), job)
