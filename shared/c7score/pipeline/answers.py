"""Answer the pinned questions from the key."""

from collections.abc import Sequence
from dataclasses import replace

from c7score.answers.key import AnswerKey
from c7score.answers.lookup import Lookup
from c7score.judges.protocol import Retrieval
from c7score.pipeline.retrieval import FEW_SECTIONS, search_library
from c7score.snippets.model import Library


def apply_key(key: AnswerKey, library: Library, retrievals: Sequence[Retrieval]) -> list[Retrieval]:
    """Pinned questions that were not searched are added: a lost answer fails at any weight."""
    lookup = Lookup(library)
    pinned = {each.question: lookup.look_up(each) for each in key.answers if each.is_pinned}
    if not library.on_context7:
        pinned |= _with_advice(library, list(pinned.values()))
    return [*(pinned.pop(each.question, each) for each in retrievals), *pinned.values()]


def _with_advice(library: Library, retrievals: Sequence[Retrieval]) -> dict[str, Retrieval]:
    """The answers that a search for the question alone does not find."""
    answered = [each for each in retrievals if each.snippets]
    questions = [each.question for each in answered]
    searched = search_library(library, questions, [[each] for each in questions], FEW_SECTIONS)
    advised = {}
    for each, found in zip(answered, searched, strict=True):
        assert each.pinned
        holders = {snippet for snippet, _ in each.pinned.places}
        if holders.isdisjoint(snippet.content_hash for snippet in found.snippets):
            advice = (
                f'A search for this question does not find "{each.snippets[0].title}" in '
                f"{each.pinned.page}. Reword its heading or first sentence in the question's words."
            )
            advised[each.question] = replace(each, pinned=replace(each.pinned, advice=advice))
    return advised
