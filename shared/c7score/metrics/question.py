"""The question metric: how well the retrieved snippets answer each question."""

from collections.abc import Sequence
from statistics import fmean

from c7score.judge_table import NO_JUDGE
from c7score.judges.protocol import AnswerVerdict, Judge, PinnedAnswer, PromptedJudge, Retrieval
from c7score.metrics.evidence import EvidenceBuilder
from c7score.options import Metric
from c7score.results import QuestionResult, StepResult, Usage
from c7score.runtime.progress import Progress, silent

_NOTHING_RETRIEVED = "No snippet was retrieved for this question."
_UNJUDGED = "No judge has read the docs for it, and no answer key pins it."
_NEAREST = 5


def score_questions(
    judge: Judge, retrievals: Sequence[Retrieval], progress: Progress = silent
) -> StepResult:
    if judge.identity.name == NO_JUDGE:
        return question_score(retrievals, [], Usage(), judge)
    judged = judge.grade_answers(list(filter(needs_judge, retrievals)), progress)
    return question_score(retrievals, judged.verdicts, judged.usage, judge)


def needs_judge(retrieval: Retrieval) -> bool:
    return bool(retrieval.snippets) and not retrieval.pinned


def question_score(
    retrievals: Sequence[Retrieval], answered: Sequence[AnswerVerdict], usage: Usage, judge: Judge
) -> StepResult:
    """`answered` holds a verdict for each retrieval that needs the judge."""
    verdicts, builder = iter(answered), EvidenceBuilder()
    nothing = AnswerVerdict(
        relevance=0,
        coverage=0,
        practicality=0,
        reason=_NOTHING_RETRIEVED,
        status="missing" if isinstance(judge, PromptedJudge) else "estimated",
    )

    def outcome(retrieval: Retrieval) -> QuestionResult:
        if retrieval.pinned:
            return _from_key(retrieval, retrieval.pinned, builder)
        if judge.identity.name == NO_JUDGE:
            return _unjudged(retrieval, builder)
        return _from_verdict(retrieval, next(verdicts) if retrieval.snippets else nothing, builder)

    questions = list(map(outcome, retrievals))
    return StepResult(
        metric=Metric.QUESTION,
        score=mean_score(questions) or 0,
        questions=questions,
        usage=usage,
        broken_answers={
            each.question: _pinned_code(each, each.pinned)
            for each in retrievals
            if each.pinned and each.pinned.status == "broken"
        },
    )


def mean_score(questions: Sequence[QuestionResult]) -> float | None:
    """Of those that have a score."""
    scores = [each.score for each in questions if each.score is not None]
    return fmean(scores) if scores else None


def _pinned_code(retrieval: Retrieval, pinned: PinnedAnswer) -> dict[str, str]:
    code = {content_hash: "" for content_hash, _ in pinned.places}
    for snippet in retrieval.snippets:
        for index, block in enumerate(snippet.blocks):
            if (snippet.content_hash, index) in pinned.places:
                code[snippet.content_hash] += block.code
    return code


def _from_verdict(
    retrieval: Retrieval, verdict: AnswerVerdict, builder: EvidenceBuilder
) -> QuestionResult:
    snippets = list(retrieval.snippets)
    if verdict.snippet is not None:
        snippets.insert(0, snippets.pop(verdict.snippet))
    return QuestionResult(
        question=retrieval.question,
        score=verdict.score,
        explanation=verdict.reason,
        evidence=builder.build(snippets, verdict.quote, first_decides=verdict.snippet is not None),
        status=verdict.status,
        quote=verdict.quote,
        page=verdict.page or (snippets[0].source if verdict.snippet is not None else ""),
    )


def _unjudged(retrieval: Retrieval, builder: EvidenceBuilder) -> QuestionResult:
    return QuestionResult(
        question=retrieval.question,
        score=None,
        explanation=_UNJUDGED,
        evidence=builder.build(retrieval.snippets[:_NEAREST], "", first_decides=False),
        status="unjudged",
    )


def _from_key(
    retrieval: Retrieval, pinned: PinnedAnswer, builder: EvidenceBuilder
) -> QuestionResult:
    return QuestionResult(
        question=retrieval.question,
        score=pinned.score,
        explanation=pinned.reason,
        evidence=builder.build(retrieval.snippets, pinned.quote, first_decides=True),
        status=pinned.status,
        quote=pinned.quote,
        page=pinned.page,
        current=pinned.current,
        pinned=True,
        advice=pinned.advice,
    )
