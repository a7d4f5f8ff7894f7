"""Put the metrics together: the weighted average, its interval, and the method behind them."""

import math
from collections.abc import Iterable, Sequence
from statistics import fmean

from pydantic import Field

from c7score.judges.protocol import JudgeIdentity
from c7score.metrics import advice
from c7score.metrics.fixes import rank_fixes
from c7score.metrics.intervals import margin
from c7score.metrics.llm import waive
from c7score.metrics.masking import masked
from c7score.metrics.rule_metrics import rules_hash
from c7score.metrics.uniqueness import Copies
from c7score.model import Model, digest
from c7score.options import Metric, Options, Weights
from c7score.results import (
    ANSWERED,
    Counts,
    Explanations,
    Finding,
    Method,
    MetricScore,
    QuestionResult,
    Result,
    Scores,
    SourceKind,
    Usage,
    rounded,
)
from c7score.rules.duplicate import DUPLICATE
from c7score.snippets.model import Library

_NOT_WEIGHTED = "Not scored: its weight is 0."
_NO_QUESTIONS = "Not scored: no questions were given."


class ResultHeader(Model):
    """What is known of a result before any metric has run."""

    library: str
    counts: Counts
    method: Method
    warnings: list[str]
    source: SourceKind = "file"
    usage: Usage = Field(default_factory=Usage, description="Spent on questions and snippets.")
    findings: list[Finding] = Field(default_factory=list, description="Of the advisory rules.")
    code_share: float = Field(default=1, description="Of the duplicates, those that cost points.")
    disabled_rules: list[str] = Field(default_factory=list)


def outline(
    library: Library,
    questions: Sequence[str],
    judge: JudgeIdentity,
    options: Options,
    usage: Usage | None = None,
    copies: Copies | None = None,
) -> ResultHeader:
    weights, disabled = options.weights, options.disabled_rules
    snippets = len(library.snippets)
    warnings = list(library.warnings)
    if not snippets:
        warnings.append(f"{library.name} has no code snippets, so the four code metrics are 0.")
    parts = {
        "judge": judge.name,
        "model": judge.model,
        "weights": weights.model_dump(),
        "prompts": digest(judge.prompts, options.sample_size),
        "rules": rules_hash(disabled),
        "questions": digest(sorted(questions) if weights.question else []),
    }
    code, prose = [], []
    if DUPLICATE.name not in disabled:
        code = advice.repeated_code(copies or Copies(library.snippets))
        prose = advice.repeated_prose(library)
    return ResultHeader(
        library=library.name,
        counts=Counts(snippets=snippets, prose=len(library.entries) - snippets),
        method=Method.model_validate({**parts, "fingerprint": digest(parts)}),
        warnings=warnings,
        source=library.source,
        usage=usage or Usage(),
        findings=advice.scan(library, disabled) + code + prose,
        code_share=len(code) / (len(code + prose) or 1),
        disabled_rules=disabled,
    )


def aggregate(outline: ResultHeader, scores: Iterable[MetricScore]) -> Result:
    """A judged metric that was not run is left out of `scores`, and is null in the result."""
    parts = [_settle(outline, score) for score in scores]
    weights = outline.method.weights
    questions = [question for part in parts for question in part.questions]
    values = {part.metric: part.score for part in parts}
    if questions:
        values[Metric.QUESTION] = fmean(question.score for question in questions)
    covered = math.fsum(weights.of(metric) for metric in values)
    total = math.fsum(weights.of(metric) * value for metric, value in values.items())
    average = min(100.0, total / covered) if covered else None
    llm = next((part.explanation for part in parts if part.metric is Metric.LLM), _NOT_WEIGHTED)
    findings = outline.findings + [finding for part in parts for finding in part.findings]
    result = Result(
        library=outline.library,
        average_score=average,
        interval=_interval(average, questions, weights.question),
        partial=any(weights.of(metric) and metric not in values for metric in Metric),
        scores=Scores.model_validate({metric: values.get(metric) for metric in Metric}),
        explanations=Explanations(question=_explain(questions, weights), llm=llm),
        counts=outline.counts,
        questions=questions,
        findings=sorted(findings, key=lambda finding: (finding.path, finding.line, finding.rule)),
        method=outline.method,
        usage=sum((part.usage for part in parts), outline.usage),
        source=outline.source,
        warnings=outline.warnings,
    )
    return masked(result.model_copy(update={"fixes": rank_fixes(result, parts)}))


def _settle(outline: ResultHeader, score: MetricScore) -> MetricScore:
    if score.metric is not Metric.LLM:
        return score
    # Repeated prose is a finding too, but mending it gains nothing.
    stake = {DUPLICATE.name: score.stakes.get(DUPLICATE.name, 0) * outline.code_share}
    return waive(score.model_copy(update={"stakes": score.stakes | stake}), outline.disabled_rules)


def _interval(
    average: float | None, questions: Sequence[QuestionResult], weight: float
) -> tuple[float, float] | None:
    spread = margin([question.score for question in questions])
    if average is None or spread is None:
        return None
    return max(0.0, average - weight * spread), min(100.0, average + weight * spread)


def _explain(questions: Sequence[QuestionResult], weights: Weights) -> str:
    if not questions:
        return _NO_QUESTIONS if weights.question else _NOT_WEIGHTED
    weakest = min(questions, key=lambda question: (question.score, question.question))
    if len(questions) == 1:
        return weakest.explanation
    answered = sum(question.score >= ANSWERED for question in questions)
    return (
        f"{answered} of {len(questions)} questions score {ANSWERED} or more. The weakest, at "
        f'{rounded(weakest.score)}, is "{weakest.question}" {weakest.explanation}'
    )
