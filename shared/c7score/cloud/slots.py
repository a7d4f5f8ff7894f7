"""The places in which jobs run, and the pause that closes them all.

Nothing ever gives a slot back, so no crash can leak one: a slot is free once its job has ended.
"""

from dataclasses import dataclass
from datetime import UTC, datetime

from boto3.dynamodb.conditions import Attr, Key

from c7score.cloud.events import Timestamp, sortable
from c7score.cloud.jobs import JobError, Jobs
from c7score.cloud.table import ABSENT, ItemKey, Table
from c7score.model import Model

_SLOTS = "SLOTS"
_PAUSE = ItemKey("ADMISSION", "PAUSE")


class Slot(Model):
    number: int
    holder: str


class Pause(Model):
    until: Timestamp
    cause: JobError


@dataclass(frozen=True)
class Occupancy:
    running: set[str]
    free: dict[int, str | None]
    """Each slot that may be taken now, and the ended job that last held it."""


@dataclass(frozen=True)
class Slots:
    table: Table
    jobs: Jobs
    count: int

    def look(self) -> Occupancy:
        slots = list(self.table.query_all(Key("pk").eq(_SLOTS), Slot))
        last = {slot.number: slot.holder for slot in slots}
        busy = {number: holder for number, holder in last.items() if self._is_live(holder)}
        # Slots past the count are still busy for a while after the count is lowered.
        room = max(0, self.count - len(busy))
        if room and self.paused():
            room = 0
        idle = [number for number in range(self.count) if number not in busy]
        return Occupancy(set(busy.values()), {number: last.get(number) for number in idle[:room]})

    def take(self, job_id: str, seen: Occupancy) -> bool:
        """Say whether the job now holds a slot, as it may have done already."""
        while job_id not in seen.running:
            if not seen.free:
                return False
            # Everyone tries the lowest, so two deliveries of one job meet at the same slot.
            number, last = next(iter(seen.free.items()))
            unchanged = ABSENT if last is None else Attr("holder").eq(last)
            slot = Slot(number=number, holder=job_id)
            if self.table.put(ItemKey(_SLOTS, str(number)), slot, when=unchanged):
                break
            seen = self.look()
        return True

    def pause(self, until: datetime, cause: JobError) -> None:
        ends_sooner = Attr("until").lt(sortable(until))
        self.table.put(_PAUSE, Pause(until=until, cause=cause), when=ABSENT | ends_sooner)

    def paused(self) -> bool:
        pause = self.table.get(_PAUSE, Pause)
        return pause is not None and pause.until > datetime.now(UTC)

    def _is_live(self, job_id: str) -> bool:
        job = self.jobs.get(job_id)
        return job is not None and not job.ended
