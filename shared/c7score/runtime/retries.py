"""Call an outside service with bounded concurrency, retries and shared cancellation."""

import random
import threading
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import TypeVar

from tenacity import (
    RetryCallState,
    Retrying,
    retry_if_exception,
    sleep_using_event,
    stop_after_attempt,
)

from c7score.errors import PendingRepliesError, TransientError
from c7score.runtime.pending import gather_on
from c7score.runtime.threads import thread_pool
from c7score.settings import Settings

A = TypeVar("A")
T = TypeVar("T")

_FIRST_WAIT = 0.5


class Caller:
    """Shared by all the threads of one run that call one service.

    The first permanent failure stops the other calls: the run has failed, and calls cost money.
    Calls under way still finish, so that what they paid for can be cached.
    """

    def __init__(self, settings: Settings, concurrency: int) -> None:
        self._settings = settings
        self._concurrency = concurrency
        self._slots = threading.BoundedSemaphore(concurrency)
        self._stopped = threading.Event()
        self._failure: BaseException | None = None

    def sibling(self) -> "Caller":
        """Another that shares this one's limit on calls in flight, but stops by itself."""
        other = Caller(self._settings, self._concurrency)
        other._slots = self._slots
        return other

    def call(self, attempt: Callable[[], T]) -> T:
        """Run `attempt`, again after each `TransientError`, waiting as long as the server asks."""
        retrying = Retrying(
            retry=retry_if_exception(self._should_retry),
            stop=stop_after_attempt(self._settings.attempts),
            wait=self._wait,
            sleep=sleep_using_event(self._stopped),
            reraise=True,
        )
        # The slot is held while waiting, so a throttled service gets no new calls meanwhile.
        with self._slots:
            try:
                return retrying(lambda: self._unless_stopped(attempt))
            except BaseException as error:
                self.stop(error)
                raise

    def map(self, work: Callable[[A], T], items: Sequence[A]) -> list[T]:
        """Run `work`, which makes its own calls, on threads. Results keep the items' order."""
        with thread_pool(self._concurrency) as pool:
            try:
                return gather_on(pool, work, items)
            except BaseException as error:
                self.stop(error)
                raise

    def stop(self, cause: BaseException) -> None:
        if isinstance(cause, PendingRepliesError):
            return  # Nothing has failed, and the other prompts belong in the same round.
        self._failure = self._failure or cause
        self._stopped.set()

    def _unless_stopped(self, attempt: Callable[[], T]) -> T:
        if self._failure:
            raise self._failure
        return attempt()

    def _should_retry(self, error: BaseException) -> bool:
        return (
            isinstance(error, TransientError)
            and not self._stopped.is_set()
            and (error.retry_after or 0) <= self._settings.max_wait
        )

    def _wait(self, state: RetryCallState) -> float:
        error = state.outcome.exception() if state.outcome else None
        requested = error.retry_after if isinstance(error, TransientError) else None
        backoff = _FIRST_WAIT * 2.0 ** (state.attempt_number - 1) * random.uniform(0.5, 1)
        return max(requested or 0, min(backoff, self._settings.max_wait))


def retry_after(header: str | None) -> float | None:
    """Read a Retry-After header, which holds seconds or a date."""
    try:
        if header and header.strip().replace(".", "", 1).isdecimal():
            return float(header)
        return max(0.0, (parsedate_to_datetime(header or "") - datetime.now(UTC)).total_seconds())
    except (TypeError, ValueError):
        return None
