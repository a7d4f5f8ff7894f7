"""Pass over many texts at once, so that a slow search reads only those that may have a hit."""

from collections.abc import Collection, Iterator, Sequence

WORDS = bytes(code if bytes([code]).isalpha() else 32 for code in bytes(range(256)).lower())
"""Translates ASCII letters to lower case, and all else to a space."""

_GRAM = 4
_CHUNK = 500


def have_hints(texts: Sequence[str], hints: Collection[bytes]) -> Iterator[bool]:
    """Whether each text, translated by `WORDS` and with a space at each end, holds any hint.

    A hint has four characters or more, since they are compared four at a time, as numbers.
    """
    import numpy as np  # Slow to import.

    def grams_of(data: bytes) -> "np.typing.NDArray[np.uint32]":
        return np.ndarray(len(data) - _GRAM + 1, np.uint32, data, strides=(1,)).copy()

    wanted, padding = list(map(grams_of, hints)), " " * max(map(len, hints))
    for start in range(0, len(texts), _CHUNK):
        some = texts[start : start + _CHUNK]
        grams = grams_of(f" {'  '.join(some)}{padding}".encode("ascii", "replace").translate(WORDS))
        ends = np.cumsum([len(text) + 2 for text in some])
        found = np.zeros(len(some), np.bool_)
        for hint in wanted:
            places = np.flatnonzero(grams == hint[0])
            for offset in range(1, len(hint)):
                places = places[grams[places + offset] == hint[offset]]
            found[np.searchsorted(ends, places, side="right")] = True
        yield from found.tolist()
