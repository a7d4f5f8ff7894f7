"""Give each pair the score that `score_qa` would, in batches."""

import logging
import math
from collections.abc import Sequence

from c7score.calibration.labels import Pair
from c7score.judges.hosted.judge import HostedJudge
from c7score.judges.protocol import Judge, Judged, Retrieval
from c7score.judges.providers import local_cache, open_judge
from c7score.judges.templates import qa_options
from c7score.metrics.question import score_questions
from c7score.model import digest
from c7score.options import Options
from c7score.questions.parsing import check_questions
from c7score.reports.summary import counted
from c7score.runtime.progress import Progress
from c7score.settings import Settings
from c7score.snippets.context import read_context

_log = logging.getLogger("c7score")


def open_qa_judge(settings: Settings, options: Options) -> tuple[Judge, int]:
    """The judge of `score_qa`, and how many pairs it takes in a call."""
    options = qa_options(options, settings.prompts)
    per_call = 1 if options.prompts.question_evaluation else options.questions_per_call
    return open_judge(settings, options, local_cache(settings)), per_call


def judge_pairs(
    pairs: Sequence[Pair], judge: Judge, per_call: int, progress: Progress
) -> Judged[float]:
    keys = [digest(pair.question, pair.code) for pair in pairs]
    # In hash order, so that rival answers to one question rarely share a call and bias it.
    distinct = dict(sorted(dict(zip(keys, pairs, strict=True)).items()))
    retrievals = [
        Retrieval(check_questions([pair.question], pair.place)[0], read_context(pair.code))
        for pair in distinct.values()
    ]
    if isinstance(judge, HostedJudge):
        count = sum(bool(retrieval.snippets) for retrieval in retrievals)
        _log.info(
            "%s will judge %s in %s, less what is cached and plus any retries.",
            judge.identity.model,
            counted(count, "distinct pair"),
            counted(math.ceil(count / per_call), "call"),
        )
    scored = score_questions(judge, retrievals, progress)
    scores = {key: each.score for key, each in zip(distinct, scored.questions, strict=True)}
    return Judged([scores[key] for key in keys], scored.usage)
