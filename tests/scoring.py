"""Score a library in memory with a judge of the test's choosing."""

from c7score.pipeline.local_store import LocalStore
from c7score.pipeline.runner import run_pipeline
from c7score.rules import RuleContext
from c7score.settings import Settings
from c7score.snippets.model import Library
from c7score.sources.context7 import Context7


def score_library(library, questions, judge, options):
    store = LocalStore(Settings(), [library], questions)
    return run_pipeline(store, judge, options, Context7(Settings()))


def context(*entries):
    return RuleContext(Library("docs", entries))
