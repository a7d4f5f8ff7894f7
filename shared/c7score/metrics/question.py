"""The question metric: how well the retrieved snippets answer each question."""

from collections.abc import Sequence
from statistics import fmean

from c7score.judges.protocol import AnswerVerdict, Judge, Retrieval
from c7score.options import Metric
from c7score.results import Evidence, QuestionResult, StepResult, Usage
from c7score.runtime.progress import Progress, silent
from c7score.snippets.model import Snippet
from c7score.text.masking import mask

_EXCERPT_LENGTH = 500
_NOTHING_RETRIEVED = AnswerVerdict(
    relevance=0, coverage=0, practicality=0, reason="No snippet was retrieved for this question."
)


def score_questions(
    judge: Judge, retrievals: Sequence[Retrieval], progress: Progress = silent
) -> StepResult:
    judged = judge.grade_answers([each for each in retrievals if each.snippets], progress)
    return question_score(retrievals, judged.verdicts, judged.usage)


def question_score(
    retrievals: Sequence[Retrieval], answered: Sequence[AnswerVerdict], usage: Usage
) -> StepResult:
    """`answered` holds a verdict for each retrieval that has snippets."""
    verdicts = iter(answered)
    questions = [
        _question_result(retrieval, next(verdicts) if retrieval.snippets else _NOTHING_RETRIEVED)
        for retrieval in retrievals
    ]
    return StepResult(
        metric=Metric.QUESTION,
        score=fmean(question.score for question in questions),
        questions=questions,
        usage=usage,
    )


def _question_result(retrieval: Retrieval, verdict: AnswerVerdict) -> QuestionResult:
    return QuestionResult(
        question=retrieval.question,
        score=verdict.score,
        explanation=verdict.reason,
        evidence=[_evidence(snippet) for snippet in retrieval.snippets],
    )


def _evidence(snippet: Snippet) -> Evidence:
    # Mask before truncating, or a partial key could go unrecognized.
    body = mask(snippet.code or snippet.description)
    return Evidence(
        title=snippet.title,
        source=snippet.source,
        path=snippet.path,
        line=snippet.line,
        excerpt=body if len(body) <= _EXCERPT_LENGTH else body[:_EXCERPT_LENGTH] + "…",
    )
