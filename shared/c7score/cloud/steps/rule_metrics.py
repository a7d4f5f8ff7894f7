"""The step behind each of the three rule metrics."""

from c7score.cloud.models.states import JobRef, Saved
from c7score.cloud.service import Service
from c7score.metrics.rule_metrics import score_rules
from c7score.options import Metric


def check_rules(service: Service, job: JobRef, metric: Metric) -> Saved:
    workspace = service.workspace(job.job_id)
    plan = workspace.plan()
    sides, off = workspace.sides(plan), plan.options.disabled_rules
    return Saved(
        keys=[side.save_score(score_rules(metric, side.snippets(), off)) for side in sides]
    )
