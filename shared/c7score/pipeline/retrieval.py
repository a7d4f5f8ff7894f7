"""Pick the snippets that an assistant would get for a question, by ranked search (BM25)."""

from collections.abc import Sequence

from c7score.judges.protocol import Retrieval
from c7score.metrics.names import find_names
from c7score.snippets.model import Library, Snippet, distinct

SHORTLIST = 10


def retrieve(library: Library, questions: Sequence[str]) -> list[Retrieval]:
    """Ties break by content hash, so the order of a file changes nothing."""
    if not questions or not library.entries:
        return [Retrieval(question, ()) for question in questions]
    import bm25s
    import numpy as np

    from c7score.text.terms import terms

    entries = distinct(library.entries)
    queries = [sorted(set(terms(question))) for question in questions]
    # Terms that no question holds matter only as length, so they share one id.
    ids = {term: id_ for id_, term in enumerate(sorted({"", *(t for q in queries for t in q)}))}
    documents = [[ids.get(term, 0) for term in terms(_searchable(each))] or [0] for each in entries]
    index = bm25s.BM25(dtype="float64")
    index.index((documents, ids), show_progress=False)

    names = find_names(entries)
    cases = []
    for question, query in zip(questions, queries, strict=True):
        scores = index.get_scores(query) if query else np.zeros(0)
        best = np.argsort(-scores, kind="stable")[:SHORTLIST]
        found = tuple(entries[rank] for rank in best if scores[rank] > 0)
        cases.append(Retrieval(question, found, names))
    return cases


def _searchable(snippet: Snippet) -> str:
    """The title counts twice: it says what the snippet is for."""
    return f"{snippet.title}\n{snippet.text}"
