"""The llm metric: unique information, clarity and correct syntax."""

from collections.abc import Iterator, Sequence

from c7score.judges.protocol import Judge, PromptedJudge, SnippetVerdict
from c7score.metrics.uniqueness import find_copies
from c7score.options import Metric
from c7score.progress import Progress, silent
from c7score.results import Finding, MetricScore
from c7score.rules.judged import INVALID_SYNTAX, UNCLEAR
from c7score.rules.registry import Breach
from c7score.snippets.model import Snippet, distinct

UNIQUENESS, CLARITY, SYNTAX = 0.30, 0.30, 0.40
NO_SNIPPETS = "There are no code snippets."


def score_llm(
    judge: Judge, snippets: Sequence[Snippet], sample_size: int, progress: Progress = silent
) -> MetricScore:
    if not snippets:
        return MetricScore(metric=Metric.LLM, score=0, explanation=NO_SNIPPETS)
    if isinstance(judge, PromptedJudge) and judge.rates_samples:
        rated = judge.rate_sample(sample_with_copies(snippets, sample_size), progress)
        [rating] = rated.verdicts
        return MetricScore(
            metric=Metric.LLM, score=rating.score, explanation=rating.explanation, usage=rated.usage
        )
    # The lowest content hashes: a fair sample that stays put when other snippets change.
    sample = distinct(snippets)[:sample_size]
    judged = judge.review_snippets(sample, progress)
    unique = len(snippets) - len(find_copies(snippets))
    clear = sum(verdict.clear for verdict in judged.verdicts)
    valid = sum(verdict.valid_syntax for verdict in judged.verdicts)
    share = UNIQUENESS * unique / len(snippets) + (CLARITY * clear + SYNTAX * valid) / len(sample)
    return MetricScore(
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
            INVALID_SYNTAX.name: 100 * SYNTAX / len(sample),
            # The rule only advises, but the copies that it names do count against uniqueness.
            "duplicate": 100 * UNIQUENESS / len(snippets),
        },
        usage=judged.usage,
    )


def sample_with_copies(snippets: Sequence[Snippet], size: int) -> list[Snippet]:
    """A custom prompt judges uniqueness itself, so it must see the copies."""
    return sorted(snippets, key=lambda snippet: snippet.content_hash)[:size]


def _findings(snippet: Snippet, verdict: SnippetVerdict) -> Iterator[Finding]:
    for passed, rule in ((verdict.clear, UNCLEAR), (verdict.valid_syntax, INVALID_SYNTAX)):
        if not passed:
            yield rule.finding(snippet, Breach(verdict.reason or rule.reason))
