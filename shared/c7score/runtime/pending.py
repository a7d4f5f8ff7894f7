"""Collect every prompt that awaits the agent's reply, so that all are answered in one round."""

from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from typing import TypeVar

from c7score.errors import PendingRepliesError

A = TypeVar("A")
T = TypeVar("T")


def gather(steps: Iterable[Callable[[], T]]) -> list[T]:
    """Run every step, then raise one error for all that await replies. Other errors stop it."""
    results: list[T] = []
    waiting: list[PendingRepliesError] = []
    for step in steps:
        try:
            results.append(step())
        except PendingRepliesError as error:
            waiting.append(error)
    if waiting:
        raise waiting[0].merge(*waiting[1:])
    return results


def gather_on(pool: Executor, work: Callable[[A], T], items: Iterable[A]) -> list[T]:
    """`gather` on threads. Results keep the items' order."""
    return gather([pool.submit(work, item).result for item in items])
