"""A thread pool that does not block Ctrl-C."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from c7score.runtime.children import Group


@contextmanager
def thread_pool(size: int | None = None) -> Iterator[ThreadPoolExecutor]:
    """After an error, wait for running work so that it is cached.

    After Ctrl-C, end the programs that the work runs, so that it unwinds, and do not wait.
    """
    children = Group()
    pool = ThreadPoolExecutor(size, initializer=children.join)
    wait = True
    try:
        yield pool
    except KeyboardInterrupt:
        wait = False
        raise
    finally:
        try:
            pool.shutdown(wait=wait, cancel_futures=True)
        finally:
            children.end()
