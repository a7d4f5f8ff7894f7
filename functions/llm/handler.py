"""Score uniqueness, clarity and syntax."""

from c7score.cloud.logs import task
from c7score.cloud.models.states import JobRef, Saved
from c7score.cloud.service import open_service
from c7score.cloud.steps.judged import judge_snippets


@task(JobRef)
def handler(job: JobRef) -> Saved:
    return judge_snippets(open_service(), job)
