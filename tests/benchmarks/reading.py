"""Read a 20 MB file and apply the nine scored rules, in process."""

import time

from c7score.limits import MEGABYTE
from c7score.metrics.rule_metrics import score_rules
from c7score.options import RULE_METRICS
from c7score.rules import RuleContext
from c7score.sources.files import read_file
from tests.benchmarks.inputs import seed_snippets, varied, write_library
from tests.benchmarks.timing import Figure, typical


def measure(folder):
    path = write_library(folder / "docs.txt", varied(seed_snippets()), 25_500)

    def rate():
        start = time.perf_counter()
        context = RuleContext(read_file(path))
        for metric in RULE_METRICS:
            score_rules(metric, context)
        return path.stat().st_size / MEGABYTE / (time.perf_counter() - start)

    yield Figure("read 20 MB and apply the nine scored rules", typical(rate), "MB/s", 16, True)
