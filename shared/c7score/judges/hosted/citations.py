"""Show a model the snippets for each question, and check what its verdicts cite."""

from collections.abc import Sequence

from c7score.judges.hosted.excerpts import Excerpt, excerpts
from c7score.judges.hosted.fencing import fence, fence_masked, numbered, one_line, unescaped
from c7score.judges.hosted.schemas import Citation
from c7score.judges.hosted.tasks import Item
from c7score.judges.protocol import AnswerVerdict, Retrieval
from c7score.masking import MASK
from c7score.results import ANSWERED
from c7score.text.terms import squeezed

MIN_QUOTE_LENGTH = 12
"""Without white space and masks. A shorter quote would be found after its answer was deleted."""
_HEADING_LENGTH, _PAGE_LENGTH = 100, 200
_MAX_HEADINGS = 4


class Citations:
    """The items of one run, and the excerpts behind each."""

    def __init__(self, retrievals: Sequence[Retrieval]) -> None:
        self._excerpts = [excerpts(each) for each in retrievals]
        # Without pages, so that a page that moves keeps its verdicts.
        self.items: list[Item] = [
            {"question": fence("question", each.question), "snippets": _show(shown, pages=False)}
            for each, shown in zip(retrievals, self._excerpts, strict=True)
        ]
        self._by_text = {
            item["snippets"]: shown for item, shown in zip(self.items, self._excerpts, strict=True)
        }

    def values(self, batch: Sequence[Item]) -> dict[str, str]:
        shown = (
            f"{item['question']}\n{_show(self._by_text[item['snippets']], pages=True)}"
            for item in batch
        )
        return {"items": numbered(shown)}

    def check(self, citation: Citation, item: Item) -> None:
        _verdict(citation, self._by_text[item["snippets"]])

    def verdicts(self, citations: Sequence[Citation]) -> list[AnswerVerdict]:
        return [_verdict(*pair) for pair in zip(citations, self._excerpts, strict=True)]


def _show(shown: Sequence[Excerpt], *, pages: bool) -> str:
    fenced = []
    for number, excerpt in enumerate(shown, 1):
        snippet = excerpt.snippet
        page = one_line(snippet.source, _PAGE_LENGTH) if pages else ""
        above = [each for each in snippet.headings if each != snippet.title]
        if len(above) > _MAX_HEADINGS:
            above = [above[0], *above[1 - _MAX_HEADINGS :]]
        path = " > ".join(
            one_line(each, _HEADING_LENGTH) for each in (*above, snippet.title) if each
        )
        lines = (page and f"Page: {page}", path and f"Title: {path}", excerpt.text)
        fenced.append(fence_masked("snippet", "\n".join(filter(None, lines)), number))
    return "\n".join(fenced) or "(no snippets)"


def _verdict(citation: Citation, shown: Sequence[Excerpt]) -> AnswerVerdict:
    """Raises ValueError, with a reason for the model, if the quote is not in the snippets."""
    index = citation.snippet - 1 if 0 < citation.snippet <= len(shown) else None
    score, quote = citation.score, ""
    if citation.status == "missing":
        score = min(score, ANSWERED - 1)
    else:
        index, quote = _find(citation.quote.strip(), index, shown)
    if citation.status == "answered":
        score = max(score, ANSWERED)
    page = one_line(citation.page, _PAGE_LENGTH) if index is None else shown[index].snippet.source
    return AnswerVerdict(
        relevance=score,
        coverage=score,
        practicality=score,
        reason=citation.reason,
        status=citation.status,
        snippet=index,
        quote=quote,
        page=page,
    )


def _find(quote: str, named: int | None, shown: Sequence[Excerpt]) -> tuple[int, str]:
    """The snippet that holds the quote, and the quote as the docs spell it once masked."""
    if not quote:
        raise ValueError('it has no quote, which every status but "missing" needs')
    # A real quote under the wrong number is not worth another call.
    for index in sorted(range(len(shown)), key=lambda index: index != named):
        passages = [squeezed(each) for each in shown[index].passages]
        for spelling in dict.fromkeys([quote, unescaped(quote)]):
            wanted = squeezed(spelling)
            if not any(wanted in each for each in passages):
                continue
            if _length(wanted) < min(MIN_QUOTE_LENGTH, max(map(_length, passages))):
                raise ValueError(
                    "its quote is too short to be distinctive: quote a whole sentence, "
                    "or up to three lines of code"
                )
            return index, spelling
    raise ValueError(
        "its quote is not in any one paragraph or code block of its snippets: copy one passage "
        'exactly, with its markup and without a title, or say "missing" if none answers'
    )


def _length(text: str) -> int:
    return len(text.replace(MASK, ""))
