"""The in-process runner: the steps that the state machine runs through Lambdas, on threads."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from c7score.judges.protocol import Case, Judge
from c7score.metrics.average import aggregate, outline
from c7score.metrics.llm import score_llm
from c7score.metrics.question import score_questions
from c7score.metrics.retrieval import retrieve
from c7score.metrics.rules import score_rules
from c7score.options import RULE_METRICS, Options
from c7score.progress import Progress, silent
from c7score.results import Result
from c7score.snippets.model import Library


def score_library(
    library: Library,
    questions: Sequence[str],
    judge: Judge,
    options: Options,
    progress: Progress = silent,
) -> Result:
    cases = retrieve(library, questions) if options.weights.question else []
    return score_cases(library, cases, judge, options, progress)


def score_cases(
    library: Library,
    cases: Sequence[Case],
    judge: Judge,
    options: Options,
    progress: Progress = silent,
) -> Result:
    """Score a library whose snippets have already been retrieved for each question."""
    snippets = library.snippets
    with ThreadPoolExecutor() as pool:
        judged = []
        if cases and options.weights.question:
            judged.append(pool.submit(score_questions, judge, cases, progress))
        if options.weights.llm:
            judged.append(pool.submit(score_llm, judge, snippets, options.sample_size, progress))
        ruled = [score_rules(metric, snippets) for metric in RULE_METRICS]
        scores = [future.result() for future in judged] + ruled
    questions = [case.question for case in cases]
    return aggregate(outline(library, questions, judge.identity, options), scores)
