"""Look for an answer key's quotes in a library, in place of asking a judge."""

from collections.abc import Sequence
from dataclasses import replace

from c7score.judges.protocol import PinnedAnswer, Retrieval
from c7score.questions.answer_key import Answer, AnswerKey
from c7score.snippets.model import Library
from c7score.snippets.quotes import occurrences


def apply_key(key: AnswerKey, library: Library, retrievals: Sequence[Retrieval]) -> list[Retrieval]:
    answers = key.by_question
    return [
        _look_up(answer, library, each)
        if (answer := answers.get(each.question)) and answer.is_pinned
        else each
        for each in retrievals
    ]


def _look_up(answer: Answer, library: Library, retrieval: Retrieval) -> Retrieval:
    if answer.quote is None:
        reason = answer.note or "The answer key says that the docs have no answer."
        pinned = PinnedAnswer("missing", answer.score or 0, reason, page=answer.page)
        return replace(retrieval, snippets=(), pinned=pinned)
    found = [each for entry in library.entries for each in occurrences(entry, answer.quote)]
    if not found:
        reason = "The pinned quote is nowhere in the docs."
        pinned = PinnedAnswer("lost", 0, reason, answer.quote, answer.page)
        return replace(retrieval, snippets=(), pinned=pinned)
    first = found[0].snippet
    pinned = PinnedAnswer(
        answer.status,
        100 if answer.score is None else answer.score,
        answer.note or "The pinned quote is in the docs.",
        answer.quote,
        first.source,
        tuple((each.snippet.content_hash, each.block) for each in found),
    )
    return replace(retrieval, snippets=(first,), pinned=pinned)
