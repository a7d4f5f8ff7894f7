"""Reuse the original job's stored verdicts in a replay. Unlike cached ones, they never expire."""

from collections.abc import Iterator, Sequence

from c7score.cloud.models.events import JobEvent, Verdicts
from c7score.cloud.models.keys import Folder, event_key
from c7score.cloud.service import Service
from c7score.judge_table import NO_JUDGE
from c7score.metrics.question import mean_score
from c7score.model import digest
from c7score.options import Metric, Options
from c7score.pipeline.steps import Plan, Task
from c7score.results import StepResult, Usage
from c7score.rules import enabled

MAX_ANCESTORS = 20


def reusable_verdicts(
    service: Service, event: JobEvent, plan: Plan
) -> dict[Task, list[StepResult]]:
    """The results of the judged tasks that need not be done again."""
    if plan.headers[0].method.judge == NO_JUDGE:
        return {}
    judged = [task for task in plan.tasks if task.step in (Metric.QUESTION, Metric.LLM)]
    found: dict[Task, list[StepResult]] = {}
    rules = api_rules(event, plan.options)
    for job_id in _ancestors(service, event) if plan.options.cache else ():
        keys = [event_key(job_id, "verdicts", index) for index in range(len(plan.headers))]
        stored = [service.archive.find(key, Verdicts) for key in keys]
        if service.settings.openai_base_url:
            stored = [each if each and each.prompts_were_whole else None for each in stored]
        for task in set(judged) - set(found):
            results = [_reuse(each, task, plan, rules) if each else None for each in stored]
            if all(results):
                found[task] = list(filter(None, results))
        if len(found) == len(judged):
            break
    return found


def api_rules(event: JobEvent, options: Options) -> dict[str, int]:
    """The rules that decide which blocks count as evidence for a question, by their revisions."""
    if not any(Folder.PACKAGE in source.attachments for source in event.sources):
        return {}
    rules = enabled(options.disabled_rules)
    found = {rule.name: rule.revision for rule in rules if rule.breaks_example}
    return found | {f"preamble {digest(*each)}": 1 for each in options.preamble.items()}


def _ancestors(service: Service, event: JobEvent) -> Iterator[str]:
    """The direct original may have failed, used another model, or given a metric no weight."""
    for _ in range(MAX_ANCESTORS):
        if event.replay_of is None:
            return
        yield event.replay_of
        event = service.archive.event(event.replay_of)


def _reuse(stored: Verdicts, task: Task, plan: Plan, rules: dict[str, int]) -> StepResult | None:
    old, new = stored.outline.method, plan.headers[0].method
    parts = [part for part in stored.scores if part.metric == task.step]
    if not parts or (old.judge, old.model, old.prompts) != (new.judge, new.model, new.prompts):
        return None
    if task.step == Metric.LLM:
        rated = min(plan.options.sample_size, stored.outline.counts.snippets)
        return parts[0].model_copy(update={"usage": _as_cached(parts, rated)})
    if (old.questions, old.answers, stored.api_rules) != (new.questions, new.answers, rules):
        return None
    # The replay may put another number of questions in a batch.
    size = plan.options.questions_per_call
    questions = [each for part in parts for each in part.questions][task.batch * size :][:size]
    judged = [each for each in questions if not each.pinned]
    # Verdicts with no status are from an older release, which searched differently.
    if any(each.status is None for each in judged):
        return None
    score, usage = mean_score(questions) or 0, _as_cached(parts, len(judged))
    return StepResult(metric=Metric.QUESTION, score=score, questions=questions, usage=usage)


def _as_cached(parts: Sequence[StepResult], count: int) -> Usage:
    versions = {version for part in parts for version in part.usage.model_versions}
    return Usage(cached_verdicts=count, model_versions=sorted(versions))
