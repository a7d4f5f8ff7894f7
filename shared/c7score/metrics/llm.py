"""The llm metric: unique information, clarity and correct syntax."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from math import fsum

from c7score.judge_table import NO_JUDGE
from c7score.judges.protocol import Judge, PromptedJudge, Rating, SnippetVerdict
from c7score.options import Metric
from c7score.results import Finding, StepResult, Usage
from c7score.rules.copies import Copies
from c7score.rules.duplicate import DUPLICATE
from c7score.rules.judged import INVALID_SYNTAX, UNCLEAR
from c7score.rules.registry import RULES, Violation
from c7score.runtime.progress import Progress, silent
from c7score.snippets.model import Snippet, distinct

UNIQUENESS, CLARITY, SYNTAX = 0.30, 0.30, 0.40
NO_SNIPPETS = Rating(score=0, explanation="There are no code snippets.")


def score_llm(
    judge: Judge,
    snippets: Sequence[Snippet],
    sample_size: int,
    progress: Progress = silent,
    copies: Copies | None = None,
    invalid: Mapping[str, Finding] | None = None,
) -> StepResult:
    """`invalid` has the check step's syntax errors by snippet, for a judge that reads no code."""
    if not snippets:
        return from_rating(NO_SNIPPETS, Usage())
    if isinstance(judge, PromptedJudge) and judge.rates_samples:
        rated = judge.rate_sample(sample_with_copies(snippets, sample_size), progress)
        return from_rating(rated.verdicts[0], rated.usage)
    invalid = {} if invalid is None or isinstance(judge, PromptedJudge) else invalid
    total, unique = len(snippets), len(snippets) - len((copies or Copies(snippets)).find())
    if judge.identity.name == NO_JUDGE:
        errors = [invalid[each.content_hash] for each in snippets if each.content_hash in invalid]
        return _without_judge(total, unique, errors)
    # The lowest content hashes: an unbiased sample that is stable when other snippets change.
    sample = distinct(snippets)[:sample_size]
    judged = judge.review_snippets(sample, progress)
    findings = [
        finding
        for snippet, verdict in zip(sample, judged.verdicts, strict=True)
        for finding in (*_findings(snippet, verdict), invalid.get(snippet.content_hash))
        if finding
    ]
    failed = Counter(each.rule for each in findings)
    clear, valid = len(sample) - failed[UNCLEAR.name], len(sample) - failed[INVALID_SYNTAX]
    share = UNIQUENESS * unique / total + (CLARITY * clear + SYNTAX * valid) / len(sample)
    return StepResult(
        metric=Metric.LLM,
        score=min(100.0, 100 * share),
        explanation=(
            f"{unique} of {total} snippets are unique. Of the {len(sample)} that the judge "
            f"read, {clear} are clear and {valid} show no syntax error."
        ),
        findings=findings,
        stakes={
            UNCLEAR.name: 100 * CLARITY / len(sample),
            INVALID_SYNTAX: 100 * SYNTAX / len(sample),
            # The rule is advisory, but the copies that it reports do lower uniqueness.
            DUPLICATE: 100 * UNIQUENESS / total,
        },
        usage=judged.usage,
    )


def _without_judge(total: int, unique: int, errors: list[Finding]) -> StepResult:
    """The two parts that code can establish, over every snippet, in their usual proportion."""
    valid, point = total - len(errors), 100 / (UNIQUENESS + SYNTAX) / total
    return StepResult(
        metric=Metric.LLM,
        score=min(100.0, point * (UNIQUENESS * unique + SYNTAX * valid)),
        explanation=(
            f"{unique} of {total} snippets are unique, and {valid} show no syntax error. "
            "Clarity is left out, since it needs a judge."
        ),
        findings=errors,
        stakes={INVALID_SYNTAX: point * SYNTAX, DUPLICATE: point * UNIQUENESS},
    )


def syntax_share(judge: str) -> float:
    """How much of the metric is for correct code."""
    return SYNTAX / (UNIQUENESS + SYNTAX) if judge == NO_JUDGE else SYNTAX


def from_rating(rating: Rating, usage: Usage) -> StepResult:
    return StepResult(metric=Metric.LLM, usage=usage, **dict(rating))


def drop_disabled_rules(score: StepResult, disabled: Collection[str]) -> StepResult:
    """Remove the findings of disabled rules, and restore the points that they cost.

    This runs after judging, so that a replay with other rules can reuse a stored score.
    """
    dropped = [finding.rule for finding in score.findings if finding.rule in disabled]
    if not dropped:
        return score
    names = ", ".join(sorted(set(dropped)))
    return score.model_copy(
        update={
            "score": min(100.0, score.score + fsum(score.stakes.get(rule, 0) for rule in dropped)),
            "findings": [finding for finding in score.findings if finding.rule not in disabled],
            "explanation": f"{score.explanation} Switched off, and so not counted: {names}.",
        }
    )


def sample_with_copies(snippets: Sequence[Snippet], size: int) -> list[Snippet]:
    """A custom prompt judges uniqueness itself, so it must see the copies."""
    return sorted(snippets, key=lambda snippet: snippet.content_hash)[:size]


def _findings(snippet: Snippet, verdict: SnippetVerdict) -> Iterator[Finding]:
    for rule, passes in ((UNCLEAR, verdict.clear), (RULES[INVALID_SYNTAX], verdict.valid_syntax)):
        if not passes:
            yield rule.finding(snippet, Violation(verdict.reason or rule.reason))
