"""Look for an answer key's quotes in a library, in place of asking a judge."""

import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import PurePosixPath
from typing import NamedTuple

from c7score.answers.key import Answer, has_words
from c7score.answers.near_quotes import near_quotes
from c7score.answers.passages import (
    Use,
    is_example,
    passage_hash,
    place_hash,
    quoted,
    shown,
    use_of,
)
from c7score.answers.quotes import Passage, Place, QuoteIndex, find_loosely, page_of
from c7score.masking import mask
from c7score.metrics.evidence import evidence
from c7score.metrics.names import names_page
from c7score.results import ExampleCheck, QuestionResult, Status
from c7score.snippets.model import Library, Snippet

_FOUND = "The pinned quote is in the docs."
_MISSING = "The answer key says that the docs have no answer."
_EDITED = "The pinned quote has been edited."
_AROUND = "The paragraph or code block around the pinned quote is not the one that was pinned."
_IN_A_GUIDE = "The pinned quote is left only in an upgrade guide or a diff."
_WRONG = "The pinned quote is left only in code that is shown as wrong or as removed."
_BROKEN = "The pinned quote's code block misuses the library's API."
_STALE = "The pinned quote's paragraph is wrong about the library's API."
_LOST = "Nothing like the pinned quote is in the docs."
_INCOMPLETE_SCORE = 50
_TITLE_LENGTH = 100
# The share of a quote's words that other text must keep, to be shown as its edit: in the section
# where it was pinned, and in any other.
_AT_HOME, _ELSEWHERE = 0.6, 0.9


class _Outcome(NamedTuple):
    status: Status
    reason: str
    places: Sequence[Place] = ()
    """Where the quote is, or what stands in its place."""


class Lookup:
    def __init__(self, library: Library, check: ExampleCheck | None = None) -> None:
        self._library = library
        self._broken, self._stale = (check.broken, check.stale) if check else ({}, {})

    @cached_property
    def _index(self) -> QuoteIndex:
        return QuoteIndex.of(self._library.entries)

    def status(self, answer: Answer) -> str:
        return self._decide(answer).status if answer.is_pinned else "new"

    def result(self, answer: Answer) -> QuestionResult:
        status, reason, places = self._decide(answer)
        section = places[0][0].snippet if places else None
        usual = 0 if answer.missing else _INCOMPLETE_SCORE if answer.status == "incomplete" else 100
        score = usual if answer.score is None else answer.score
        return QuestionResult(
            question=answer.question,
            score=0 if status in ("lost", "broken") else score,
            explanation=reason,
            evidence=evidence([section] if section else [], answer.quote),
            status=status,
            quote=answer.quote or "",
            page=page_of(section) if section else answer.page,
            current=shown(places[0], whole=reason != _EDITED) if status == "changed" else None,
            pinned=True,
        )

    def broken_code(self, answer: Answer) -> dict[str, str]:
        """By its snippet's content hash, each broken block that holds the quote."""
        parts = self._broken_parts(self._decide(answer).places)
        return {each.snippet.content_hash: each.text for each in parts}

    def _decide(self, answer: Answer) -> _Outcome:
        if answer.quote is None:
            return _Outcome("missing", answer.note or _MISSING)
        if places := self._unedited(answer, answer.quote):
            found = _Outcome(answer.status, answer.note or _FOUND, places)
        elif edit := self._edit(answer, answer.quote):
            found = _Outcome("changed", edit[1], [edit[0]])
        else:
            is_left = self._index.find(answer.quote)
            return _Outcome("lost", _WRONG if is_left else self._why_lost(answer))
        if broken := self._broken_parts(found.places):
            return _Outcome("broken", _STALE if broken[0].block is None else _BROKEN, found.places)
        return found

    def _broken_parts(self, places: Sequence[Place]) -> list[Passage]:
        """None if a sound example has the quote too. A mention in prose or a comment is not one."""
        parts = [each for place in places for each in place]
        broken = list(filter(self._has_error, parts))
        return [] if any(is_example(each) for each in parts if each not in broken) else broken

    def _has_error(self, passage: Passage) -> bool:
        key = passage.snippet.content_hash
        is_stale = any(_holds(passage.text, each) for each in self._stale.get(key, ()))
        return is_stale or passage.block in self._broken.get(key, ())

    def accepted(self, answer: Answer) -> Answer:
        """A changed answer, pinned to the text that stands in its place."""
        _, reason, [place] = self._decide(answer)
        return _pinned_to(place, answer, mask(quoted(place)) if reason == _EDITED else answer.quote)

    def snapshot(self, answer: Answer, section: Snippet | None = None) -> Answer | None:
        """The answer with its page and passage, if its quote stands in sound text or code.

        `section` is where a judge or a person has just chosen the quote.
        """
        assert answer.quote
        if section is None:
            places, quote = self._unedited(answer, answer.quote), answer.quote
        else:
            is_whole = self._index.find(answer.quote)
            quote = mask(answer.quote if is_whole else self._index.whole_lines(answer.quote))
            places = [
                place
                for place in self._places(quote, page_of(section))
                if Use.REMOVED not in map(use_of, place)
            ]
            here = (section.path, section.line)
            places.sort(key=lambda place: (place[0].snippet.path, place[0].snippet.line) != here)
        pinned = (_pinned_to(place, answer, quote) for place in places)
        return next((each for each in pinned if self.status(each) == each.status), None)

    def _unedited(self, answer: Answer, quote: str) -> list[Place]:
        places = self._places(quote, answer.page)
        if answer.passage:
            same = [place for place in places if place_hash(place) == answer.passage]
            return same or self._by_passage(quote, answer.passage)
        here = [place for place in places if is_on(place[0].snippet, answer.page)]
        # A copy in another language does not mend an example.
        kinds = {each.language for place in here for each in place if is_example(each)}
        elsewhere = [
            place
            for place in places
            if not is_on(place[0].snippet, answer.page)
            and all(use_of(each) is Use.EXAMPLE for each in place)
            and (not kinds or any(each.language in kinds for each in place))
        ]
        return list(filter(_is_sound, here)) + elsewhere

    def _by_passage(self, quote: str, passage: str) -> list[Place]:
        """Where its unedited passages have been restyled, or no longer follow one another."""
        parts = list(filter(None, map(self._by_hash.get, passage.split())))
        return [place for place in find_loosely(quote, parts) if place_hash(place) == passage]

    @cached_property
    def _by_hash(self) -> dict[str, Passage]:
        everything = reversed(self._index.passages)
        return {passage_hash(each, use_of(each)): each for each in everything}

    def _edit(self, answer: Answer, quote: str) -> tuple[Place, str] | None:
        """Today's text in place of the pinned one, and how it differs."""
        places = list(filter(_is_sound, self._places(quote, answer.page)))
        page = self._page(answer.page)
        home = [each for each in page if answer.section in ("", _title(each.snippet))]
        for passages, share in (
            (home, _AT_HOME),
            (page, _ELSEWHERE),
            (self._index.passages, _ELSEWHERE),
        ):
            sections = {id(each.snippet) for each in passages}
            for place in (each for each in places if id(each[0].snippet) in sections):
                is_moved = not is_on(place[0].snippet, answer.page)
                in_a_guide = Use.UPGRADE_GUIDE in map(use_of, place)
                return place, _IN_A_GUIDE if is_moved and in_a_guide else _AROUND
            for place in near_quotes(quote, passages, share):
                if _is_sound(place) and has_words(mask(quoted(place))):
                    return place, _EDITED
        return None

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
        """Those on the pinned page come first, then examples, then those that are spelt alike."""
        return sorted(
            self._index.find(quote),
            key=lambda place: (
                not is_on(place[0].snippet, page),
                not any(map(is_example, place)),
                quoted(place) != quote.strip(),
            ),
        )

    def _page(self, page: str) -> list[Passage]:
        return [each for each in self._index.passages if is_on(each.snippet, page)]


def is_on(snippet: Snippet, page: str) -> bool:
    return names_page(page, snippet.source, snippet.path)


def _holds(passage: str, text: str) -> bool:
    """A passage has lost some of the markup between the words."""
    words = re.findall(r"\w++", text)
    pattern = r"\W++".join(words) if words[1:] else re.escape(text)
    return bool(re.search(rf"(?<!\w){pattern}(?!\w)", passage))


def _is_sound(place: Place) -> bool:
    return all(use_of(each) not in (Use.MISTAKE, Use.REMOVED) for each in place)


def _pinned_to(place: Place, answer: Answer, quote: str | None) -> Answer:
    section = place[0].snippet
    page = answer.page if is_on(section, answer.page) else page_of(section)
    where = {"page": page, "section": _title(section), "passage": place_hash(place)}
    return answer.model_copy(update={"quote": quote, **where})


def _title(section: Snippet) -> str:
    return mask(section.title)[:_TITLE_LENGTH]
