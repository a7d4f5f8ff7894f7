"""How the embedded judge turns MiniLM's vectors into verdicts."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from c7score.code.kinds import is_display
from c7score.judges.embedded.passages import missing_share, passages, quoted, unquoted
from c7score.judges.protocol import AnswerVerdict, Retrieval, SnippetVerdict
from c7score.model import Model
from c7score.snippets.model import Format, Snippet
from c7score.text.terms import STOP_WORDS, distinct_terms

if TYPE_CHECKING:
    from c7score.judges.embedded.encoder import Encode, Encoded

REVISION = 6
"""Raise it with any change to the verdicts: it keys the cache and is part of the fingerprint."""
REVIEW_REVISION = 3
"""The same for `review` alone, so that a change to it keeps the cached answers."""

# Prose can raise the code's similarity only as far as it describes that code, so a title that
# repeats the question over unrelated code gains almost nothing.
_PROSE_LIFT = 0.35
_WORD_LIFT = 0.5
_ACTION_WEIGHT = 1 / 3
_MISSING_PENALTY = 0.17
# The scale is a logistic fit: `python -m tests.benchmarks.fit_scale` prints these two.
_MIDPOINT = 0.505
_STEEPNESS = 17
_PROSE_PRACTICALITY = 0.5
_MIN_AGREEMENT = 0.25
_DATA = frozenset({"json", "csv", "gitignore", "ignore", "mermaid"})
# Adjustments take a cosine a little past -1 or 1. Anything further out is a damaged cache entry.
_Cosine = Annotated[float, Field(ge=-2, le=2)]
_Words = list[tuple[str, list[int]]]


class Match(Model):
    """Cosine similarities between one question and one snippet."""

    whole: _Cosine
    words: _Cosine
    code: _Cosine | None

    @property
    def similarity(self) -> float:
        return 0.75 * self.whole + 0.25 * self.words


def match(encode: "Encode", question: str, snippet: Snippet, names: Sequence[str] = ()) -> Match:
    question, head, body = passages(question, snippet, names)
    if not body:
        return Match(whole=0, words=0, code=None)
    query, content = encode(question), encode(body)
    words = _words(query)
    direct = _cosine(query, content)
    if quoted(question):
        # Repeating a question's names and values looks alike without doing what was asked, so
        # the action and the values are also checked separately.
        action = _cosine(*map(encode, unquoted(question, body)))
        missing = missing_share(question, snippet)
        direct += _ACTION_WEIGHT * (action - direct) - _MISSING_PENALTY * missing
    whole = direct
    found = _word_matches(query, words, content)
    if head:
        caption = encode(head)
        agreement, by_caption = max(0.0, _cosine(caption, content)), _cosine(query, caption)
        whole = min(max(by_caption, (by_caption + direct) / 2), direct + _PROSE_LIFT * agreement)
        found = [
            min(max(in_body, in_head), in_body + _WORD_LIFT * agreement)
            for in_body, in_head in zip(found, _word_matches(query, words, caption), strict=True)
        ]
    return Match(
        whole=whole,
        words=fmean(found) if found else 0,
        code=direct if snippet.code else None,
    )


def answer_verdict(retrieval: Retrieval, matches: Sequence[Match]) -> AnswerVerdict:
    """Grade the best of the snippets: an assistant needs one good example, not ten fair ones."""
    verdicts = map(_verdict, range(len(matches)), retrieval.snippets, matches)
    return max(verdicts, key=lambda verdict: verdict.score)


def review(encode: "Encode", snippet: Snippet) -> SnippetVerdict:
    prose, code = snippet.caption, snippet.code
    problems = []
    if not prose or not code:
        problems.append(f"snippet has no {'description' if code else 'code'}")
    elif _may_mislead(snippet) and _cosine(encode(prose), encode(code)) < _MIN_AGREEMENT:
        problems.append(
            "title and description seem to be about something other than the code"
            if snippet.description or snippet.format is not Format.DOCS
            else "nothing but a heading says what the code does"
        )
    # The check step decides whether the syntax is valid.
    return SnippetVerdict(clear=not problems, valid_syntax=True, reason="; ".join(problems))


def _verdict(index: int, snippet: Snippet, found: Match) -> AnswerVerdict:
    relevance = _scale(found.similarity)
    practicality = _PROSE_PRACTICALITY * relevance if found.code is None else _scale(found.code)
    return AnswerVerdict(
        relevance=relevance,
        coverage=_scale((found.whole + found.words) / 2),
        practicality=practicality,
        reason=_reason(snippet),
        status="estimated",
        snippet=index,
    )


def _reason(snippet: Snippet) -> str:
    """Shared wording cannot tell whether a question is answered, so this claims neither."""
    nearest = f' The nearest section is "{snippet.title}".' if snippet.title else ""
    return f"Estimated from shared wording.{nearest}"


def _scale(similarity: float) -> float:
    """Strictly increasing, so different similarities never tie."""
    return 100 / (1 + math.exp(-_STEEPNESS * (similarity - _MIDPOINT)))


def _cosine(first: "Encoded", second: "Encoded") -> float:
    return float((first.whole * second.whole).sum())


def _may_mislead(snippet: Snippet) -> bool:
    """Whether the prose names too little of the code. Terse code embeds too poorly to tell.

    Output, diagrams and data need not share words with the text above them.
    """
    is_docs = snippet.format is Format.DOCS
    if all(is_display(block) or block.language.lower() in _DATA for block in snippet.blocks):
        return False
    if is_docs and snippet.description and "\n" not in snippet.code:
        return False  # One line that illustrates a page's text is too little to judge by.
    # A page's prose explains ideas around its code. An extracted description restates the code.
    said = " ".join((*snippet.headings, snippet.title, snippet.description))
    named = {term for term in distinct_terms(said) if len(term) > 2}
    return len(named & distinct_terms(snippet.code)) < (1 if is_docs else 2)


def _words(query: "Encoded") -> _Words:
    """The question's words without stop words, each with the positions of its tokens."""
    words: _Words = []
    for position, piece in enumerate(query.pieces):
        if piece.startswith("##") and words:
            word, positions = words.pop()
            words.append((word + piece[2:], [*positions, position]))
        else:
            words.append((piece, [position]))
    return [each for each in words if each[0].isalnum() and each[0] not in STOP_WORDS] or words


def _word_matches(query: "Encoded", words: _Words, text: "Encoded") -> list[float]:
    """For each word, its similarity to the text's nearest token: a synonym comes close."""
    # The order of the sums depends on the number of threads. In double precision and rounded, the
    # command and the service still agree to the last digit.
    nearest = (query.tokens.astype(float) @ text.tokens.T).max(axis=1, initial=0).round(8)
    return [float(nearest[positions].mean()) for _, positions in words]
