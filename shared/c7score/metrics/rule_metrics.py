"""Apply the rules: a rule metric is the share of snippets that break none of its rules."""

from collections import Counter
from collections.abc import Collection

from c7score.model import digest
from c7score.options import Metric
from c7score.results import StepResult
from c7score.rules import RuleContext, enabled


def score_rules(
    metric: Metric | None, context: RuleContext, disabled: Collection[str] = ()
) -> StepResult:
    """With no metric, apply the advisory rules."""
    rules = [rule for rule in enabled(disabled) if rule.metric is metric]
    findings, broken = [], set()
    on_prose: Counter[str] = Counter()
    for rule in rules:
        for entry, violation in rule.check(context) if rule.check else ():
            findings.append(rule.finding(entry, violation))
            if entry.prose:
                on_prose[rule.name] += 1
            else:
                broken.add(id(entry))
    count = len(context.snippets) if metric else 0
    return StepResult(
        metric=metric,
        score=100 * (count - len(broken)) / count if count else 0,
        findings=findings,
        stakes={rule.name: 100 / count for rule in rules if count},
        unscored=on_prose,
    )


def rules_hash(disabled: Collection[str] = ()) -> str:
    scored = (rule for rule in enabled(disabled) if rule.metric and not rule.needs_package)
    return digest(sorted((rule.name, rule.revision) for rule in scored))
