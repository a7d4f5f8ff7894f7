"""Group texts that are the same or nearly so, with MinHash, in about linear time."""

import struct
from collections.abc import Sequence
from itertools import starmap

SIMILARITY = 0.8
"""The share of three-token runs that two pieces of code must have in common."""

_PERMUTATIONS = 128
_ROWS_PER_BAND = 4
_BANDS = 16
_CHUNK = 200
_HASH_MULTIPLIER = 0x9E3779B97F4A7C15
_SIGNATURE = struct.Struct(f"={_PERMUTATIONS}I")


def find_originals(given: Sequence[str]) -> dict[int, int]:
    """Map each copy's index to that of the first text of its group."""
    if len(given) < 2:
        return {}
    texts = [" ".join(text.split()) for text in given]
    # Sorted, so that the groups do not depend on the order of the file.
    ordered = sorted(set(texts))
    group_of = dict(zip(ordered, _groups(ordered), strict=True))
    first: dict[int, int] = {}
    originals = (first.setdefault(group_of[text], index) for index, text in enumerate(texts))
    return {index: original for index, original in enumerate(originals) if original != index}


def _groups(texts: Sequence[str]) -> list[int]:
    import numpy as np
    from rensa import RMinHash

    from c7score.text.token_runs import token_runs

    signatures = np.zeros((len(texts), _PERMUTATIONS), dtype=np.uint32)
    for start in range(0, len(texts), _CHUNK):
        runs = token_runs(texts[start : start + _CHUNK])
        digests = RMinHash.digest_matrix_from_token_byte_sets(runs, _PERMUTATIONS, 1).to_rows()
        # Several times faster than NumPy's own reading of lists.
        packed = b"".join(starmap(_SIGNATURE.pack, digests))
        signatures[start : start + _CHUNK] = np.frombuffer(packed, (np.uint32, _PERMUTATIONS))

    parents = np.arange(len(texts))
    for band in range(_BANDS):
        rows = signatures[:, band * _ROWS_PER_BAND : (band + 1) * _ROWS_PER_BAND]
        # Numbers sort several times faster than bytes, and these are hashes already.
        low, high = np.ascontiguousarray(rows).view(np.uint64).T
        keys = low * np.uint64(_HASH_MULTIPLIER) + high
        _, firsts, buckets = np.unique(keys, return_index=True, return_inverse=True)
        # Each text meets only the first of its bucket, which keeps a crowded bucket linear.
        candidates = firsts[buckets]
        earlier = np.flatnonzero(candidates < parents)
        agreement = (signatures[earlier] == signatures[candidates[earlier]]).mean(axis=1)
        alike = earlier[agreement >= SIMILARITY]
        parents[alike] = candidates[alike]

    groups: list[int] = parents.tolist()
    for index, parent in enumerate(groups):
        groups[index] = groups[parent]
    return groups
