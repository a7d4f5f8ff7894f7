"""The steps that call the judge. They stand apart so that only their functions need its layer.

A comparison's two libraries go through each step together, since a pairwise prompt needs both.
"""

from collections.abc import Sequence

from c7score.cloud.models.states import BatchRef, JobRef, Saved
from c7score.cloud.service import Service
from c7score.cloud.storage.workspace import Workspace
from c7score.judges.protocol import Judge
from c7score.judges.providers import open_judge
from c7score.judges.templates import is_pairwise
from c7score.metrics.llm import score_llm
from c7score.metrics.pairwise import score_llm_pair, score_question_pairs
from c7score.metrics.question import score_questions
from c7score.options import Options
from c7score.results import MetricScore


def deployed_judge(service: Service, options: Options) -> Judge:
    return open_judge(service.secrets.for_judge(service.settings), options, service.verdicts)


def judge_questions(service: Service, job: BatchRef) -> Saved:
    judge, options, sides = _open(service, job)
    cases = [side.cases(job.batch) for side in sides]
    if is_pairwise(options.prompts.question_evaluation):
        first, second = cases
        return _save(sides, score_question_pairs(judge, first, second), job.batch)
    return _save(sides, [score_questions(judge, each) for each in cases], job.batch)


def judge_snippets(service: Service, job: JobRef) -> Saved:
    judge, options, sides = _open(service, job)
    snippets = [side.snippets() for side in sides]
    if is_pairwise(options.prompts.llm_evaluation):
        first, second = snippets
        return _save(sides, score_llm_pair(judge, first, second, options.sample_size))
    return _save(sides, [score_llm(judge, each, options.sample_size) for each in snippets])


def _open(service: Service, job: JobRef) -> tuple[Judge, Options, list[Workspace]]:
    workspace = service.workspace(job.job_id)
    plan = workspace.plan()
    return deployed_judge(service, plan.options), plan.options, workspace.sides(plan)


def _save(sides: Sequence[Workspace], scores: Sequence[MetricScore], batch: int = 0) -> Saved:
    pairs = zip(sides, scores, strict=True)
    return Saved(keys=[side.save_score(score, batch) for side, score in pairs])
