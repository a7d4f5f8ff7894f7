"""Have a hosted model rate the answers, each alone and without knowing its arm."""

from collections.abc import Sequence

from c7score.benchmark.analysis import GradedAnswer, Grading
from c7score.benchmark.blinding import blind
from c7score.benchmark.records import Arm, Run, pair_up
from c7score.errors import InputError
from c7score.judges.hosted.gemini import KEY_VARIABLE
from c7score.judges.hosted.judge import HostedJudge
from c7score.judges.providers import local_cache, open_judge
from c7score.model import digest
from c7score.options import Options, Prompts
from c7score.runtime.progress import Progress
from c7score.settings import Settings

PROMPT = """\
Below are a developer's question and an assistant's answer. First explain, in one or two \
sentences, what is right and what is wrong or missing. Then score the answer from 0 to 100.

100: correct and complete, so the developer can act on it as it stands. 70: it solves the problem, \
with small gaps or slips that are quickly mended. 40: partly right, but a needed step is missing \
or an API is misused. 0: wrong, beside the point, or no answer.

The library may be newer than your knowledge, so an API is not wrong merely because you have not \
met it. Length, layout, confidence and citations earn nothing, and neither does any account of \
how the answer was researched. "[source]" stands for a name that we removed, and is no fault.

{{question}}

{{answer}}"""


def open_grader(settings: Settings, options: Options) -> HostedJudge:
    """Sends nothing, so a missing key can be found before anything is spent."""
    # A project's own prompts are for scoring its snippets.
    options = options.model_copy(update={"prompts": Prompts(), "topic_count": None})
    judge = open_judge(settings, options, local_cache(settings))
    if not isinstance(judge, HostedJudge):
        raise InputError(
            "--grade needs a language model, to tell whether an answer is correct. Give --judge "
            f"agent, or set {KEY_VARIABLE} and give --judge gemini, or set OPENAI_API_KEY or "
            "OPENAI_BASE_URL and give --judge openai --model NAME."
        )
    return judge


def grade_runs(runs: Sequence[Run], judge: HostedJudge, progress: Progress) -> Grading:
    """Grade only the paired runs, since the report uses no others."""
    paired = [run for pair in pair_up(runs) for arm in Arm for run in pair[arm]]
    # Hash order is independent of the arm, in case the service changes during grading.
    keys = sorted({run.answer_id for run in paired}, key=digest)
    blinded = [(question, blind(question, answer)) for question, answer in keys]
    judged = judge.rate_responses(PROMPT, blinded, progress)
    ratings = dict(zip(keys, judged.verdicts, strict=True))
    answers = [
        GradedAnswer(set=r.set_name, question=r.question, arm=r.arm, **dict(ratings[r.answer_id]))
        for r in paired
    ]
    scores = {key: rating.score for key, rating in ratings.items()}
    name, model = judge.identity.name, judge.identity.model
    return Grading(judge=name, model=model, usage=judged.usage, answers=answers, scores=scores)
