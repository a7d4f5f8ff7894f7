"""Spearman's correlation, AUC and proportions, each with a 95% interval."""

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
    columns = np.array([scores, labels], dtype=float)
    size, random = len(numbers), np.random.default_rng(_SEED)
    resamples = []
    for _ in range(RESAMPLES if size >= _MIN_QUESTIONS else 0):
        times_drawn = np.bincount(random.integers(size, size=size), minlength=size)
        resamples.append(_spearman_and_auc(columns.repeat(times_drawn[groups], axis=1), threshold))
    spearman, auc = _spearman_and_auc(columns, threshold)
    return _estimate(spearman, [d[0] for d in resamples]), _estimate(auc, [d[1] for d in resamples])


def share(outcomes: Sequence[bool]) -> Estimate | None:
    """With Wilson's interval, which unlike a bootstrap keeps a width when all outcomes agree."""
    if not outcomes:
        return None
    count, value = len(outcomes), sum(outcomes) / len(outcomes)
    centre = (count * value + _Z**2 / 2) / (count + _Z**2)
    margin = _Z * (count * value * (1 - value) + _Z**2 / 4) ** 0.5 / (count + _Z**2)
    return Estimate(value=value, interval=(max(0, centre - margin), min(1, centre + margin)))


def _spearman_and_auc(columns: Floats, threshold: float) -> tuple[float | None, float | None]:
    scores, labels = columns
    ranks, label_ranks, good = _ranks(scores), _ranks(labels), labels > threshold
    # Not `np.corrcoef`, which gives 0.9999999999999999 for perfect agreement.
    spread = np.sqrt((ranks**2).sum() * (label_ranks**2).sum())
    spearman = float((ranks * label_ranks).sum() / spread) if spread else None
    # Mann and Whitney's U over the number of (good, bad) combinations, from centred ranks.
    combinations = good.sum() * (~good).sum()
    return spearman, float(0.5 + ranks[good].sum() / combinations) if combinations else None


def _ranks(values: Floats) -> Floats:
    """Ranks minus their mean. Equal values share the mean of their ranks."""
    _, levels, tied = np.unique(values, return_inverse=True, return_counts=True)
    ranks: Floats = (np.cumsum(tied) - tied / 2 - len(values) / 2)[levels]
    return ranks


def _estimate(value: float | None, resamples: Sequence[float | None]) -> Estimate | None:
    if value is None:
        return None
    defined = [each for each in resamples if each is not None]
    if len(defined) < (1 - _MAX_UNDEFINED_SHARE) * RESAMPLES:
        return Estimate(value=value, interval=None)
    low, high = np.percentile(defined, [2.5, 97.5])
    return Estimate(value=value, interval=(float(low), float(high)))
