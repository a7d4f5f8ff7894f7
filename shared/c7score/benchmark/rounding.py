"""Figures as text, with the decimals that it takes not to cross a threshold."""

from collections.abc import Collection

_MOST_DECIMALS = 9


def number(value: float, decimals: int = 1, thresholds: Collection[float] = (0,)) -> str:
    """Only a value that is on a threshold shows as one: 0.04 is never 0.0."""
    apart = (n for n in range(decimals, _MOST_DECIMALS) if round(value, n) not in thresholds)
    return f"{value:z,.{next(apart, decimals)}f}"


def dollars(value: float, decimals: int = 4) -> str:
    return f"${number(value, decimals)}"


def percent(value: float) -> str:
    return f"{number(value, thresholds=(0, 100))}%"


def points(value: float) -> str:
    shown = number(value)
    return shown if shown.startswith("-") else f"+{shown}"
