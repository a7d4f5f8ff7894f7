"""Find the snippets that are copies or near copies, with MinHash, in about linear time."""

import re
import threading
from collections.abc import Sequence

from c7score.snippets.model import Snippet

SIMILARITY = 0.8
"""The share of three-token runs that two pieces of code must have in common."""

_PERMUTATIONS = 128
_ROWS_PER_BAND = 4
_BANDS = 16
_CHUNK = 200
_TOKEN = re.compile(r"\w++|\S")


class Copies:
    """One search for the llm metric and the duplicate rule, which run in different threads."""

    def __init__(self, snippets: Sequence[Snippet]) -> None:
        self.snippets = snippets
        self._lock = threading.Lock()
        self._found: dict[int, int] | None = None

    def find(self) -> dict[int, int]:
        with self._lock:
            if self._found is None:
                self._found = find_copies(self.snippets)
            return self._found


def find_copies(snippets: Sequence[Snippet]) -> dict[int, int]:
    """Map each copy's index to that of the first snippet of its group."""
    if len(snippets) < 2:
        return {}
    # Only the code counts: a second description of the same code adds no information.
    texts = [" ".join((snippet.code or snippet.text).split()) for snippet in snippets]
    # Sorted, so that the groups do not depend on the order of the file.
    ordered = sorted(set(texts))
    group_of = dict(zip(ordered, _groups(ordered), strict=True))
    first: dict[int, int] = {}
    originals = (first.setdefault(group_of[text], index) for index, text in enumerate(texts))
    return {index: original for index, original in enumerate(originals) if original != index}


def _token_runs(text: str) -> list[bytes]:
    """Every three tokens in a row. A text of fewer tokens is its own run."""
    tokens = _TOKEN.findall(text)
    runs = list(map(" ".join, zip(tokens, tokens[1:], tokens[2:], strict=False))) or [text]
    return [run.encode(errors="surrogatepass") for run in runs]


def _groups(texts: Sequence[str]) -> list[int]:
    import numpy as np  # Functions with only the core layer import this module, and never search.
    from rensa import RMinHash

    signatures = np.zeros((len(texts), _PERMUTATIONS), dtype=np.uint32)
    for start in range(0, len(texts), _CHUNK):
        runs = [_token_runs(text) for text in texts[start : start + _CHUNK]]
        digests = RMinHash.digest_matrix_from_token_byte_sets(runs, _PERMUTATIONS, 1).to_rows()
        signatures[start : start + _CHUNK] = digests

    parents = np.arange(len(texts))
    for band in range(_BANDS):
        rows = signatures[:, band * _ROWS_PER_BAND : (band + 1) * _ROWS_PER_BAND]
        _, firsts, buckets = np.unique(rows, axis=0, return_index=True, return_inverse=True)
        # Each text meets only the first of its bucket, which keeps a crowded bucket linear.
        candidates = firsts[buckets.ravel()]
        earlier = np.flatnonzero(candidates < parents)
        agreement = (signatures[earlier] == signatures[candidates[earlier]]).mean(axis=1)
        alike = earlier[agreement >= SIMILARITY]
        parents[alike] = candidates[alike]

    groups: list[int] = parents.tolist()
    for index, parent in enumerate(groups):
        groups[index] = groups[parent]
    return groups
