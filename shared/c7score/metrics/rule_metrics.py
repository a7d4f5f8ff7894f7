"""The formatting, metadata and initialization metrics: the share of snippets that break no rule."""

from collections.abc import Collection, Sequence

from c7score.metrics.findings import lean
from c7score.model import digest
from c7score.options import Metric
from c7score.results import Finding, MetricScore
from c7score.rules import enabled
from c7score.snippets.model import Snippet


def score_rules(
    metric: Metric, snippets: Sequence[Snippet], disabled: Collection[str] = ()
) -> MetricScore:
    checks = [
        (rule, rule.check) for rule in enabled(disabled) if rule.metric is metric and rule.check
    ]
    findings: list[Finding] = []
    clean = 0
    for snippet in snippets:
        before = len(findings)
        for rule, check in checks:
            if violation := check(snippet):
                findings.append(lean(rule.finding(snippet, violation)))
        clean += len(findings) == before
    score = 100 * clean / len(snippets) if snippets else 0.0
    stakes = {rule.name: 100 / len(snippets) for rule, _ in checks if snippets}
    return MetricScore(metric=metric, score=score, findings=findings, stakes=stakes)


def rules_hash(disabled: Collection[str] = ()) -> str:
    return digest(sorted((rule.name, rule.revision) for rule in enabled(disabled) if rule.metric))
