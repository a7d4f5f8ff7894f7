"""Cut texts into overlapping runs of three tokens. A token is a word or one other character."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

_LENGTH = 3
_WIDE_MARK = re.compile(r"[^\x00-\x7f](?<!\w)")
_SPACE, _END_OF_TEXT, _END_OF_RUN = b" \t\n"
_IS_WORD = bytes(code > 127 or bool(re.match(rb"\w", bytes([code]))) for code in range(256))


def token_runs(texts: Sequence[str]) -> list[list[bytes]]:
    """Each text's runs in UTF-8, in no set order. Its only white space must be single spaces.

    A text of fewer tokens is its own run.
    """
    # Once marks stand apart, every byte beyond ASCII can be taken for a letter.
    parted = [text if text.isascii() else _WIDE_MARK.sub(r" \g<0> ", text) for text in texts]
    found = _runs(b"\t".join([*map(_encode, parted), b""]))
    return [runs or [_encode(text)] for text, runs in zip(texts, found, strict=True)]


def _encode(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def _runs(joined: bytes) -> Iterator[list[bytes]]:
    """Several times faster than finding the tokens and joining them.

    All the tokens are written out with a gap after each. A line break in every third gap makes
    each line a run, and the three ways to choose those gaps give all the runs.
    """
    characters = np.frombuffer(joined, np.uint8)
    is_word = np.frombuffer(joined.translate(_IS_WORD), np.bool_)
    ends_token = (characters != _SPACE) & (characters != _END_OF_TEXT)
    ends_token[:-1] &= ~(is_word[:-1] & is_word[1:])
    # Each character is followed by a gap's mark or by a space, and then the spaces are taken out.
    pairs = np.empty((len(joined), 2), np.uint8)
    pairs[:, 0] = characters
    pairs[:, 1] = _SPACE - ends_token.view(np.uint8) * (_SPACE - _END_OF_RUN)
    spaced = np.frombuffer(pairs.tobytes().translate(None, b" "), np.uint8).copy()

    gaps = np.flatnonzero(spaced == _END_OF_RUN)
    spaced[gaps] = _SPACE
    cuts = []
    for first in range(_LENGTH):
        lines = spaced.copy()
        lines[gaps[first::_LENGTH]] = _END_OF_RUN
        cuts.append(lines.tobytes().split(b"\t")[:-1])
    for its_cuts in zip(*cuts, strict=True):
        runs = []
        for cut in its_cuts:
            whole = cut.split(b"\n")
            whole.pop()
            # The first line may have begun in the text before.
            if whole and whole[0].count(b" ") < _LENGTH - 1:
                del whole[0]
            runs += whole
        yield runs
