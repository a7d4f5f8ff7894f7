"""Run work side by side, and let Ctrl-C through."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager


@contextmanager
def thread_pool(size: int | None = None) -> Iterator[ThreadPoolExecutor]:
    """After an error it waits for work under way, whose results are cached. After Ctrl-C, not."""
    pool = ThreadPoolExecutor(size)
    patient = True
    try:
        yield pool
    except KeyboardInterrupt:
        patient = False
        raise
    finally:
        pool.shutdown(wait=patient, cancel_futures=True)
