"""Look for an answer key's quotes in a library, in place of asking a judge."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import PurePosixPath

from c7score.judges.protocol import PinnedAnswer, Retrieval
from c7score.metrics.names import names_page
from c7score.packages.intent import is_wrong, wrong_lines
from c7score.pipeline.retrieval import FEW_SECTIONS, search_library
from c7score.questions.answer_key import Answer, AnswerKey
from c7score.results import Status
from c7score.snippets.live_code import is_live
from c7score.snippets.model import Library, Snippet
from c7score.snippets.near_quotes import NearQuote, near_quotes
from c7score.snippets.quote_index import Passage, Place, QuoteIndex, page_of
from c7score.snippets.quotes import squeezed

_FOUND = "The pinned quote is in the docs."
_MISSING = "The answer key says that the docs have no answer."
_CHANGED = "The pinned quote has been edited. Pin it again to confirm the answer."
_LOST = "The pinned quote is nowhere in the docs. Restore it, or pin it again."
_SHORT = "The pinned quote is so short that other text can match it. Quote a sentence or a line."
_UNLISTED = (
    "Similar text on the page could pass for this answer if it were deleted. Pin it again "
    "to record it."
)
_SHORTEST_QUOTE = 10
_INCOMPLETE_SCORE = 50
_NOT_CODE = frozenset({"text", "txt", "none", "plain", "plaintext", "output", "markdown", "md"})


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
            advice = self._advice(answer.quote, answer)
            return _found(answer, answer.status, answer.note or _FOUND, found, advice)
        near = [e for e in self._near(answer.quote, answer.page) if e.mark not in answer.lookalikes]
        # With no list of what stood on the page before, any similar text may have been there.
        edits = [e for e in near if e.has_names and (answer.lookalikes or e.is_very_close)]
        if edits:
            return _found(answer, "changed", _CHANGED, [edits[0].place])
        # If the check finds the near text broken, that is the better name for the loss.
        places = _stored([each.place for each in near[:1]])
        lost = PinnedAnswer("lost", 0, self._why_lost(answer), answer.quote, answer.page, places)
        return Retrieval(answer.question, (), pinned=lost)

    def lookalikes(self, quote: str, page: str) -> list[str]:
        """The marks of other text on the page that could pass for an edit of the quote."""
        holders = {(id(e.snippet), e.text) for place in self._index.find(quote) for e in place}
        others = [e for e in self._page(page) if (id(e.snippet), e.text) not in holders]
        return sorted({each.mark for each in near_quotes(quote, others) if each.has_names})

    def findable(self, quote: str) -> str:
        """The quote, or its whole lines if it was cut from inside a word or a comment."""
        return quote if self._index.find(quote) else self._index.whole_lines(quote)

    def _advice(self, quote: str, answer: Answer) -> str:
        if len(squeezed(quote)) < _SHORTEST_QUOTE:
            return _SHORT
        unlisted = set(self.lookalikes(quote, answer.page)).difference(answer.lookalikes)
        return _UNLISTED if unlisted else ""

    def _why_lost(self, answer: Answer) -> str:
        skipped = self._library.skipped
        if not skipped or self._page(answer.page):
            return _LOST
        name = PurePosixPath(answer.page).name
        first = min(skipped, key=lambda each: PurePosixPath(each.path).name != name)
        count = sum(each.pages for each in skipped)
        pages = "1 page was skipped:" if count == 1 else f"{count:,} pages were skipped, such as"
        return f"{_LOST} It may have moved to a page that is not read. {pages} {first.path}."

    def _places(self, quote: str, page: str) -> list[Place]:
        """Those on the pinned page come first, and examples before mentions."""
        found = sorted(self._index.find(quote), key=lambda place: not any(map(_is_example, place)))
        here = [place for place in found if is_on(place[0].snippet, page)]
        elsewhere = [place for place in found if not is_on(place[0].snippet, page)]
        # A copy in another language does not mend an example.
        if kinds := {each.language for place in here for each in place if _is_example(each)}:
            elsewhere = [p for p in elsewhere if any(each.language in kinds for each in p)]
        return here + elsewhere

    def _near(self, quote: str, page: str) -> list[NearQuote]:
        return near_quotes(quote, self._page(page))

    def _page(self, page: str) -> list[Passage]:
        return [each for each in self._index.passages if is_on(each.snippet, page)]


def is_on(snippet: Snippet, page: str) -> bool:
    return names_page(page, snippet.source, snippet.path)


def _is_example(part: Passage) -> bool:
    """Whether the quote is live code there, and not wrong on purpose."""
    if part.block is None:
        return False
    block = part.snippet.blocks[part.block]
    first, last = (block.code.count("\n", 0, at) + 1 for at in (part.start, part.end))
    return (
        block.language.lower() not in _NOT_CODE
        and is_live(block.code, block.language, part.start, part.end)
        and not is_wrong(part.snippet, part.block)
        and wrong_lines(block.code).isdisjoint(range(first, last + 1))
    )


def _found(
    answer: Answer, status: Status, reason: str, places: Sequence[Place], advice: str = ""
) -> Retrieval:
    section, score = places[0][0].snippet, answer.score
    if score is None:
        score = _INCOMPLETE_SCORE if answer.status == "incomplete" else 100
    quote = answer.quote or ""
    pinned = PinnedAnswer(status, score, reason, quote, page_of(section), _stored(places), advice)
    return Retrieval(answer.question, (section,), pinned=pinned)


def _stored(places: Sequence[Place]) -> tuple[tuple[str, int | None], ...]:
    """A section with the quote as an example stands or falls with that code.

    One that only mentions it, in prose, a comment or a string, has a place with no block.
    """
    parts = [(each.snippet.content_hash, each) for place in places for each in place]
    examples = [(section, each.block) for section, each in parts if _is_example(each)]
    showing = {section for section, _ in examples}
    mentions = [
        (section, block)
        for section, each in parts
        if section not in showing
        for block in (each.block, None)
    ]
    return tuple(dict.fromkeys(examples + mentions))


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
            advice = f"{each.pinned.advice} {advice}".lstrip()
            advised[each.question] = replace(each, pinned=replace(each.pinned, advice=advice))
    return advised
