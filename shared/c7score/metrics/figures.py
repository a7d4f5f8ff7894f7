"""Show a place, and a number so that rounding never puts it on the wrong side of a threshold."""

from decimal import ROUND_FLOOR, ROUND_HALF_UP, Decimal

from c7score.results import ANSWERED

GOOD = 75
_PERFECT = 100
_MOST_PLACES = 9


def band(score: float | None) -> str:
    """`good`, `fair`, `poor` or `unscored`."""
    if score is None:
        return "unscored"
    score = round(score, _MOST_PLACES)
    return "good" if score >= GOOD else "fair" if score >= ANSWERED else "poor"


def figure(score: float | None, limit: float | None = None, places: int = 0) -> str:
    """A score. 49.8 keeps its decimal, and so does one that would round across `limit`."""
    if score is None:
        return "n/a"
    limits = [ANSWERED, GOOD, _PERFECT, *([] if limit is None else [limit])]
    return faithful(score, places, *limits)


def place(path: str, line: int) -> str:
    return f"{path}:{line}" if line else path


def fall(old: float, new: float, limit: float) -> str:
    """From one score to another, with as many decimals as show that the drop is over `limit`."""
    places = 1
    while places < _MOST_PLACES and round(old, places) - round(new, places) <= limit:
        places += 1
    return f"from {old:.{places}f} to {new:.{places}f}"


def faithful(value: float, places: int, *limits: float) -> str:
    """`value` to `places` decimals, or to as many more as keep it on its side of each limit."""
    exact = Decimal(f"{value:.{_MOST_PLACES}f}")
    bounds = [Decimal(f"{limit:.{_MOST_PLACES}f}") for limit in limits]
    for count in range(places, _MOST_PLACES):
        # A whole number is never rounded down further than people expect.
        for rounding in (ROUND_HALF_UP, ROUND_FLOOR) if count else (ROUND_HALF_UP,):
            shown = exact.quantize(Decimal(10) ** -count, rounding)
            if all((shown < bound) == (exact < bound) for bound in bounds):
                return f"{shown + 0:f}"
    return f"{exact:f}"
