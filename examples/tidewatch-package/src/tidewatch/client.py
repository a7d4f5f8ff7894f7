import math
from collections.abc import Callable
from datetime import UTC, date, datetime, time, timedelta
from typing import Self

from tidewatch.cache import DiskCache
from tidewatch.stations import STATIONS, Station
from tidewatch.tides import Curve, Height, Predictions, Tide, Units

_FIRST_HIGH = datetime(2000, 1, 1, tzinfo=UTC)
_HIGH_TO_LOW = timedelta(hours=6.21)


class Client:
    def __init__(
        self,
        api_key: str,
        units: Units = Units.METRES,
        cache: DiskCache | None = None,
        offline: bool = False,
    ) -> None:
        self.api_key, self.units, self.cache, self.offline = api_key, units, cache, offline

    def predictions(
        self, station: str, start: date | None = None, end: date | None = None, days: int = 1
    ) -> Predictions:
        since = datetime.combine(start, time(), UTC) if start else datetime.now(UTC)
        until = datetime.combine(end, time(), UTC) if end else since + timedelta(days)
        first, last = (math.ceil((at - _FIRST_HIGH) / _HIGH_TO_LOW) for at in (since, until))
        times = (_FIRST_HIGH + turn * _HIGH_TO_LOW for turn in range(first, last))
        return Predictions(self._tide(station, at) for at in times)

    def find_next_tide(self, station: str, kind: str = "high") -> Tide:
        return next(tide for tide in self.predictions(station) if tide.kind == kind)

    def nearest_stations(self, latitude: float, longitude: float, limit: int = 5) -> list[Station]:
        stations = (each.seen_from(latitude, longitude) for each in STATIONS.values())
        return sorted(stations, key=lambda each: each.distance_km)[:limit]

    def curve(self, station: str, hours: int = 24, step_minutes: int = 15) -> Curve:
        now, minutes = datetime.now(UTC), range(0, hours * 60, step_minutes)
        return Curve(self._tide(station, now + timedelta(minutes=each)) for each in minutes)

    def watch(self, station: str, threshold: float, on_alert: Callable[[Tide], object]) -> None:
        reading = self._tide(station, datetime.now(UTC))
        if reading.height > threshold:
            on_alert(reading)

    def _tide(self, station: str, at: datetime) -> Tide:
        swing = math.cos(math.pi * ((at - _FIRST_HIGH) / _HIGH_TO_LOW))
        height = Height(3.2 + 2.4 * swing, self.units)
        return Tide(STATIONS[station].id, at, "high" if swing > 0 else "low", height)


class AsyncClient:
    def __init__(self, api_key: str, units: Units = Units.METRES) -> None:
        self._client = Client(api_key, units)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *error: object) -> None:
        return None

    async def predictions(
        self, station: str, start: date | None = None, end: date | None = None, days: int = 1
    ) -> Predictions:
        return self._client.predictions(station, start, end, days)
