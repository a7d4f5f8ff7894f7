"""The metrics, run in process: the steps that the state machine runs through Lambdas."""

from collections.abc import Callable, Sequence
from functools import partial

from c7score.judges.protocol import Judge
from c7score.judges.templates import is_pairwise
from c7score.metrics.average import aggregate, outline
from c7score.metrics.llm import score_llm
from c7score.metrics.pairwise import score_llm_pair, score_question_pairs
from c7score.metrics.question import score_questions
from c7score.metrics.rule_metrics import score_rules
from c7score.metrics.uniqueness import Copies
from c7score.options import RULE_METRICS, Options
from c7score.pipeline.inputs import Gathered
from c7score.results import MetricScore, Result
from c7score.rules import check_rule_names
from c7score.runtime.progress import Progress, silent
from c7score.runtime.threads import thread_pool

Step = Callable[[], Sequence[MetricScore]]


def score_sides(
    sides: Sequence[Gathered], judge: Judge, options: Options, progress: Progress = silent
) -> list[Result]:
    """Score one library, or the two of a comparison."""
    disabled = options.disabled_rules
    check_rule_names(disabled)
    copies = [Copies(side.library.snippets) for side in sides]
    with thread_pool() as pool:
        steps = _judged_steps(sides, copies, judge, options, progress)
        judged = [pool.submit(step) for step in steps]
        scores = [[score_rules(m, own.snippets, disabled) for m in RULE_METRICS] for own in copies]
        plans = []
        for side, own in zip(sides, copies, strict=True):
            questions = [case.question for case in side.cases]
            plans.append(outline(side.library, questions, judge.identity, options, side.usage, own))
        # The steps yield one score a side, in the sides' order, metric after metric.
        flat = [score for future in judged for score in future.result()]
    return [
        aggregate(plan, flat[index :: len(sides)] + scores[index])
        for index, plan in enumerate(plans)
    ]


def _judged_steps(
    sides: Sequence[Gathered],
    copies: Sequence[Copies],
    judge: Judge,
    options: Options,
    progress: Progress,
) -> list[Step]:
    def alone(step: Callable[[], MetricScore]) -> Step:
        return lambda: [step()]

    steps: list[Step] = []
    cases, snippets = [side.cases for side in sides], [side.library.snippets for side in sides]
    if cases[0] and is_pairwise(options.prompts.question_evaluation):
        steps.append(partial(score_question_pairs, judge, cases[0], cases[1], progress))
    elif cases[0]:
        steps += [alone(partial(score_questions, judge, own, progress)) for own in cases]
    size = options.sample_size
    if options.weights.llm and is_pairwise(options.prompts.llm_evaluation):
        steps.append(partial(score_llm_pair, judge, snippets[0], snippets[1], size, progress))
    elif options.weights.llm:
        steps += [
            alone(partial(score_llm, judge, own.snippets, size, progress, own)) for own in copies
        ]
    return steps
