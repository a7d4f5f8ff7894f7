"""Rank a library's snippets for a search, by BM25."""

from collections.abc import Iterator, Sequence
from itertools import chain

import bm25s
import numpy as np
from numpy.typing import NDArray

from c7score.snippets.model import Snippet
from c7score.text.terms import terms

_WINDOW = 240
"""In terms, about a screen. BM25 would bury a good paragraph for the length of its section."""
_SHORTEST = 60
"""BM25 favours short texts, and would put a bare signature above the example that explains it."""
_SINGLE_WEIGHT = 0.5


def rank(entries: Sequence[Snippet], searches: Sequence[str], size: int) -> list[list[Snippet]]:
    """The best `size` entries for each search. Ties keep the order of `entries`.

    A search has one query a line. An entry scores by all of them together, where the terms that
    they agree on weigh most, and then by the single query that it fits best.
    """
    wanted = [[sorted(terms(query)) for query in search.split("\n")] for search in searches]
    # Terms that no search holds matter only as length, so they share one id.
    ids = {term: id_ for id_, term in enumerate(sorted({"", *chain(*chain(*wanted))}))}
    windows: list[list[int]] = []
    starts = []
    for entry in entries:
        starts.append(len(windows))
        for window in _windows(entry):
            windows.append([ids.get(term, 0) for term in window] + [0] * (_SHORTEST - len(window)))
    index = bm25s.BM25(dtype="float64")
    index.index((windows, ids), show_progress=False)

    def shares_of_best(query: list[str]) -> NDArray[np.float64]:
        by_window = index.get_scores(query) if query else np.zeros(len(windows))
        scores: NDArray[np.float64] = np.maximum.reduceat(by_window, starts)
        return scores / float(scores.max() or 1)

    rankings = []
    for queries in wanted:
        scores = shares_of_best(sorted(chain(*queries)))
        if len(queries) > 1:
            scores += _SINGLE_WEIGHT * np.max(list(map(shares_of_best, queries)), axis=0)
        best = np.argsort(-scores, kind="stable")[:size]
        rankings.append([entries[place] for place in best if scores[place] > 0])
    return rankings


def _windows(entry: Snippet) -> Iterator[list[str]]:
    """Stretches of the text that overlap by half, each under the entry's headings."""
    # The title counts twice: it says what the snippet is for.
    headings = terms("\n".join([*entry.headings, entry.title, entry.title]))
    parts = (part if isinstance(part, str) else part.code for part in entry.parts())
    body = terms("\n".join(parts))
    step = _WINDOW // 2
    for start in range(0, max(1, len(body) - step), step):
        yield headings + body[start : start + _WINDOW]
