"""Tell when a question's best match was kept from the judge because its example is broken."""

from collections.abc import Sequence

from c7score.judges.protocol import Retrieval
from c7score.results import ANSWERED, ExampleCheck, QuestionResult, StepResult
from c7score.snippets.model import Snippet


def broken_best_match(retrieval: Retrieval, check: ExampleCheck | None) -> Snippet | None:
    """`retrieval` is as search gave it, with its broken blocks still in."""
    if retrieval.pinned or not (check and retrieval.snippets):
        return None
    best = retrieval.snippets[0]
    return best if best.content_hash in check.broken else None


def left_out_note(best: Snippet) -> str:
    return f'The example in "{best.title}", the best match, is broken and was left out.'


def with_left_out(
    step: StepResult, retrievals: Sequence[Retrieval], check: ExampleCheck | None
) -> StepResult:
    """Name the broken example beside each question that went without an answer."""
    questions, causes = [], dict(step.broken_answers)
    for question, retrieval in zip(step.questions, retrievals, strict=True):
        best = broken_best_match(retrieval, check)
        if best and check and _is_unanswered(question):
            blocks = check.broken[best.content_hash]
            code = "\n".join(best.blocks[index].code for index in blocks)
            causes[question.question] = {best.content_hash: code}
            update = {"explanation": f"{question.explanation} {left_out_note(best)}"}
            if question.status == "missing":
                update["page"] = best.source  # The judge would ask for a page that it never saw.
            question = question.model_copy(update=update)
        questions.append(question)
    return step.model_copy(update={"questions": questions, "broken_answers": causes})


def _is_unanswered(question: QuestionResult) -> bool:
    is_low = question.score is not None and question.score < ANSWERED
    return is_low or question.status == "incomplete"
