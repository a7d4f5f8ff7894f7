"""Pass over many texts at once, so that a slow search reads only those that may have a hit."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np

from c7score.masking.credentials import WORDS

"""Translates ASCII letters to lower case, and all else to a space."""

_GRAM = 3
_LETTER_BITS = 5
_CHUNK = 500


def find_hints(texts: Sequence[str], hints: Collection[bytes]) -> dict[bytes, set[int]]:
    """By hint, the texts that hold it once translated by `WORDS` and given a space at each end.

    A hint has three characters or more, and one pass finds where any hint's first three stand.
    A hint that is a single mark, such as `@`, is looked for as it is.
    """
    import numpy as np  # Slow to import.

    found: dict[bytes, set[int]] = {hint: set() for hint in hints}
    for mark in (hint.decode() for hint in hints if len(hint) == 1):
        found[mark.encode()] = {index for index, text in enumerate(texts) if mark in text}
    wanted = {hint: _grams(hint).tolist() for hint in hints if len(hint) > 1}
    is_start = np.zeros(1 << _GRAM * _LETTER_BITS, np.bool_)
    is_start[[grams[0] for grams in wanted.values()]] = True
    padding = " " * max(map(len, hints))
    for first in range(0, len(texts), _CHUNK):
        some = texts[first : first + _CHUNK]
        pieces = [text.encode("ascii", "replace") for text in ("", *some, padding)]
        grams = _grams(b"  ".join(pieces)[1:].translate(WORDS))
        ends = np.cumsum([len(text) + 2 for text in some])
        starts = np.flatnonzero(is_start.take(grams))
        at_starts = grams[starts]
        for hint, its_grams in wanted.items():
            places = starts[at_starts == its_grams[0]]
            for offset, gram in enumerate(its_grams[1:], 1):
                if not places.size:
                    break
                places = places[grams[places + offset] == gram]
            found[hint].update((first + np.searchsorted(ends, places, side="right")).tolist())
    return found


def _grams(words: bytes) -> "np.typing.NDArray[np.integer]":
    """A number for each three characters in a row. Their low bits tell them apart."""
    import numpy as np

    codes = np.frombuffer(words, np.uint8).astype(np.uint16) & ((1 << _LETTER_BITS) - 1)
    return (codes[:-2] << _LETTER_BITS | codes[1:-1]) << _LETTER_BITS | codes[2:]
