"""Bounds ministack's Lambda workers, and stops the spare ones when they are idle.

ministack starts a process for every concurrent call. Its workers limit throttles, which fails a job
under moto, so here a call waits instead. This reaches into ministack's pool.
"""

import threading
import time
from collections import defaultdict
from typing import Any

WORKERS_PER_FUNCTION = 4
SPARE_WORKERS = 6
"""Shared by all functions. Each has one worker besides, so that none can starve another."""
GROW_AFTER_SECONDS = 1
"""About the cost of a cold start: a shorter wait is better spent on a worker that is warm."""
IDLE_SECONDS = 10
_POLL_SECONDS = 0.25


class BoundedPool:
    def __init__(self) -> None:
        from ministack.core import lambda_runtime
        from ministack.services import lambda_svc

        self._runtime, self._service = lambda_runtime, lambda_svc
        self._released = threading.Condition()
        self._queues: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)

    def acquire(
        self, name: str, config: dict[str, Any], code: bytes, qualifier: str = "$LATEST"
    ) -> Any:
        # A Lambda that calls another holds a worker meanwhile, so waiting could be a deadlock.
        if self._service._invoke_depth.get() > 1:
            return self._runtime.acquire_worker(name, config, code, qualifier)
        key = self._runtime._worker_key(name, config, qualifier)
        grow_at = time.monotonic() + GROW_AFTER_SECONDS
        with self._released:
            queue = self._queues[key]
        # Only the call at the head of each function's queue watches the pool.
        with queue, self._released:
            while not self._has_room(key, may_grow=time.monotonic() >= grow_at):
                self._released.wait(_POLL_SECONDS)
            return self._runtime.acquire_worker(name, config, code, qualifier)

    def release(self, worker: Any) -> None:
        if worker:
            # ministack would count the time of a long call as idle.
            worker.last_used = time.time()
        with self._released:
            self._runtime.release_worker(worker)
            self._released.notify_all()

    def stop_idle_workers(self) -> None:
        while True:
            time.sleep(1)
            # It keeps each function's first worker.
            self._runtime.reap_idle_workers(IDLE_SECONDS)

    def _has_room(self, key: str, *, may_grow: bool) -> bool:
        with self._runtime._lock:
            pools = self._runtime._workers
            workers = pools.get(key, [])
            if not workers or any(not worker.in_use for worker in workers):
                return True
            spares = sum(len(pool[1:]) for pool in pools.values())
            return may_grow and len(workers) < WORKERS_PER_FUNCTION and spares < SPARE_WORKERS


def limit_workers() -> None:
    from ministack.services import lambda_svc

    pool = BoundedPool()
    lambda_svc.acquire_worker, lambda_svc.release_worker = pool.acquire, pool.release
    threading.Thread(target=pool.stop_idle_workers, daemon=True).start()
