"""Combine the metrics into a result: the weighted average, its interval and the fixes."""

from collections.abc import Iterable, Sequence
from math import fsum
from statistics import fmean

from pydantic import Field

from c7score.judges.embedded.language import language_warnings
from c7score.judges.protocol import JudgeIdentity
from c7score.metrics.estimate import ESTIMATING_JUDGE, estimate
from c7score.metrics.examples import charge_broken_examples, merge_findings
from c7score.metrics.figures import figure
from c7score.metrics.fixes import rank_fixes
from c7score.metrics.intervals import margin
from c7score.metrics.llm import drop_disabled_rules
from c7score.metrics.masking import masked
from c7score.metrics.rule_metrics import rules_hash
from c7score.model import Model, digest
from c7score.options import Metric, Options, Weights
from c7score.results import (
    ANSWERED,
    FAILED,
    Counts,
    ExampleCheck,
    ExampleCounts,
    Explanations,
    Method,
    QuestionResult,
    Result,
    Scores,
    Skipped,
    SourceKind,
    StepResult,
    Usage,
)
from c7score.snippets.model import Library

_NOT_WEIGHTED = "Not scored: its weight is 0."
_NO_QUESTIONS = "Not scored: no questions were given."
_NOT_JUDGED = "Not scored: no question has a verdict."


class ResultHeader(Model):
    """The parts of a result that are known before any metric runs."""

    library: str
    counts: Counts
    method: Method
    warnings: list[str]
    skipped: list[Skipped] = Field(default_factory=list)
    source: SourceKind = "file"
    usage: Usage = Field(default_factory=Usage, description="Spent on questions and snippets.")
    disabled_rules: list[str] = Field(default_factory=list)
    language_warnings: list[str] = Field(default_factory=list)
    pages: dict[str, str] = Field(default_factory=dict, description="By name, a docs page's path.")


def make_header(
    library: Library,
    questions: Sequence[str],
    judge: JudgeIdentity,
    options: Options,
    usage: Usage,
    answers: str = "",
) -> ResultHeader:
    weights, disabled = options.weights, options.disabled_rules
    counts = library.counts
    warnings = list(library.warnings)
    if not counts.snippets:
        # Search gives only a sample, which says nothing of the rest of the library.
        lack = (
            "Context7 sent no code snippets for {}"
            if library.on_context7
            else "{} has no code snippets"
        )
        warnings.append(f"{lack.format(library.name)}, so the four code metrics are 0.")
    parts = {
        "judge": judge.name,
        "model": judge.model,
        "weights": weights.model_dump(),
        "prompts": digest(judge.prompts, options.sample_size),
        "rules": rules_hash(disabled),
        "questions": digest(sorted(questions) if weights.question else []),
    }
    if answers:
        parts["answers"] = answers
    return ResultHeader(
        library=library.name,
        counts=counts,
        skipped=list(library.skipped),
        method=Method.model_validate({**parts, "fingerprint": digest(parts)}),
        warnings=warnings,
        source=library.source,
        usage=usage,
        disabled_rules=disabled,
        pages={each.source: each.path for each in library.entries}
        if library.source == "docs" and answers
        else {},
        language_warnings=language_warnings(library.entries, questions)
        if judge.name == ESTIMATING_JUDGE
        else [],
    )


def aggregate(header: ResultHeader, scores: Iterable[StepResult]) -> Result:
    """A judged metric that was not run is left out of `scores`, and is null in the result."""
    disabled, weights = header.disabled_rules, header.method.weights
    parts = [drop_disabled_rules(s, disabled) if s.metric is Metric.LLM else s for s in scores]
    checked = next((part for part in parts if part.check), StepResult(metric=None, score=0))
    check = checked.check or ExampleCheck(examples=ExampleCounts())
    parts = [
        charge_broken_examples(part, checked, header.counts.snippets, header.method.judge)
        if part.metric is Metric.LLM
        else part
        for part in parts
    ]
    method = header.method
    if check.rules:
        fingerprint = digest(method.fingerprint, check.rules)
        method = method.model_copy(update={"api": check.rules, "fingerprint": fingerprint})
    questions = [question for part in parts for question in part.questions]
    judged = [each.score for each in questions if each.score is not None]
    values = {part.metric: part.score for part in parts if part.metric and not part.questions}
    if judged:
        values[Metric.QUESTION] = fmean(judged)
    unscored = any(weights.of(metric) and metric not in values for metric in Metric)
    partial = unscored or len(judged) < len(questions)
    covered = fsum(weights.of(metric) for metric in values)
    total = fsum(weights.of(metric) * value for metric, value in values.items())
    average = min(100.0, total / covered) if covered else None
    interval, spread = None, margin(judged)
    if average is not None and spread is not None and not partial:
        half_width = weights.question * spread
        interval = max(0.0, average - half_width), min(100.0, average + half_width)
    llm = next((part.explanation for part in parts if part.metric is Metric.LLM), _NOT_WEIGHTED)
    all_pinned = bool(questions) and all(question.pinned for question in questions)
    result = Result(
        library=header.library,
        average_score=average,
        interval=interval,
        partial=partial,
        estimate=estimate(header.library, questions),
        scores=Scores.model_validate({metric: values.get(metric) for metric in Metric}),
        explanations=Explanations(question=_explain(questions, weights), llm=llm),
        counts=header.counts,
        skipped=header.skipped,
        questions=questions,
        findings=[each for each in merge_findings(parts) if each.rule not in disabled],
        packages=check.packages,
        uses=check.uses,
        spared=check.spared,
        examples=check.examples,
        coverage=check.coverage,
        obstacles=check.obstacles,
        blocks=check.blocks,
        method=method,
        usage=sum((part.usage for part in parts), header.usage),
        source=header.source,
        warnings=header.warnings + ([] if all_pinned else header.language_warnings) + check.notes,
    )
    return masked(result.model_copy(update={"fixes": rank_fixes(result, parts, header.pages)}))


def _explain(questions: Sequence[QuestionResult], weights: Weights) -> str:
    if not questions:
        return _NO_QUESTIONS if weights.question else _NOT_WEIGHTED
    questions = [each for each in questions if each.score is not None]
    if not questions:
        return _NOT_JUDGED
    weakest = min(questions, key=lambda q: (q.status not in FAILED, q.score, q.question))
    if len(questions) == 1:
        return weakest.explanation
    high = sum((question.score or 0) >= ANSWERED for question in questions)
    reach = "are estimated at" if all(q.status == "estimated" for q in questions) else "score"
    return (
        f"{high} of {len(questions)} questions {reach} {ANSWERED} or more. The weakest, at "
        f'{figure(weakest.score)}, is "{weakest.question}" {weakest.explanation}'
    )
