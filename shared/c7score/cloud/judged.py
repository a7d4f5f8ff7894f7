"""The steps that call the judge. They stand apart so that only their functions need its layer."""

from c7score.cloud.service import Service
from c7score.cloud.states import BatchRef, JobRef, Saved
from c7score.judges.factory import open_judge
from c7score.metrics.llm import score_llm
from c7score.metrics.question import score_questions


def judge_questions(service: Service, job: BatchRef) -> Saved:
    workspace = service.workspace(job.job_id)
    judge = open_judge(service.settings, workspace.plan().options, service.verdicts)
    return workspace.save_score(score_questions(judge, workspace.cases(job.batch)), job.batch)


def judge_snippets(service: Service, job: JobRef) -> Saved:
    workspace = service.workspace(job.job_id)
    options = workspace.plan().options
    judge = open_judge(service.settings, options, service.verdicts)
    return workspace.save_score(score_llm(judge, workspace.snippets(), options.sample_size))
