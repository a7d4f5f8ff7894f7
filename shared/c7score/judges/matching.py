"""How the embedded judge turns MiniLM's vectors into verdicts."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from c7score.judges.protocol import AnswerVerdict, Case, SnippetVerdict
from c7score.judges.syntax import syntax_error
from c7score.model import Model
from c7score.snippets.model import Snippet

if TYPE_CHECKING:
    from c7score.judges.encoder import Encode

REVISION = 0


class Match(Model):
    similarity: float


def match(encode: "Encode", question: str, snippet: Snippet) -> Match:
    asked = encode(question).whole
    prose = float(asked @ encode(f"{snippet.title}\n{snippet.description}").whole)
    code = float(asked @ encode(snippet.code).whole) if snippet.code else prose
    return Match(similarity=min(prose, code + 0.15))


def answer_verdict(case: Case, matches: Sequence[Match]) -> AnswerVerdict:
    score = 100 / (1 + math.exp(-10 * (max(each.similarity for each in matches) - 0.42)))
    return AnswerVerdict(relevance=score, coverage=score, practicality=score, reason="")


def review(encode: "Encode", snippet: Snippet) -> SnippetVerdict:
    error = next(filter(None, map(syntax_error, snippet.blocks)), "")
    agreement = encode(f"{snippet.title}\n{snippet.description}").whole @ encode(snippet.code).whole
    return SnippetVerdict(clear=bool(agreement > 0.2), valid_syntax=not error, reason=error)
