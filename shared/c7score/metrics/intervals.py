"""95% intervals for a mean. SciPy would add 100 MB to every Lambda for one quantile."""

import math
from collections.abc import Sequence
from statistics import stdev

_BISECTIONS = 60


def margin(values: Sequence[float]) -> float | None:
    """Half the width of Student's 95% interval for the mean. None for fewer than two values."""
    if len(values) < 2:
        return None
    return t_quantile(len(values) - 1) * stdev(values) / math.sqrt(len(values))


def share_margin(share: float, count: int) -> float:
    """Half the width of Agresti and Coull's 95% interval, which is not 0 at a share of 0 or 1."""
    padded = (share * count + 2) / (count + 4)
    return 1.96 * math.sqrt(padded * (1 - padded) / (count + 4))


def t_quantile(degrees: int) -> float:
    """The t that leaves 2.5% in each tail, at these degrees of freedom."""
    low, high = 0.0, math.pi / 2
    for _ in range(_BISECTIONS):
        angle = (low + high) / 2
        low, high = (angle, high) if _central_mass(angle, degrees) < 0.95 else (low, angle)
    return math.sqrt(degrees) * math.tan(low)


def _central_mass(angle: float, degrees: int) -> float:
    """P(|T| < t) for t = sqrt(degrees) * tan(angle): a finite series in powers of the cosine."""
    odd = degrees % 2
    cosine = math.cos(angle)
    term, series = cosine if odd else 1.0, 0.0
    for power in range(odd, degrees - 1, 2):
        series += term
        term *= cosine * cosine * (power + 1) / (power + 2)
    series *= math.sin(angle)
    return 2 / math.pi * (angle + series) if odd else series
