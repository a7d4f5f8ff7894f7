"""Do work once for questions that are judged side by side, and would each start it."""

import threading
from collections.abc import Callable, Hashable, Iterator
from functools import lru_cache
from itertools import count, islice
from typing import Concatenate, Generic, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

_LONG = 10_000
_TEXTS_KEPT = 32


def once(work: Callable[P, T], kept: int) -> Callable[P, T]:
    """Like `lru_cache`, but a caller waits for a result that another is already working on."""

    @lru_cache(kept)
    def slot(arguments: Hashable) -> "tuple[threading.Lock, list[T]]":
        return threading.Lock(), []

    def run(*args: P.args, **kwargs: P.kwargs) -> T:
        lock, made = slot((args, *kwargs.items()))
        with lock:
            if not made:
                made.append(work(*args, **kwargs))
        return made[0]

    return run


def once_if_long(work: Callable[Concatenate[str, P], T]) -> Callable[Concatenate[str, P], T]:
    """Remember the result for a long text. The other arguments must be hashable."""
    remembered = once(work, _TEXTS_KEPT)

    def run(text: str, /, *args: P.args, **kwargs: P.kwargs) -> T:
        return (work if len(text) < _LONG else remembered)(text, *args, **kwargs)

    return run


def cached_if_short(work: Callable[[str], T], *, longest: int, kept: int) -> Callable[[str], T]:
    """A cache that lasts as long as the process, and so is bounded in size as well as in number."""
    remembered = lru_cache(kept)(work)
    return lambda text: remembered(text) if len(text) <= longest else work(text)


class SharedItems(Generic[T]):
    """An iterator's items, each made once, when the first of any number of readers gets to it."""

    def __init__(self, items: Iterator[T]) -> None:
        self._items = items
        self._made: list[T] = []
        self._failure: Exception | None = None
        self._lock = threading.Lock()

    def __iter__(self) -> Iterator[T]:
        for index in count():
            with self._lock:
                if index == len(self._made):
                    self._make_next()
                if index == len(self._made):
                    return
            yield self._made[index]

    def _make_next(self) -> None:
        # A generator that has failed only seems to have ended.
        if self._failure:
            raise self._failure
        try:
            self._made += islice(self._items, 1)
        except Exception as error:
            self._failure = error
            raise
