"""The whole command on 20 MB, with the scored and the advisory rules and no judge."""

from c7score.limits import MEGABYTE
from tests.benchmarks.inputs import seed_snippets, varied, write_library
from tests.benchmarks.timing import Figure, run_command, typical

_WEIGHTS = "question=0,llm=0,formatting=0.4,metadata=0.3,initialization=0.3"


def measure(folder):
    path = write_library(folder / "docs.txt", varied(seed_snippets()), 25_500)
    seconds = typical(lambda: run_command(folder, "score", path, "--weights", _WEIGHTS)[0])
    rate = path.stat().st_size / MEGABYTE / seconds
    yield Figure("the whole command on 20 MB, rule metrics only", rate, "MB/s", 10, True)
