"""Runs that take too long for every commit. `make load` prints their figures."""

import threading
import time
from collections import Counter, deque
from concurrent.futures import ThreadPoolExecutor

from c7score.local import LocalStack
from tests.e2e.deliveries import depth, executions, run_sweep, until, upload_twice
from tests.e2e.stacks import query, read, upload
from tests.standins.gemini import Gemini
from tests.unit.cloud.test_burst import check_burst

UPLOADS, SLOTS = 100, 4
CALLS, WINDOW_SECONDS = 6, 3
MALFORMED = [b"", b" \n", bytes(range(256)), b"<!DOCTYPE html><html></html>", b'{"snippets": ']
WORDS = ["harbour", "estuary", "lagoon", "channel"]


class RateLimit:
    def __init__(self):
        self.allowed, self.refused = deque(), 0
        self.lock = threading.Lock()

    def __call__(self, request):
        with self.lock:
            now = time.monotonic()
            while self.allowed and self.allowed[0] <= now - WINDOW_SECONDS:
                self.allowed.popleft()
            if len(self.allowed) < CALLS:
                return self.allowed.append(now)
            self.refused += 1
            return Gemini.throttled(round(self.allowed[0] + WINDOW_SECONDS - now, 2))


def snippets(number):
    """Unlike any other library's, and holding 1 to 4 of the question's words."""
    words = " ".join(WORDS[: number % 4 + 1])
    code = f"```python\nlevel = read({number})\n```"
    return f"### Gauge {number}\n\nSource: a.md\n\nReads {words}.\n\n{code}\n"


def test_100_uploads_each_delivered_twice_against_a_rate_limit():
    bodies = MALFORMED + [snippets(number) for number in range(len(MALFORMED), UPLOADS)]
    parameters = {"Judge": "gemini", "MaxRunningJobs": str(SLOTS)}
    with (
        Gemini() as gemini,
        LocalStack(parameters=parameters, environment=gemini.environment) as stack,
    ):
        limit = gemini.always = RateLimit()
        for number in range(UPLOADS):
            upload(stack, f"questions/load/{number}.txt", " ".join(WORDS) + "?")
        until(lambda: not depth(stack, stack.outputs["queueUrl"]))

        def jobs(status):
            return query(stack, "status", status, IndexName="JobsByStatus")

        running = []

        def all_ended():
            running.append(len(jobs("running")))
            return len(jobs("succeeded")) + len(jobs("failed")) >= UPLOADS

        began = time.monotonic()
        with ThreadPoolExecutor(20) as pool:
            keys = [f"uploads/load/{number}.txt" for number in range(UPLOADS)]
            list(pool.map(upload_twice, [stack] * UPLOADS, keys, bodies))
        until(all_ended, seconds=600, every=1)
        print(
            f"\n{UPLOADS} uploads in {time.monotonic() - began:.0f} s, {max(running)} at once; "
            f"{len(gemini.requests)} judge calls, {limit.refused} refused"
        )

        queues = stack.client("sqs").list_queues()["QueueUrls"]
        until(lambda: run_sweep(stack) or not any(depth(stack, url) for url in queues), 60, 1)
        assert not jobs("queued") + jobs("running")
        assert max(running) <= SLOTS
        assert limit.refused > 0
        assert Counter(each["status"] for each in executions(stack)) == {
            "SUCCEEDED": 95,
            "FAILED": 5,
        }
        assert sorted(job["library"] for job in jobs("failed")) == [f"/load/{n}" for n in range(5)]
        for job in jobs("failed"):
            assert job["error"]["type"] == "InputError"
            assert f"uploads{job['library']}.txt" in job["error"]["message"]
        assert len(jobs("succeeded")) == 95
        for job in jobs("succeeded"):
            library = job["library"]
            result = read(stack, f"results{library}/latest.json")
            assert result == read(stack, job["resultKey"])
            assert (result["library"], result["partial"]) == (library, False)
            assert result["scores"]["question"] == 25 * (int(library.split("/")[2]) % 4 + 1)
            assert len(query(stack, "pk", f"LIBRARY#{library}")) == 1


def test_burst_of_5000_jobs(monkeypatch):
    check_burst(5_000, monkeypatch)
