"""A thread pool that does not block Ctrl-C."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager


@contextmanager
def thread_pool(size: int | None = None) -> Iterator[ThreadPoolExecutor]:
    """After an error, wait for running work so that it is cached. After Ctrl-C, do not wait."""
    pool = ThreadPoolExecutor(size)
    wait = True
    try:
        yield pool
    except KeyboardInterrupt:
        wait = False
        raise
    finally:
        pool.shutdown(wait=wait, cancel_futures=True)
