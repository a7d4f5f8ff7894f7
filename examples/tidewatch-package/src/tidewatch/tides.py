import csv
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import Enum
from pathlib import Path


class Units(Enum):
    METRES = 1.0
    FEET = 0.3048


class Height(float):
    def __new__(cls, metres: float, units: Units = Units.METRES) -> "Height":
        return super().__new__(cls, metres / units.value)

    def __init__(self, metres: float, units: Units = Units.METRES) -> None:
        self.metres = metres

    def convert(self, units: Units) -> "Height":
        return Height(self.metres, units)


@dataclass(frozen=True)
class Tide:
    station: str
    time: datetime
    kind: str
    height: Height


class Predictions(list[Tide]):
    def to_csv(self, path: str | Path, columns: Sequence[str] = ("time", "height")) -> None:
        with Path(path).open("w", newline="") as file:
            rows = ([getattr(tide, column) for column in columns] for tide in self)
            csv.writer(file).writerows([columns, *rows])


class Curve(Predictions):
    def plot(self, title: str = ""):
        from matplotlib.figure import Figure

        figure = Figure()
        axes = figure.add_subplot(title=title)
        axes.plot([tide.time for tide in self], [tide.height for tide in self])
        return figure
