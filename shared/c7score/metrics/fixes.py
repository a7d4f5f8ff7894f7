"""What a maintainer could fix, and how much each fix could add to the average."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import fsum

from c7score.metrics.examples import coverage_fixes
from c7score.options import Metric
from c7score.results import ANSWERED, FAILED, Finding, Fix, QuestionResult, Result, StepResult
from c7score.rules import RULES

_ADD_EXAMPLE = "Add an example that does this, under a heading in the words that users search for."


def rank_fixes(result: Result, parts: Sequence[StepResult]) -> list[Fix]:
    causes = _causes(result, parts)
    fixes = [
        *filter(None, (_answer_fix(result, q, causes.get(q.question)) for q in result.questions)),
        *_rule_fixes(result, parts, causes),
        *coverage_fixes(result.coverage),
    ]
    return sorted(
        fixes,
        key=lambda fix: (
            fix.status not in FAILED,
            -fix.gain,
            fix.kind == "coverage",
            -fix.count,
            fix.subject,
        ),
    )


def _answer_fix(
    result: Result, question: QuestionResult, causes: list[Finding] | None
) -> Fix | None:
    remedy = _remedy(question)
    if not remedy:
        return None
    # Pinning again or rewording keeps an answer, and adds no points.
    is_advice = question.status == "changed" or (question.pinned and question.status == "answered")
    path, line = "", 0
    if causes:
        path, line, remedy = causes[0].path, causes[0].line, f"{remedy} {causes[0].message}"
    elif question.evidence and question.status != "missing":
        path, line = question.evidence[0].path, question.evidence[0].line
    return Fix(
        kind="question",
        subject=question.question,
        status=question.status,
        gain=0 if is_advice else _points(result, question),
        remedy=remedy,
        path=path,
        line=line,
    )


def _remedy(question: QuestionResult) -> str:
    """Empty if there is nothing to do."""
    page, why, is_low = question.page, question.explanation, question.score < ANSWERED
    match question.status:
        case "lost":
            return (
                f"Restore the answer{page and f' to {page}'}, or run `c7score pin` again if the "
                "docs give it in other words."
            )
        case "broken":
            return f"Correct the example that holds the answer{page and f' in {page}'}."
        case "changed":
            return (
                f"The answer{page and f' in {page}'} was edited. Run `c7score pin` again to "
                f"confirm it. {question.advice}"
            ).rstrip()
        case "missing":
            return f"Add the answer to {page}. {why}" if page else f"{_ADD_EXAMPLE} {why}"
        case "incomplete":
            return f"Complete the answer{page and f' in {page}'}. {why} {question.advice}".rstrip()
        case "estimated":
            return f"Get a verdict before you edit the docs. {why}" if is_low else ""
    if question.pinned or not is_low:
        return question.advice
    return f"{_ADD_EXAMPLE} {why}"


def _points(result: Result, question: QuestionResult) -> float:
    return result.method.weights.question / len(result.questions) * (100 - question.score)


def _causes(result: Result, parts: Sequence[StepResult]) -> dict[str, list[Finding]]:
    """By question, the findings that break its pinned answer."""
    causes = {}
    for question, code in (each for part in parts for each in part.broken_answers.items()):
        found = [f for f in result.findings if f.snippet in code and RULES[f.rule].breaks_example]
        # The section's other blocks may be broken too.
        causes[question] = [f for f in found if f.code in code[f.snippet]] or found
    return causes


def _rule_fixes(
    result: Result, parts: Sequence[StepResult], causes: dict[str, list[Finding]]
) -> Iterator[Fix]:
    """A snippet that breaks two rules counts for both, so the gains need not add up."""
    weights = result.method.weights
    scored = fsum(weights.of(metric) for metric in Metric if result.scores.of(metric) is not None)
    gain_per_finding = {
        rule: weights.of(part.metric) / scored * points
        for part in parts
        for rule, points in part.stakes.items()
        if scored and part.metric
    }
    first = {finding.rule: finding for finding in reversed(result.findings)}
    found = Counter(finding.rule for part in parts for finding in part.findings)
    for rule, count in Counter(finding.rule for finding in result.findings).items():
        costly = found[rule] - sum(part.unscored.get(rule, 0) for part in parts)
        answers = fsum(
            _points(result, question)
            for question in result.questions
            if any(cause.rule == rule for cause in causes.get(question.question, ()))
        )
        yield Fix(
            kind="rule",
            subject=rule,
            gain=gain_per_finding.get(rule, 0) * costly + answers,
            count=count,
            remedy=first[rule].remedy,
            path=first[rule].path,
            line=first[rule].line,
        )
