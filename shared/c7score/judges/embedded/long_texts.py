"""Work on a long section that no question changes, done once for all the questions."""

import threading
from collections.abc import Callable
from functools import lru_cache
from typing import Concatenate, ParamSpec, TypeVar, cast

P = ParamSpec("P")
T = TypeVar("T")

_LONG = 10_000
_TEXTS_KEPT = 32


def once_if_long(work: Callable[Concatenate[str, P], T]) -> Callable[Concatenate[str, P], T]:
    """Remember the result for a long text. The other arguments must be hashable."""
    remembered = cast(Callable[..., T], lru_cache(_TEXTS_KEPT)(work))
    # Questions are judged side by side, and would each start the same work.
    lock = threading.Lock()

    def run(text: str, /, *args: P.args, **kwargs: P.kwargs) -> T:
        if len(text) < _LONG:
            return work(text, *args, **kwargs)
        with lock:
            return remembered(text, *args, **kwargs)

    return run
