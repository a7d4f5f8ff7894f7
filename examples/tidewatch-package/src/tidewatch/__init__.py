"""Made-up tides from a cosine, for c7score's examples. Not for navigation.

Two examples in the docs are stale on purpose: they call `next_tide` and pass `max_age_days`.
"""

from tidewatch.cache import DiskCache
from tidewatch.client import AsyncClient, Client
from tidewatch.stations import Station
from tidewatch.tides import Curve, Height, Predictions, Tide, Units

__all__ = [
    "AsyncClient",
    "Client",
    "Curve",
    "DiskCache",
    "Height",
    "Predictions",
    "Station",
    "Tide",
    "Units",
]
