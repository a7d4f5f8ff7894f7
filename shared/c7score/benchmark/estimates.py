"""Differences between the arms, paired by question, with intervals, and how to print them."""

import math
from collections.abc import Collection, Sequence
from statistics import fmean

from c7score.metrics.intervals import margin
from c7score.model import Model

Values = Sequence[float]

_MOST_DECIMALS = 9


class Reduction(Model):
    """The percentage by which Context7's figure lies below web search's."""

    context7: float | None = None
    search: float | None = None
    reduction_percent: float | None = None
    interval: tuple[float, float] | None = None


class Difference(Model):
    """The points by which Context7's figure lies above web search's."""

    context7: float
    search: float
    difference: float
    interval: tuple[float, float] | None


def reduction(arms: Sequence[Values], units: Sequence[Values] | None = None) -> Reduction:
    """Compare each arm's sum per unit, which by default is a question.

    The interval is the delta method's, on the ratio's logarithm so that it cannot pass 100%.
    """
    context7, search = arms
    context7_units, search_units = units or [[1.0] * len(arm) for arm in arms]
    first, second = _rate(context7, context7_units), _rate(search, search_units)
    if first is None or not second:
        return Reduction(context7=first, search=second)
    ratio, interval = first / second, None
    if ratio:
        columns = map(_relative, (context7, context7_units, search, search_units))
        half = margin([(a - b) - (c - d) for a, b, c, d in zip(*columns, strict=True)])
        if half is not None:
            interval = (
                _reduction_percent(ratio * math.exp(half)),
                _reduction_percent(ratio * math.exp(-half)),
            )
    return Reduction(
        context7=first,
        search=second,
        reduction_percent=_reduction_percent(ratio),
        interval=interval,
    )


def difference(context7: Values, search: Values) -> Difference:
    """For figures from 0 to 100."""
    gaps = [first - second for first, second in zip(context7, search, strict=True)]
    gap, half = fmean(gaps), margin(gaps)
    return Difference(
        context7=fmean(context7),
        search=fmean(search),
        difference=gap,
        interval=None if half is None else (max(-100, gap - half), min(100, gap + half)),
    )


def could_be_noise(estimate: Reduction | Difference) -> bool:
    return estimate.interval is not None and estimate.interval[0] <= 0 <= estimate.interval[1]


def number(value: float, decimals: int = 1, thresholds: Collection[float] = (0,)) -> str:
    """With more decimals if rounding would reach a threshold: 0.04 never shows as 0.0."""
    apart = (n for n in range(decimals, _MOST_DECIMALS) if round(value, n) not in thresholds)
    return f"{value:z,.{next(apart, decimals)}f}"


def dollars(value: float, decimals: int = 4) -> str:
    return f"${number(value, decimals)}"


def percent(value: float) -> str:
    return f"{number(value, thresholds=(0, 100))}%"


def points(value: float) -> str:
    shown = number(value)
    return shown if shown.startswith("-") else f"+{shown}"


def _rate(values: Values, units: Values) -> float | None:
    return math.fsum(values) / math.fsum(units) if any(units) else None


def _relative(values: Values) -> list[float]:
    mean = fmean(values)
    return [value / mean for value in values]


def _reduction_percent(ratio: float) -> float:
    # Rounded so that a float's last bit cannot put a reduction outside its interval, or off zero.
    return round(100 * (1 - ratio), 9) + 0.0
