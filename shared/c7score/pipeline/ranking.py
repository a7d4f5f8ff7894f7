"""Rank a library's snippets for a search, by BM25."""

from collections.abc import Iterator, Sequence
from itertools import chain

import bm25s
import numpy as np

from c7score.snippets.model import Snippet
from c7score.text.terms import terms

_WINDOW = 240
"""In terms, about a screen. BM25 would bury a good paragraph for the length of its section."""


def rank(entries: Sequence[Snippet], searches: Sequence[str], size: int) -> list[list[Snippet]]:
    """The best `size` entries for each search. Ties keep the order of `entries`.

    A term counts as often as a search has it, so a question joined with its queries scores the
    sum of their single searches, and what they agree on weighs most.
    """
    wanted = [sorted(terms(search)) for search in searches]
    # Terms that no search holds matter only as length, so they share one id.
    ids = {term: id_ for id_, term in enumerate(sorted({"", *chain(*wanted)}))}
    windows: list[list[int]] = []
    starts = []
    for entry in entries:
        starts.append(len(windows))
        windows += ([ids.get(term, 0) for term in each] or [0] for each in _windows(entry))
    index = bm25s.BM25(dtype="float64")
    index.index((windows, ids), show_progress=False)
    rankings = []
    for search in wanted:
        scores = np.maximum.reduceat(index.get_scores(search), starts) if search else np.zeros(0)
        best = np.argsort(-scores, kind="stable")[:size]
        rankings.append([entries[place] for place in best if scores[place] > 0])
    return rankings


def _windows(entry: Snippet) -> Iterator[list[str]]:
    """Stretches of the text that overlap by half, each under the entry's headings."""
    # The title counts twice: it says what the snippet is for.
    headings = terms("\n".join([*entry.headings, entry.title, entry.title]))
    body = terms("\n".join(part if isinstance(part, str) else part.code for part in entry.parts()))
    step = _WINDOW // 2
    for start in range(0, max(1, len(body) - step), step):
        yield headings + body[start : start + _WINDOW]
