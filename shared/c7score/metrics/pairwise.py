"""The judged metrics under a prompt that shows two libraries at once."""

from collections.abc import Sequence

from c7score.errors import InputError
from c7score.judges.protocol import Judge, PromptedJudge, Retrieval
from c7score.metrics.llm import NO_SNIPPETS, from_rating, sample_with_copies
from c7score.metrics.question import Known, question_score
from c7score.results import StepResult, Usage
from c7score.runtime.progress import Progress, silent
from c7score.snippets.model import Snippet


def score_question_pairs(
    judge: Judge,
    first: Sequence[Retrieval],
    second: Sequence[Retrieval],
    progress: Progress = silent,
    known: Sequence[Known] = (Known(), Known()),
) -> tuple[StepResult, StepResult]:
    shown = zip(map(known[0].for_judge, first), map(known[1].for_judge, second), strict=True)
    pairs = [(a, b) for a, b in shown if a.snippets or b.snippets]
    judged = _prompted(judge).grade_answer_pairs(pairs, progress)
    rated = list(zip(pairs, judged.verdicts, strict=True))
    answers = [verdict.first.as_answer() for (a, _), verdict in rated if a.snippets]
    others = [verdict.second.as_answer() for (_, b), verdict in rated if b.snippets]
    return (
        question_score(first, answers, judged.usage, judge, known[0]),
        question_score(second, others, _free(judged.usage), judge, known[1]),
    )


def score_llm_pair(
    judge: Judge,
    first: Sequence[Snippet],
    second: Sequence[Snippet],
    sample_size: int,
    progress: Progress = silent,
) -> tuple[StepResult, StepResult]:
    if not (first or second):
        return from_rating(NO_SNIPPETS, Usage()), from_rating(NO_SNIPPETS, Usage())
    one, other = sample_with_copies(first, sample_size), sample_with_copies(second, sample_size)
    judged = _prompted(judge).rate_sample_pair(one, other, progress)
    [verdict] = judged.verdicts
    return (
        from_rating(verdict.first if first else NO_SNIPPETS, judged.usage),
        from_rating(verdict.second if second else NO_SNIPPETS, _free(judged.usage)),
    )


def _free(usage: Usage) -> Usage:
    """The calls serve both libraries, and are charged only to the first."""
    return Usage(model_versions=usage.model_versions)


def _prompted(judge: Judge) -> PromptedJudge:
    if not isinstance(judge, PromptedJudge):
        raise InputError(f"the {judge.identity.name} judge cannot follow a pairwise prompt.")
    return judge
