"""Put the metrics together: the weighted average, its interval, and the method behind them."""

import math
from collections.abc import Iterable, Sequence
from statistics import fmean

from pydantic import Field

from c7score.judges.protocol import JudgeIdentity
from c7score.metrics.fixes import rank_fixes
from c7score.metrics.intervals import margin
from c7score.metrics.llm import waive
from c7score.metrics.masking import masked
from c7score.metrics.rule_metrics import rules_hash
from c7score.model import Model, digest
from c7score.options import Metric, Options, Weights
from c7score.results import (
    ANSWERED,
    Counts,
    Explanations,
    Method,
    QuestionResult,
    Result,
    Scores,
    SourceKind,
    StepResult,
    Usage,
    rounded,
)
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
    disabled_rules: list[str] = Field(default_factory=list)


def make_header(
    library: Library, questions: Sequence[str], judge: JudgeIdentity, options: Options, usage: Usage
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
    return ResultHeader(
        library=library.name,
        counts=Counts(snippets=snippets, prose=len(library.entries) - snippets),
        method=Method.model_validate({**parts, "fingerprint": digest(parts)}),
        warnings=warnings,
        source=library.source,
        usage=usage,
        disabled_rules=disabled,
    )


def aggregate(header: ResultHeader, scores: Iterable[StepResult]) -> Result:
    """A judged metric that was not run is left out of `scores`, and is null in the result."""
    parts = [
        waive(each, header.disabled_rules) if each.metric is Metric.LLM else each for each in scores
    ]
    weights = header.method.weights
    questions = [question for part in parts for question in part.questions]
    values = {part.metric: part.score for part in parts if part.metric}
    if questions:
        values[Metric.QUESTION] = fmean(question.score for question in questions)
    covered = math.fsum(weights.of(metric) for metric in values)
    total = math.fsum(weights.of(metric) * value for metric, value in values.items())
    average = min(100.0, total / covered) if covered else None
    llm = next((part.explanation for part in parts if part.metric is Metric.LLM), _NOT_WEIGHTED)
    findings = [finding for part in parts for finding in part.findings]
    result = Result(
        library=header.library,
        average_score=average,
        interval=_interval(average, questions, weights.question),
        partial=any(weights.of(metric) and metric not in values for metric in Metric),
        scores=Scores.model_validate({metric: values.get(metric) for metric in Metric}),
        explanations=Explanations(question=_explain(questions, weights), llm=llm),
        counts=header.counts,
        questions=questions,
        findings=sorted(findings, key=lambda finding: (finding.path, finding.line, finding.rule)),
        method=header.method,
        usage=sum((part.usage for part in parts), header.usage),
        source=header.source,
        warnings=header.warnings,
    )
    return masked(result.model_copy(update={"fixes": rank_fixes(result, parts)}))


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
