"""The formatting, metadata and initialization metrics: the share of snippets that break no rule."""

from collections.abc import Sequence

from c7score.model import digest
from c7score.options import Metric
from c7score.results import Finding, MetricScore
from c7score.rules import RULES
from c7score.snippets.model import Snippet


def score_rules(metric: Metric, snippets: Sequence[Snippet]) -> MetricScore:
    checks = [(rule, rule.check) for rule in RULES.values() if rule.metric is metric and rule.check]
    findings: list[Finding] = []
    clean = 0
    for snippet in snippets:
        before = len(findings)
        for rule, check in checks:
            if breach := check(snippet):
                findings.append(rule.finding(snippet, breach))
        clean += len(findings) == before
    score = 100 * clean / len(snippets) if snippets else 0.0
    stakes = {rule.name: 100 / len(snippets) for rule, _ in checks if snippets}
    return MetricScore(metric=metric, score=score, findings=findings, stakes=stakes)


def rules_hash() -> str:
    return digest(sorted((rule.name, rule.revision) for rule in RULES.values() if rule.metric))
