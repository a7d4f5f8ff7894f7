"""Spearman's correlation and AUC, with intervals from a bootstrap over questions, and shares."""

from collections.abc import Hashable, Sequence

import numpy as np
from numpy.typing import NDArray

from c7score.model import Model

RESAMPLES = 1000
_SEED = 0
_Z = 1.96
_MIN_QUESTIONS = 5
_MAX_UNDEFINED_SHARE = 0.05

Floats = NDArray[np.float64]


class Estimate(Model):
    value: float
    interval: tuple[float, float] | None


def agreement(
    scores: Sequence[float],
    labels: Sequence[float],
    questions: Sequence[Hashable],
    threshold: float,
) -> tuple[Estimate | None, Estimate | None]:
    """Spearman, and the AUC for labels above `threshold`. Either is None where it is not defined.

    Pairs that share a question are not independent, so whole questions are resampled.
    """
    numbers = {question: number for number, question in enumerate(dict.fromkeys(questions))}
    groups = np.array([numbers[question] for question in questions], dtype=np.intp)
    score_levels = np.unique(scores, return_inverse=True)[1]
    label_levels = np.unique(labels, return_inverse=True)[1]
    good = np.asarray(labels) > threshold

    # A resample is a count for each pair, which avoids sorting again.
    def statistics(counts: Floats) -> tuple[float | None, float | None]:
        ranks = _ranks(score_levels, counts)
        return _correlation(ranks, _ranks(label_levels, counts), counts), _auc(ranks, good, counts)

    size, random = len(numbers), np.random.default_rng(_SEED)
    resamples = [
        statistics(
            np.bincount(random.integers(size, size=size), minlength=size)[groups].astype(float)
        )
        for _ in range(RESAMPLES if size >= _MIN_QUESTIONS else 0)
    ]
    spearman, auc = statistics(np.ones(len(groups)))
    return _estimate(spearman, [d[0] for d in resamples]), _estimate(auc, [d[1] for d in resamples])


def share(outcomes: Sequence[bool]) -> Estimate | None:
    """With Wilson's interval, which unlike a bootstrap keeps a width when all outcomes agree."""
    if not outcomes:
        return None
    count, value = len(outcomes), sum(outcomes) / len(outcomes)
    centre = (count * value + _Z**2 / 2) / (count + _Z**2)
    margin = _Z * (count * value * (1 - value) + _Z**2 / 4) ** 0.5 / (count + _Z**2)
    return Estimate(value=value, interval=(max(0, centre - margin), min(1, centre + margin)))


def _ranks(levels: NDArray[np.intp], counts: Floats) -> Floats:
    """Ranks minus their mean. Ties share the mean of the ranks that they take up."""
    tied = np.bincount(levels, counts)
    ranks: Floats = (np.cumsum(tied) - tied / 2 - counts.sum() / 2)[levels]
    return ranks


def _correlation(first: Floats, second: Floats, counts: Floats) -> float | None:
    spread = (counts * first**2).sum() * (counts * second**2).sum()
    return float((counts * first * second).sum() / np.sqrt(spread)) if spread else None


def _auc(ranks: Floats, good: NDArray[np.bool_], counts: Floats) -> float | None:
    """Mann and Whitney's U over the number of (good, bad) combinations, from centred ranks."""
    combinations = counts[good].sum() * counts[~good].sum()
    return float(0.5 + (counts * ranks)[good].sum() / combinations) if combinations else None


def _estimate(value: float | None, resamples: Sequence[float | None]) -> Estimate | None:
    if value is None:
        return None
    defined = [each for each in resamples if each is not None]
    if len(defined) < (1 - _MAX_UNDEFINED_SHARE) * RESAMPLES:
        return Estimate(value=value, interval=None)
    low, high = np.percentile(defined, [2.5, 97.5])
    return Estimate(value=value, interval=(float(low), float(high)))
