"""Give a replay the verdicts of the job that it repeats, which outlast the verdict cache."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from c7score.cloud.models.events import JobEvent, Verdicts
from c7score.cloud.models.keys import event_key
from c7score.cloud.models.states import Fanout
from c7score.cloud.service import Service
from c7score.cloud.storage.workspace import Plan, Workspace
from c7score.options import Metric
from c7score.results import Method, MetricScore, Usage

MAX_ANCESTORS = 20


def reuse_verdicts(service: Service, event: JobEvent, plan: Plan, fanout: Fanout) -> Fanout:
    """Save the judged scores that still hold, and return the work that is left for the judge."""
    if not plan.options.cache:
        return fanout
    sides = service.workspace(event.job_id).sides(plan)
    for job_id in _ancestors(service, event):
        if not (fanout.batches or fanout.llm):
            break
        stored = _by_the_same_judge(service, job_id, plan)
        if not stored:
            continue
        if fanout.batches and stored[0].outline.method.questions == _method(plan).questions:
            for files, verdicts in zip(sides, stored, strict=True):
                _save_questions(files, _parts(verdicts, Metric.QUESTION), plan)
            fanout = fanout.model_copy(update={"batches": []})
        if fanout.llm and _parts(stored[0], Metric.LLM):
            for files, verdicts in zip(sides, stored, strict=True):
                (score,) = _parts(verdicts, Metric.LLM)
                rated = min(plan.options.sample_size, verdicts.outline.counts.snippets)
                files.save_score(score.model_copy(update={"usage": _free([score], rated)}))
            fanout = fanout.model_copy(update={"llm": False})
    return fanout


def _ancestors(service: Service, event: JobEvent) -> Iterator[str]:
    """The nearest may have failed, used another model, or given a metric no weight."""
    for _ in range(MAX_ANCESTORS):
        if event.replay_of is None:
            return
        yield event.replay_of
        event = service.archive.event(event.replay_of)


def _by_the_same_judge(service: Service, job_id: str, plan: Plan) -> list[Verdicts]:
    """One for each library, or none."""
    found = []
    for side in range(len(plan.outlines)):
        stored = service.results.find(event_key(job_id, "verdicts", side))
        if stored is None:
            return []
        found.append(Verdicts.model_validate_json(stored))
    then, now = found[0].outline.method, _method(plan)
    same = (then.judge, then.model, then.prompts) == (now.judge, now.model, now.prompts)
    return found if same else []


def _save_questions(files: Workspace, parts: Sequence[MetricScore], plan: Plan) -> None:
    # The replay may put another number of questions in a batch.
    questions = [question for part in parts for question in part.questions]
    size = plan.options.questions_per_call
    for batch in range(plan.batches):
        some = questions[batch * size : (batch + 1) * size]
        score = MetricScore(
            metric=Metric.QUESTION,
            score=fmean(question.score for question in some),
            questions=some,
            usage=_free(parts, len(some)),
        )
        files.save_score(score, batch)


def _method(plan: Plan) -> Method:
    return plan.outlines[0].method


def _parts(verdicts: Verdicts, metric: Metric) -> list[MetricScore]:
    return [score for score in verdicts.scores if score.metric is metric]


def _free(parts: Sequence[MetricScore], count: int) -> Usage:
    versions = {version for part in parts for version in part.usage.model_versions}
    return Usage(cached_verdicts=count, model_versions=sorted(versions))
