"""Detect from a server's token counts that it cut a prompt to fit its context window.

Ollama does so with no error, and the model then invents verdicts for items that it never saw. A low
count proves nothing by itself: tokenizers differ, and some servers leave out what they had cached.
So a suspicious count is tested with a longer prompt, whose count is higher unless both were cut.
"""

import re
import secrets
from collections.abc import Callable
from dataclasses import replace

from c7score.judges.hosted.client import Prompt

# Tokenizers seldom join two words or numbers. A run of symbols may well be one token.
_PIECE = re.compile(r"[^\W\d_]+|\d{1,3}|[^\w\s]+")
_TOKENS_PER_PIECE = 0.75
# Ollama keeps a whole window or half of one, give or take a few tokens. People choose round sizes.
_WINDOW_STEPS, _WINDOW_SLACK = (1024, 500), 3
_PADDING_WORDS = 32


class TruncationDetector:
    def __init__(self) -> None:
        # A prompt of this size was read whole, so a low count of a shorter one needs no test.
        self._trusted_pieces = 0
        self.trusts_counts = True

    def was_truncated(self, prompt: Prompt, counted: int, count: Callable[[Prompt], int]) -> bool:
        """`count` sends a prompt only to have it counted. A count of 0 means that none came."""
        pieces = len(_PIECE.findall(f"{prompt.system}\n{prompt.text}"))

        def suspicious(tokens: int) -> bool:
            too_few = tokens < _TOKENS_PER_PIECE * pieces and pieces > self._trusted_pieces
            return tokens > 0 and (too_few or _fills_a_window(tokens))

        if not (self.trusts_counts and suspicious(counted)):
            return False
        short = replace(prompt, system="Be brief.", text="Say OK.")
        if count(short) == counted:
            self.trusts_counts = False  # Some proxies report one figure for any prompt.
            return False
        # Twice, since a cache may have lowered the first count of a prompt that was also cut.
        earlier = [counted]
        for _ in range(2):
            prompt = replace(prompt, system=f"{_padding()}\n{prompt.system}")
            longer = count(prompt)
            if longer > 0 and any(abs(longer - each) < _PADDING_WORDS / 2 for each in earlier):
                return True
            if not suspicious(longer):
                break
            earlier.append(longer)
        self._trusted_pieces = max(self._trusted_pieces, pieces)
        return False


def _fills_a_window(counted: int) -> bool:
    sizes = (step * max(1, round(counted / step)) for step in _WINDOW_STEPS)
    return any(abs(counted - size) <= _WINDOW_SLACK for size in sizes)


def _padding() -> str:
    """New each time, and put first, so that no part of the prompt is found in a server's cache."""
    return " ".join(secrets.token_hex(2) for _ in range(_PADDING_WORDS))
