"""Judge one question against the context that is given, with no retrieval."""

from c7score.judges.embedded.language import language_warnings
from c7score.judges.protocol import Judge, Retrieval
from c7score.metrics.estimate import qa_estimate
from c7score.metrics.masking import masked
from c7score.metrics.question import score_questions
from c7score.questions.parsing import check_questions
from c7score.readers.context import read_context
from c7score.results import QAResult
from c7score.runtime.progress import Progress, silent


def score_answer(
    judge: Judge, question: str, context: str, progress: Progress = silent
) -> QAResult:
    (question,) = check_questions([question], "the request")
    retrieval = Retrieval(question, read_context(context), given=True)
    scored = score_questions(judge, [retrieval], progress)
    (verdict,) = scored.questions
    assert verdict.score is not None
    is_estimate = verdict.status == "estimated"
    result = QAResult(
        score=verdict.score,
        explanation=verdict.explanation,
        status=verdict.status,
        quote=verdict.quote,
        page=verdict.page,
        estimate=qa_estimate() if is_estimate else None,
        warnings=language_warnings(retrieval.snippets, [question]) if is_estimate else [],
        judge=judge.identity.name,
        model=judge.identity.model,
        usage=scored.usage,
    )
    return masked(result)
