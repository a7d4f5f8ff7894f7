"""Split prose and code into the terms that search and coverage compare."""

import re
import threading
from collections.abc import Callable
from functools import cache, lru_cache

# Scripts written without spaces give one term a character. Identifiers split at case and `_`.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]++")
_PART = re.compile(r"[A-Z]{2,}s?(?![a-z])|[A-Z]?[a-z]+|[A-Z]|\d+")
STOP_WORDS = frozenset(
    """a about an and any are as at be been but by can could did do does for from has have how i
    if in into is it its me my of on or our s should so some t than that the their them then there
    these they this those to us use used using via want was way we what when where whether which
    while who why will with would you your""".split()  # noqa: SIM905
)
_LONGEST_WORD = 64
_WORDS_KEPT = 1 << 16
_stemmer_lock = threading.Lock()


def terms(text: str) -> list[str]:
    """Stems, in order. `readFile` gives itself and its parts, so either spelling finds it."""
    return [term for word in _WORD.findall(text) for term in _terms_of(word[:_LONGEST_WORD])]


def distinct_terms(text: str) -> set[str]:
    return set(terms(text))


def squeezed(text: str) -> str:
    """For comparing a quote with the docs, whatever the white space in either."""
    return "".join(text.split())


@lru_cache(_WORDS_KEPT)
def _terms_of(word: str) -> tuple[str, ...]:
    parts = _PART.findall(word) if word.isascii() else []
    spellings = [word, *parts] if len(parts) > 1 else [word]
    kept = [lower for part in spellings if (lower := part.lower()) not in STOP_WORDS]
    with _stemmer_lock:
        return tuple(_stemmer()(kept))


@cache
def _stemmer() -> Callable[[list[str]], list[str]]:
    import Stemmer  # Functions with only the core layer import this module, and never stem.

    stem: Callable[[list[str]], list[str]] = Stemmer.Stemmer("english", 0).stemWords
    return stem
