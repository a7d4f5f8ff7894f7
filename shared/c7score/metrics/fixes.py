"""Rank what a maintainer could do by the most that it could add to the average."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import fsum

from c7score.options import Metric
from c7score.results import ANSWERED, Finding, Fix, Result, StepResult

_WRITE_ONE = "Add an example that does this, under a heading in the words that users search for."


def rank_fixes(result: Result, parts: Sequence[StepResult]) -> list[Fix]:
    fixes = [*_unanswered(result), *_broken_rules(result, parts)]
    return sorted(fixes, key=lambda fix: (-fix.gain, -fix.count, fix.subject))


def _unanswered(result: Result) -> Iterator[Fix]:
    for question in result.questions:
        if question.score < ANSWERED:
            share = result.method.weights.question / len(result.questions)
            yield Fix(
                kind="question",
                subject=question.question,
                gain=share * (100 - question.score),
                remedy=f"{_WRITE_ONE} {question.explanation}",
            )


def _broken_rules(result: Result, parts: Sequence[StepResult]) -> Iterator[Fix]:
    """A snippet that breaks two rules counts for both, so the gains need not add up."""
    weights = result.method.weights
    scored = fsum(weights.of(metric) for metric in Metric if result.scores.of(metric) is not None)
    stakes = {
        rule: weights.of(part.metric) / scored * points
        for part in parts
        for rule, points in part.stakes.items()
        if scored and part.metric
    }
    groups: dict[str, list[Finding]] = defaultdict(list)
    for finding in result.findings:
        groups[finding.rule].append(finding)
    for rule, findings in groups.items():
        yield Fix(
            kind="rule",
            subject=rule,
            gain=stakes.get(rule, 0)
            * (len(findings) - sum(p.on_prose.get(rule, 0) for p in parts)),
            count=len(findings),
            remedy=findings[0].remedy,
            path=findings[0].path,
            line=findings[0].line,
        )
