"""Look for an answer key's quotes in a library, in place of asking a judge."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from c7score.judges.protocol import PinnedAnswer, Retrieval
from c7score.pipeline.retrieval import FEW_SECTIONS, search_library
from c7score.questions.answer_key import Answer, AnswerKey
from c7score.results import Status
from c7score.snippets.model import Library, Snippet
from c7score.snippets.near_quotes import NearQuote, near_quotes
from c7score.snippets.quote_index import Passage, Place, QuoteIndex, page_of

_FOUND = "The pinned quote is in the docs."
_MISSING = "The answer key says that the docs have no answer."
_CHANGED = "The pinned quote has been edited. Run `c7score pin` to confirm the answer."
_LOST = "The pinned quote is nowhere in the docs. Restore it, or run `c7score pin`."


def apply_key(key: AnswerKey, library: Library, retrievals: Sequence[Retrieval]) -> list[Retrieval]:
    """Pinned questions that were not searched are added: a lost answer fails at any weight."""
    lookup = Lookup(library)
    pinned = {each.question: lookup.look_up(each) for each in key.answers if each.is_pinned}
    if not library.on_context7:
        pinned |= _with_advice(library, list(pinned.values()))
    return [*(pinned.pop(each.question, each) for each in retrievals), *pinned.values()]


class Lookup:
    def __init__(self, library: Library) -> None:
        self._library = library

    @cached_property
    def _index(self) -> QuoteIndex:
        return QuoteIndex(self._library.entries)

    def look_up(self, answer: Answer) -> Retrieval:
        """The retrieval holds the section that answers, if there is one."""
        if answer.quote is None:
            reason, score = answer.note or _MISSING, answer.score or 0
            pinned = PinnedAnswer("missing", score, reason, page=answer.page)
            return Retrieval(answer.question, (), pinned=pinned)
        if found := self._places(answer.quote, answer.page):
            return _found(answer, answer.status, answer.note or _FOUND, found)
        near = [e for e in self._near(answer.quote, answer.page) if e.mark not in answer.lookalikes]
        if near and near[0].has_names:
            return _found(answer, "changed", _CHANGED, [near[0].place])
        # If the check finds the near text broken, that is the better name for the loss.
        places = _stored([each.place for each in near[:1]])
        lost = PinnedAnswer("lost", 0, _LOST, answer.quote, answer.page, places)
        return Retrieval(answer.question, (), pinned=lost)

    def lookalikes(self, quote: str, page: str) -> list[str]:
        """The marks of other text on the page that could pass for an edit of the quote."""
        holders = {id(each) for place in self._index.find(quote) for each in place}
        others = [each for each in self._page(page) if id(each) not in holders]
        return sorted({each.mark for each in near_quotes(quote, others) if each.has_names})

    def _places(self, quote: str, page: str) -> list[Place]:
        """Those on the pinned page come first."""
        found = self._index.find(quote)
        here = [place for place in found if is_on(place[0].snippet, page)]
        elsewhere = [place for place in found if not is_on(place[0].snippet, page)]
        # A page that only prints an example's words does not mend it.
        if (kinds := set(map(_language, here))) and None not in kinds:
            elsewhere = [place for place in elsewhere if _language(place) in kinds]
        return here + elsewhere

    def _near(self, quote: str, page: str) -> list[NearQuote]:
        return near_quotes(quote, self._page(page))

    def _page(self, page: str) -> list[Passage]:
        return [each for each in self._index.passages if is_on(each.snippet, page)]


def is_on(snippet: Snippet, page: str) -> bool:
    """The page may be named from the docs' folder, or from one above it."""
    page = page.replace("\\", "/").removeprefix("./")
    return bool(page) and (page == snippet.source or f"/{snippet.path}".endswith(f"/{page}"))


def _language(place: Place) -> str | None:
    """None for prose."""
    return next((e.snippet.blocks[e.block].language for e in place if e.block is not None), None)


def _found(answer: Answer, status: Status, reason: str, places: Sequence[Place]) -> Retrieval:
    section = places[0][0].snippet
    score = 100 if answer.score is None else answer.score
    quote = answer.quote or ""
    pinned = PinnedAnswer(status, score, reason, quote, page_of(section), _stored(places))
    return Retrieval(answer.question, (section,), pinned=pinned)


def _stored(places: Sequence[Place]) -> tuple[tuple[str, int | None], ...]:
    """A quote of both prose and code stands or falls with its code."""
    deciding = (
        each
        for place in places
        for each in [part for part in place if part.block is not None] or place
    )
    return tuple(dict.fromkeys((each.snippet.content_hash, each.block) for each in deciding))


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
