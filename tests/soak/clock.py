"""Simulated time. Processes are greenlets that take turns, so a seed gives the same run again."""

import heapq
import itertools
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from datetime import UTC, datetime
from unittest.mock import patch

import time_machine
from greenlet import getcurrent, greenlet

START = datetime(2030, 1, 1, tzinfo=UTC).timestamp()


class Unsupported(BaseException):
    """The simulation lacks something. No handler can catch this, so it ends the run."""


class Process(greenlet):
    invocation = None
    """The call of a Lambda function that it is in the middle of."""


class Clock:
    def __init__(self):
        self.now = START
        self._due = []
        self._order = itertools.count()

    def later(self, seconds, action):
        heapq.heappush(self._due, (self.now + seconds, next(self._order), action))

    def spawn(self, work, *arguments):
        self.later(0, lambda: Process(work).switch(*arguments))

    def sleep(self, seconds):
        process = getcurrent()
        self.later(seconds, process.switch)
        process.parent.switch()

    def run(self, main):
        """Run every process until `main` returns."""
        returned = []
        self.spawn(lambda: returned.append(main()))
        with time_machine.travel(self.now, tick=False) as traveller, self._simulated_waits():
            while not returned:
                self.now, _, action = heapq.heappop(self._due)
                traveller.move_to(self.now)
                action()

    @contextmanager
    def _simulated_waits(self):
        """Within a process, waiting costs no real time and a thread pool works in line."""

        def instead(owner, name, simulated):
            real = getattr(owner, name)

            def either(*arguments, **named):
                chosen = simulated if isinstance(getcurrent(), Process) else real
                return chosen(*arguments, **named)

            return patch.object(owner, name, either)

        real_wait = threading.Event.wait

        def wait(event, timeout=None):
            # Starting a thread, as some libraries do, waits for it in this way.
            if timeout is None:
                return real_wait(event)
            if not event.is_set():
                self.sleep(timeout)
            return event.is_set()

        with (
            instead(time, "sleep", self.sleep),
            instead(time, "monotonic", lambda: self.now),
            instead(threading.Event, "wait", wait),
            instead(ThreadPoolExecutor, "submit", _run_in_line),
        ):
            yield


def _run_in_line(pool, work, /, *arguments, **named):
    future = Future()
    try:
        future.set_result(work(*arguments, **named))
    except Exception as error:  # noqa: BLE001 - the future raises it again
        future.set_exception(error)
    return future


class Signal:
    """Wakes the processes that wait for a condition."""

    def __init__(self, clock):
        self._clock = clock
        self._waiting = []

    def wait_for(self, condition, timeout=None):
        expired = []
        if timeout is not None and not condition():
            self._clock.later(timeout, lambda: (expired.append(True), self.notify()))
        while not (condition() or expired):
            self._waiting.append(getcurrent())
            getcurrent().parent.switch()

    def notify(self):
        while self._waiting:
            self._clock.later(0, self._waiting.pop(0).switch)


class Lock:
    def __init__(self, clock):
        self._held = False
        self._released = Signal(clock)

    def __enter__(self):
        self._released.wait_for(lambda: not self._held)
        self._held = True

    def __exit__(self, *error):
        self._held = False
        self._released.notify()
