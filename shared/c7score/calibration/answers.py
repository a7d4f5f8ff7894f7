"""Run search and a judge on labelled docs, and compare what they find with the labels."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal

from pydantic import Field

from c7score.answers.key import Answer, AnswerKey
from c7score.calibration.docsets import Docset
from c7score.calibration.labels import choose
from c7score.calibration.statistics import RESAMPLES, Estimate, agreement, share
from c7score.errors import InputError
from c7score.judges.protocol import Judge
from c7score.judges.providers import open_real_judge
from c7score.judges.templates import check_prompts
from c7score.metrics.question import score_questions
from c7score.model import Model
from c7score.options import Options
from c7score.pipeline.inputs import Inputs
from c7score.pipeline.local_store import LocalStore
from c7score.results import ANSWERED, Status, Usage
from c7score.runtime.pending import gather
from c7score.runtime.progress import Progress
from c7score.settings import Settings
from c7score.sources.context7 import Context7


class Outcome(Model):
    docs: str
    question: str
    answered: bool = Field(description="The label.")
    status: Status
    score: float
    found: bool | None = Field(description="Whether the judge got the labelled section, if any.")
    explanation: str

    @property
    def is_right(self) -> bool:
        """An estimate has no verdict, so its score decides."""
        if self.status == "estimated":
            return (self.score >= ANSWERED) == self.answered
        return (self.status == "answered") == self.answered


class Figures(Model):
    docs: str
    questions: int
    located: int = Field(description="The answered questions whose label says where.")
    auc: Estimate | None
    accuracy: Estimate | None
    found: Estimate | None


class DocsCalibration(Model):
    schema_version: Literal[1] = 1
    part: str
    judge: str
    model: str
    saved_queries: bool
    resamples: int = RESAMPLES
    total: Figures
    docsets: list[Figures]
    outcomes: list[Outcome]
    usage: Usage


@dataclass
class _LabelStore(LocalStore):
    """Ignores the user's answer key, whose pinned answers would bypass the judge."""

    key: AnswerKey = field(default_factory=AnswerKey)

    def answer_key(self) -> AnswerKey:
        return self.key


def calibrate_docs(
    docsets: Sequence[Docset],
    settings: Settings,
    options: Options,
    part: str,
    limit: int | None,
    saved_queries: bool,
    progress: Progress,
) -> DocsCalibration:
    # `choose` also shuffles the questions, so that their order tells a judge nothing.
    chosen = [replace(each, labels=choose(each.labels, part, limit)) for each in docsets]
    chosen = [each for each in chosen if each.labels]
    if not chosen:
        raise InputError(f"no question is in the {part} part. Label more, or leave out --part.")
    check_prompts(options.prompts, "score")
    # With a weight of 0 for questions, nothing would be searched.
    options = options.model_copy(update={"weights": Options().weights})
    judge = open_real_judge(settings, options)
    runs = (partial(_run, d, judge, settings, options, saved_queries, progress) for d in chosen)
    outcomes, usages = zip(*gather(runs), strict=True)
    everything = [outcome for some in outcomes for outcome in some]
    return DocsCalibration(
        part=part,
        judge=judge.identity.name,
        model=judge.identity.model,
        saved_queries=saved_queries and any(x.queries for each in chosen for x in each.labels),
        total=_figures("all", everything),
        docsets=[_figures(some[0].docs, some) for some in outcomes],
        outcomes=everything,
        usage=sum(usages, Usage()),
    )


def _run(
    docset: Docset,
    judge: Judge,
    settings: Settings,
    options: Options,
    saved_queries: bool,
    progress: Progress,
) -> tuple[list[Outcome], Usage]:
    answers = [
        Answer(question=label.question, queries=list(label.queries) if saved_queries else [])
        for label in docset.labels
    ]
    store = _LabelStore(settings, [docset.library], [], key=AnswerKey(answers=answers))
    with closing(Context7(settings)) as context7:
        inputs = Inputs(store, [docset.library], judge, options, context7, progress)
        ((_, retrievals),) = inputs.retrieve()
    scored = score_questions(judge, retrievals, progress)
    outcomes = [
        Outcome(
            docs=docset.name,
            question=result.question,
            answered=label.answered,
            status=result.status,
            score=result.score,
            found=any(each.content_hash in label.sections for each in retrieval.snippets)
            if label.sections
            else None,
            explanation=result.explanation,
        )
        for label, retrieval, result in zip(
            docset.labels, retrievals, scored.questions, strict=True
        )
    ]
    return outcomes, inputs.usage[0] + scored.usage


def _figures(name: str, outcomes: Sequence[Outcome]) -> Figures:
    scores, labels = [each.score for each in outcomes], [each.answered for each in outcomes]
    found = [each.found for each in outcomes if each.found is not None]
    return Figures(
        docs=name,
        questions=len(outcomes),
        located=len(found),
        auc=agreement(scores, labels, range(len(outcomes)), threshold=0.5)[1],
        accuracy=share([each.is_right for each in outcomes]),
        found=share(found),
    )
