"""The judged metrics under a prompt that shows two libraries at once.

Models favour a position, so each prompt runs in both orders and a library gets the mean. The calls
serve both libraries; their usage is booked once, to the first.
"""

from collections.abc import Sequence

from c7score.errors import InputError
from c7score.judges.protocol import Judge, PairVerdict, PromptedJudge, Rating, Retrieval
from c7score.metrics.llm import NO_SNIPPETS, sample_with_copies
from c7score.metrics.question import question_score
from c7score.options import Metric
from c7score.results import StepResult, Usage
from c7score.runtime.progress import Progress, silent
from c7score.snippets.model import Snippet


def score_question_pairs(
    judge: Judge,
    first: Sequence[Retrieval],
    second: Sequence[Retrieval],
    progress: Progress = silent,
) -> tuple[StepResult, StepResult]:
    pairs = [(a, b) for a, b in zip(first, second, strict=True) if a.snippets or b.snippets]
    judged = _prompted(judge).grade_answer_pairs(pairs, progress)
    means = _means(judged.verdicts)

    def result_for(index: int, retrievals: Sequence[Retrieval]) -> StepResult:
        answered = [
            ratings[index].as_answer()
            for pair, ratings in zip(pairs, means, strict=True)
            if pair[index].snippets
        ]
        return question_score(retrievals, answered, _share(judged.usage, index))

    return result_for(0, first), result_for(1, second)


def score_llm_pair(
    judge: Judge,
    first: Sequence[Snippet],
    second: Sequence[Snippet],
    sample_size: int,
    progress: Progress = silent,
) -> tuple[StepResult, StepResult]:
    nothing = Rating(score=0, explanation=NO_SNIPPETS)
    ratings, usage = (nothing, nothing), Usage()
    if first or second:
        judged = _prompted(judge).rate_sample_pair(
            sample_with_copies(first, sample_size),
            sample_with_copies(second, sample_size),
            progress,
        )
        [ratings], usage = _means(judged.verdicts), judged.usage

    def result_for(index: int, snippets: Sequence[Snippet]) -> StepResult:
        rating = ratings[index] if snippets else nothing
        return StepResult(
            metric=Metric.LLM,
            score=rating.score,
            explanation=rating.explanation,
            usage=_share(usage, index),
        )

    return result_for(0, first), result_for(1, second)


def _means(verdicts: Sequence[PairVerdict]) -> list[tuple[Rating, Rating]]:
    half = len(verdicts) // 2
    return [
        (_mean(given.first, swapped.second), _mean(swapped.first, given.second))
        for given, swapped in zip(verdicts[:half], verdicts[half:], strict=True)
    ]


def _mean(leading: Rating, following: Rating) -> Rating:
    return Rating(score=(leading.score + following.score) / 2, explanation=leading.explanation)


def _share(usage: Usage, index: int) -> Usage:
    return Usage(model_versions=usage.model_versions) if index else usage


def _prompted(judge: Judge) -> PromptedJudge:
    if not isinstance(judge, PromptedJudge):
        raise InputError(f"the {judge.identity.name} judge cannot follow a pairwise prompt.")
    return judge
