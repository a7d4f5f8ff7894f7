"""Set a judge's scores beside the labels, a baseline, recorded verdicts and people."""

import math
from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean
from typing import Literal

from c7score.calibration.judging import judge_pairs, open_qa_judge
from c7score.calibration.labels import Pair, choose
from c7score.calibration.statistics import RESAMPLES, Estimate, agreement
from c7score.errors import InputError
from c7score.model import Model
from c7score.options import Options
from c7score.results import Usage
from c7score.runtime.progress import Progress, silent
from c7score.settings import Settings
from c7score.text.terms import terms

_BAND_WIDTH = 20
_BANDS = 100 // _BAND_WIDTH

Kind = Literal["judge", "baseline", "recorded", "people"]
Observation = tuple[float, float, str]
"""A score, the label that it is held against, and its question."""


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
    part: str = "all",
    limit: int | None = None,
    progress: Progress = silent,
) -> Calibration:
    pairs = choose(labelled, part, limit)
    if len({pair.label for pair in pairs}) < 2:
        among = "" if len(pairs) == len(labelled) else " among those chosen by --part and --limit"
        raise InputError(
            f"{name} has no two pairs with different labels{among}, so there is no order to "
            "agree with. Give both good and bad answers."
        )
    # From the whole file, so that every part is cut at the same label.
    low, high = min(pair.label for pair in labelled), max(pair.label for pair in labelled)
    cut = (low + high) / 2
    judge, per_call = open_qa_judge(settings, options)
    judged = judge_pairs(pairs, judge, per_call, progress)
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
        good_above=cut,
        raters=[
            *_scorers(identity.name, scored, cut),
            *_recorded(pairs, cut),
            *_people(pairs, cut),
        ],
        languages=_languages(identity.name, scored, cut),
        bands=_bands(scored),
        usage=judged.usage,
    )


def word_overlap(question: str, code: str) -> float:
    """The share of the question's terms that the code holds."""
    asked = set(terms(question))
    return len(asked.intersection(terms(code))) / len(asked) if asked else 0.0


def _rater(name: str, kind: Kind, pairs: int, seen: Iterable[Observation], cut: float) -> Rater:
    scores, labels, questions = zip(*seen, strict=True)
    spearman, auc = agreement(scores, labels, questions, cut)
    return Rater(name=name, kind=kind, pairs=pairs, spearman=spearman, auc=auc)


def _scorers(judge: str, scored: Sequence[tuple[Pair, float]], cut: float) -> list[Rater]:
    judged = ((score, pair.label, pair.question) for pair, score in scored)
    overlaps = ((word_overlap(p.question, p.code), p.label, p.question) for p, _ in scored)
    return [
        _rater(judge, "judge", len(scored), judged, cut),
        _rater("word overlap", "baseline", len(scored), overlaps, cut),
    ]


def _recorded(pairs: Sequence[Pair], cut: float) -> Iterator[Rater]:
    columns: dict[str, list[Observation]] = {}
    for pair in pairs:
        for name, verdict in pair.recorded.items():
            columns.setdefault(name, []).append((verdict, pair.label, pair.question))
    for name, seen in sorted(columns.items()):
        yield _rater(name, "recorded", len(seen), seen, cut)


def _people(pairs: Sequence[Pair], cut: float) -> Iterator[Rater]:
    """Ratings name no one, so every rating meets the mean of its pair's others, in one pool."""
    rated = [(pair, math.fsum(pair.ratings)) for pair in pairs if len(pair.ratings) > 1]
    seen = [
        (rating, (total - rating) / (len(pair.ratings) - 1), pair.question)
        for pair, total in rated
        for rating in pair.ratings
    ]
    if seen:
        yield _rater("one person against the others", "people", len(rated), seen, cut)


def _languages(judge: str, scored: Sequence[tuple[Pair, float]], cut: float) -> list[Language]:
    groups: dict[str, list[tuple[Pair, float]]] = {}
    for pair, score in scored:
        groups.setdefault(pair.language or "unnamed", []).append((pair, score))
    if len(groups) < 2:
        return []
    return [
        Language(language=name, raters=_scorers(judge, groups[name], cut))
        for name in sorted(groups)
    ]


def _bands(scored: Sequence[tuple[Pair, float]]) -> list[Band]:
    bands: list[list[float]] = [[] for _ in range(_BANDS)]
    for pair, score in scored:
        bands[min(int(score // _BAND_WIDTH), _BANDS - 1)].append(pair.label)
    return [
        Band(
            low=number * _BAND_WIDTH,
            high=(number + 1) * _BAND_WIDTH,
            pairs=len(labels),
            mean_label=fmean(labels) if labels else None,
        )
        for number, labels in enumerate(bands)
    ]
