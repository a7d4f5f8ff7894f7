"""Give a replay the verdicts of the job that it repeats, which outlast the verdict cache."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from c7score.cloud.models.events import JobEvent, Verdicts
from c7score.cloud.models.keys import event_key
from c7score.cloud.service import Service
from c7score.options import Metric
from c7score.pipeline.steps import Plan, Task
from c7score.results import StepResult, Usage

MAX_ANCESTORS = 20


def reusable_verdicts(
    service: Service, event: JobEvent, plan: Plan
) -> dict[Task, list[StepResult]]:
    """The results of the judged tasks that need not be done again."""
    judged = [task for task in plan.tasks if task.step in (Metric.QUESTION, Metric.LLM)]
    found: dict[Task, list[StepResult]] = {}
    for job_id in _ancestors(service, event) if plan.options.cache else ():
        keys = [event_key(job_id, "verdicts", index) for index in range(len(plan.headers))]
        stored = [service.archive.find(key, Verdicts) for key in keys]
        for task in set(judged) - set(found):
            results = [_reuse(each, task, plan) if each else None for each in stored]
            if all(results):
                found[task] = list(filter(None, results))
        if len(found) == len(judged):
            break
    return found


def _ancestors(service: Service, event: JobEvent) -> Iterator[str]:
    """The nearest may have failed, used another model, or given a metric no weight."""
    for _ in range(MAX_ANCESTORS):
        if event.replay_of is None:
            return
        yield event.replay_of
        event = service.archive.event(event.replay_of)


def _reuse(stored: Verdicts, task: Task, plan: Plan) -> StepResult | None:
    then, now = stored.outline.method, plan.headers[0].method
    parts = [part for part in stored.scores if part.metric == task.step]
    if not parts or (then.judge, then.model, then.prompts) != (now.judge, now.model, now.prompts):
        return None
    if task.step == Metric.LLM:
        rated = min(plan.options.sample_size, stored.outline.counts.snippets)
        return parts[0].model_copy(update={"usage": _as_cached(parts, rated)})
    if then.questions != now.questions:
        return None
    # The replay may put another number of questions in a batch.
    size = plan.options.questions_per_call
    questions = [each for part in parts for each in part.questions][task.batch * size :][:size]
    return StepResult(
        metric=Metric.QUESTION,
        score=fmean(question.score for question in questions),
        questions=questions,
        usage=_as_cached(parts, len(questions)),
    )


def _as_cached(parts: Sequence[StepResult], count: int) -> Usage:
    versions = {version for part in parts for version in part.usage.model_versions}
    return Usage(cached_verdicts=count, model_versions=sorted(versions))
