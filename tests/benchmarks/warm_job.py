"""A job on the local stack, from upload to result, with warm functions and cached verdicts."""

import time
from itertools import count

from c7score.local import LocalStack
from tests.benchmarks.inputs import seed_snippets, varied, write_library, write_questions
from tests.benchmarks.timing import Figure, typical
from tests.e2e.stacks import result_of, upload

# The dispatcher is woken once more after a job has ended.
_SETTLING_SECONDS = 2


def measure(folder):
    snippets = write_library(folder / "docs.txt", varied(seed_snippets()), 650).read_bytes()
    questions = write_questions(folder).read_bytes()
    libraries = (f"/nodejs/node{number}" for number in count())
    with LocalStack() as stack:

        def job():
            library = next(libraries)
            upload(stack, f"questions{library}.txt", questions)
            time.sleep(_SETTLING_SECONDS)
            start = time.perf_counter()
            upload(stack, f"uploads{library}.txt", snippets)
            result = result_of(stack, library)
            return time.perf_counter() - start, result["usage"]["cachedVerdicts"]

        def warm_job():
            seconds, cached = job()
            assert cached
            return seconds

        job()
        seconds = typical(warm_job)
    yield Figure("a warm job on the local stack, upload to result", seconds, "s", 3)
