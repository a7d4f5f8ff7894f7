"""Score uniqueness, clarity and syntax."""

from c7score.cloud.judged import judge_snippets
from c7score.cloud.logs import task
from c7score.cloud.service import open_service
from c7score.cloud.states import JobRef, Saved


@task(JobRef)
def handler(job: JobRef) -> Saved:
    return judge_snippets(open_service(), job)
