"""The llm metric: unique information, clarity and correct syntax."""

from collections.abc import Collection, Iterator, Sequence
from math import fsum

from c7score.code.syntax.blocks import error_line, first_error
from c7score.judges.protocol import Judge, PromptedJudge, Rating, SnippetVerdict
from c7score.judges.registry import NO_JUDGE
from c7score.options import Metric
from c7score.results import Finding, StepResult, Usage
from c7score.rules.copies import Copies
from c7score.rules.duplicate import DUPLICATE
from c7score.rules.judged import INVALID_SYNTAX, UNCLEAR, invalid_syntax
from c7score.rules.registry import RULES, RuleContext, Violation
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
) -> StepResult:
    if not snippets:
        return from_rating(NO_SNIPPETS, Usage())
    if isinstance(judge, PromptedJudge) and judge.rates_samples:
        rated = judge.rate_sample(sample_with_copies(snippets, sample_size), progress)
        return from_rating(rated.verdicts[0], rated.usage)
    # The lowest content hashes: an unbiased sample that is stable when other snippets change.
    sample = distinct(snippets)[:sample_size]
    judged = judge.review_snippets(sample, progress)
    unique = len(snippets) - len((copies or Copies(snippets)).find())
    clear = sum(verdict.clear for verdict in judged.verdicts)
    valid = sum(verdict.valid_syntax for verdict in judged.verdicts)
    share = UNIQUENESS * unique / len(snippets) + (CLARITY * clear + SYNTAX * valid) / len(sample)
    return StepResult(
        metric=Metric.LLM,
        score=min(100.0, 100 * share),
        explanation=(
            f"{unique} of {len(snippets)} snippets are unique. Of the {len(sample)} that the judge "
            f"read, {clear} are clear and {valid} show no syntax error."
        ),
        findings=[
            finding
            for snippet, verdict in zip(sample, judged.verdicts, strict=True)
            for finding in _findings(snippet, verdict)
        ],
        stakes={
            UNCLEAR.name: 100 * CLARITY / len(sample),
            INVALID_SYNTAX: 100 * SYNTAX / len(sample),
            # The rule is advisory, but the copies that it reports do lower uniqueness.
            DUPLICATE: 100 * UNIQUENESS / len(snippets),
        },
        usage=judged.usage,
    )


def score_llm_without_judge(context: RuleContext) -> StepResult:
    """The two parts that code can establish, over every snippet, in their usual proportion."""
    total, rule = len(context.snippets), RULES[INVALID_SYNTAX]
    if not total:
        return from_rating(NO_SNIPPETS, Usage())
    unique = total - len(context.copies.find())
    invalid = {id(each): rule.finding(each, found) for each, found in invalid_syntax(context)}
    valid, point = total - len(invalid), 100 / (UNIQUENESS + SYNTAX) / total
    return StepResult(
        metric=Metric.LLM,
        score=min(100.0, point * (UNIQUENESS * unique + SYNTAX * valid)),
        explanation=(
            f"{unique} of {total} snippets are unique, and {valid} show no syntax error. "
            "Clarity is left out, since it needs a judge."
        ),
        findings=list(invalid.values()),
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
    if not verdict.clear:
        # The embedded judge gives the syntax error first, which has a finding of its own.
        error = first_error(snippet)
        reason = verdict.reason.removeprefix(f"{error}; ") if error else verdict.reason
        yield UNCLEAR.finding(snippet, Violation(reason or UNCLEAR.reason))
    if not verdict.valid_syntax:
        violation = Violation(verdict.reason or RULES[INVALID_SYNTAX].reason, error_line(snippet))
        yield RULES[INVALID_SYNTAX].finding(snippet, violation)
