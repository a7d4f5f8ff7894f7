"""Score a library in memory with a judge of the test's choosing."""

from c7score.pipeline.inputs import gather
from c7score.pipeline.steps import score_sides
from c7score.settings import Settings
from c7score.sources.context7 import Context7


def score_library(library, questions, judge, options):
    side = gather(library, questions, judge, options, Context7(Settings()))
    return score_sides([side], judge, options)[0]
