"""Compare a judge's scores with the labels, a baseline, recorded verdicts and people."""

import logging
import math
from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean
from typing import Literal

from c7score.calibration.labels import Pair, choose
from c7score.calibration.statistics import RESAMPLES, Estimate, agreement
from c7score.errors import InputError
from c7score.judges.hosted.judge import HostedJudge
from c7score.judges.protocol import Judge, Judged, Retrieval
from c7score.judges.providers import open_real_judge
from c7score.judges.templates import qa_options
from c7score.metrics.question import score_questions
from c7score.model import Model, digest
from c7score.options import Options
from c7score.questions.parsing import check_questions
from c7score.readers.context import read_context
from c7score.reports.summary import counted
from c7score.results import Usage
from c7score.runtime.progress import Progress
from c7score.settings import Settings
from c7score.text.terms import terms

_BAND_WIDTH = 20

Kind = Literal["judge", "baseline", "recorded", "people"]
Observation = tuple[float, float, str]
"""A score, the label that it is compared with, and its question."""


class Rater(Model):
    name: str
    kind: Kind
    pairs: int
    spearman: Estimate | None
    auc: Estimate | None


class Language(Model):
    language: str
    raters: list[Rater]


class Band(Model):
    """Scores from `low` up to `high`, which only the last band includes."""

    low: int
    high: int
    pairs: int
    mean_label: float | None


class Calibration(Model):
    schema_version: Literal[1] = 1
    labels: str
    part: str
    judge: str
    model: str
    pairs: int
    questions: int
    label_range: tuple[float, float]
    good_above: float
    resamples: int = RESAMPLES
    raters: list[Rater]
    languages: list[Language]
    bands: list[Band]
    usage: Usage


def calibrate(
    labelled: Sequence[Pair],
    name: str,
    settings: Settings,
    options: Options,
    part: str,
    limit: int | None,
    progress: Progress,
) -> Calibration:
    pairs = choose(labelled, part, limit)
    if len({pair.label for pair in pairs}) < 2:
        among = "" if len(pairs) == len(labelled) else " among those chosen by --part and --limit"
        raise InputError(
            f"{name} has no two pairs with different labels{among}, so there is no order to "
            "agree with. Give both good and bad answers."
        )
    # From the whole file, so that every part uses the same cutoff.
    low, high = min(pair.label for pair in labelled), max(pair.label for pair in labelled)
    threshold = (low + high) / 2
    options = qa_options(options, settings.prompts)
    judge = open_real_judge(settings, options)
    judged = judge_pairs(pairs, judge, options, progress)
    scored = list(zip(pairs, judged.verdicts, strict=True))
    identity = judge.identity
    return Calibration(
        labels=name,
        part=part,
        judge=identity.name,
        model=identity.model,
        pairs=len(pairs),
        questions=len({pair.question for pair in pairs}),
        label_range=(low, high),
        good_above=threshold,
        raters=[
            *_judge_and_baseline(identity.name, scored, threshold),
            *_recorded(pairs, threshold),
            *_people(pairs, threshold),
        ],
        languages=_languages(identity.name, scored, threshold),
        bands=_bands(scored),
        usage=judged.usage,
    )


def judge_pairs(
    pairs: Sequence[Pair], judge: Judge, options: Options, progress: Progress
) -> Judged[float]:
    """Give each pair the score that `score_qa` would, in batches."""
    keys = [digest(pair.question, pair.code) for pair in pairs]
    # In hash order, so that answers to one question rarely share a call and bias each other.
    distinct = dict(sorted(dict(zip(keys, pairs, strict=True)).items()))
    retrievals = [
        Retrieval(check_questions([pair.question], pair.place)[0], read_context(pair.code))
        for pair in distinct.values()
    ]
    if isinstance(judge, HostedJudge):
        per_call = 1 if options.prompts.question_evaluation else options.questions_per_call
        count = sum(bool(retrieval.snippets) for retrieval in retrievals)
        logging.getLogger("c7score").info(
            "%s will judge %s in %s, less what is cached and plus any retries.",
            judge.identity.model,
            counted(count, "distinct pair"),
            counted(math.ceil(count / per_call), "call"),
        )
    scored = score_questions(judge, retrievals, progress)
    scores = {key: each.score or 0 for key, each in zip(distinct, scored.questions, strict=True)}
    return Judged([scores[key] for key in keys], scored.usage)


def word_overlap(question: str, code: str) -> float:
    """The share of the question's terms that the code holds."""
    asked = set(terms(question))
    return len(asked.intersection(terms(code))) / len(asked) if asked else 0.0


def _rater(
    name: str, kind: Kind, pairs: int, observations: Iterable[Observation], threshold: float
) -> Rater:
    scores, labels, questions = zip(*observations, strict=True)
    spearman, auc = agreement(scores, labels, questions, threshold)
    return Rater(name=name, kind=kind, pairs=pairs, spearman=spearman, auc=auc)


def _judge_and_baseline(
    judge: str, scored: Sequence[tuple[Pair, float]], threshold: float
) -> list[Rater]:
    judged = ((score, pair.label, pair.question) for pair, score in scored)
    overlaps = ((word_overlap(p.question, p.code), p.label, p.question) for p, _ in scored)
    return [
        _rater(judge, "judge", len(scored), judged, threshold),
        _rater("word overlap", "baseline", len(scored), overlaps, threshold),
    ]


def _recorded(pairs: Sequence[Pair], threshold: float) -> Iterator[Rater]:
    columns: dict[str, list[Observation]] = {}
    for pair in pairs:
        for name, verdict in pair.recorded.items():
            columns.setdefault(name, []).append((verdict, pair.label, pair.question))
    for name, observations in sorted(columns.items()):
        yield _rater(name, "recorded", len(observations), observations, threshold)


def _people(pairs: Sequence[Pair], threshold: float) -> Iterator[Rater]:
    """Ratings are anonymous, so each is compared with the mean of its pair's other ratings."""
    rated = [(pair, math.fsum(pair.ratings)) for pair in pairs if len(pair.ratings) > 1]
    observations = [
        (rating, (total - rating) / (len(pair.ratings) - 1), pair.question)
        for pair, total in rated
        for rating in pair.ratings
    ]
    if observations:
        yield _rater("one person against the others", "people", len(rated), observations, threshold)


def _languages(
    judge: str, scored: Sequence[tuple[Pair, float]], threshold: float
) -> list[Language]:
    groups: dict[str, list[tuple[Pair, float]]] = {}
    for pair, score in scored:
        groups.setdefault(pair.language or "unnamed", []).append((pair, score))
    names = sorted(groups) if len(groups) > 1 else []
    return [
        Language(language=n, raters=_judge_and_baseline(judge, groups[n], threshold)) for n in names
    ]


def _bands(scored: Sequence[tuple[Pair, float]]) -> list[Band]:
    bands: dict[int, list[float]] = {low: [] for low in range(0, 100, _BAND_WIDTH)}
    for pair, score in scored:
        bands[max(low for low in bands if low <= score)].append(pair.label)
    means = {low: fmean(labels) for low, labels in bands.items() if labels}
    return [
        Band(low=low, high=low + _BAND_WIDTH, pairs=len(labels), mean_label=means.get(low))
        for low, labels in bands.items()
    ]
