import math
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Station:
    id: str
    name: str
    latitude: float
    longitude: float
    distance_km: float = 0

    def seen_from(self, latitude: float, longitude: float) -> "Station":
        east = (self.longitude - longitude) * math.cos(math.radians(latitude))
        return replace(self, distance_km=111 * math.hypot(self.latitude - latitude, east))


STATIONS = {
    "DOVER": Station("DOVER", "Dover", 51.11, 1.32),
    "LEITH": Station("LEITH", "Leith", 55.99, -3.18),
    "NEWLYN": Station("NEWLYN", "Newlyn", 50.10, -5.54),
}
