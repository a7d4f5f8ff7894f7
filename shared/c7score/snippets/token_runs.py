"""Cut texts into overlapping runs of three tokens. A token is a word or one other character."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

_LENGTH = 3
_WORD = re.compile(r"\w")
_SPACE, _END_OF_TEXT, _END_OF_RUN = b" \t\n"
_IS_WORD = bytes(bool(re.match(rb"\w", bytes([code]))) for code in range(256))


def token_runs(texts: Sequence[str]) -> list[list[str]]:
    """Each text's runs, in no set order. Its only white space must be single spaces.

    A text of fewer tokens is its own run.
    """
    narrow = _runs([text for text in texts if text.isascii()], "ascii", "u1")
    wide = _runs([text for text in texts if not text.isascii()], "utf-32-le", "<u4")
    return [next(narrow if text.isascii() else wide) or [text] for text in texts]


def _runs(texts: Sequence[str], encoding: str, dtype: str) -> Iterator[list[str]]:
    """Several times faster than finding the tokens and joining them.

    All the tokens are written out with a gap after each. A line break in every third gap makes
    each line a run, and the three ways to choose those gaps give all the runs.
    """
    joined = "\t".join([*texts, ""])
    characters = np.frombuffer(joined.encode(encoding, "surrogatepass"), dtype)
    is_word = np.frombuffer(joined.encode("ascii", "replace").translate(_IS_WORD), np.bool_).copy()
    others = np.flatnonzero(characters > 127)
    codes, places = np.unique(characters[others], return_inverse=True)
    is_word[others] = np.array([bool(_WORD.match(chr(code))) for code in codes], np.bool_)[places]

    pairs = np.full((len(joined), 2), _SPACE, dtype)
    kept = np.empty(pairs.shape, np.bool_)
    pairs[:, 0], kept[:, 0] = characters, characters != _SPACE
    kept[:, 1] = (characters != _SPACE) & (characters != _END_OF_TEXT)
    kept[:-1, 1] &= ~(is_word[:-1] & is_word[1:])
    spaced = np.compress(kept.ravel(), pairs.ravel())

    gaps = np.flatnonzero(spaced == _SPACE)
    cuts = []
    for first in range(_LENGTH):
        lines = spaced.copy()
        lines[gaps[first::_LENGTH]] = _END_OF_RUN
        cuts.append(lines.tobytes().decode(encoding, "surrogatepass").split("\t")[:-1])
    for its_cuts in zip(*cuts, strict=True):
        runs = []
        for cut in its_cuts:
            whole = cut.split("\n")
            whole.pop()
            # The first line may have begun in the text before.
            if whole and whole[0].count(" ") < _LENGTH - 1:
                del whole[0]
            runs += whole
        yield runs
