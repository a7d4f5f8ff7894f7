"""The slots in which jobs run, and the pauses that keep some jobs out of them.

Slots are never released explicitly, so a crash cannot leak one: a slot is free once its job
has ended or begun to wait.
"""

import math
from dataclasses import dataclass
from datetime import UTC, datetime

from boto3.dynamodb.conditions import Attr, Key

from c7score.cloud.models.events import sortable
from c7score.cloud.models.items import Pause, Slot
from c7score.cloud.models.jobs import AWS, JobRecord
from c7score.cloud.storage.jobs import Jobs
from c7score.cloud.storage.table import ABSENT, ItemKey, Table

_SLOTS, _PAUSES = "SLOTS", "ADMISSION"


@dataclass(frozen=True)
class Occupancy:
    running: set[str]
    free: dict[int, str | None]
    """Each slot that may be taken now, and the execution that last held it."""
    paused: dict[str, datetime]

    def seconds_to_wait(self, job: JobRecord) -> int:
        """Seconds until the job's own wait, and every pause of a service that it needs, is over."""
        ends = [self.paused[service] for service in (AWS, *job.needs) if service in self.paused]
        if job.waiting:
            ends.append(job.waiting.until)
        now = datetime.now(UTC)
        return math.ceil((max([now, *ends]) - now).total_seconds())


@dataclass(frozen=True)
class Slots:
    table: Table
    jobs: Jobs
    count: int

    def occupancy(self) -> Occupancy:
        slots = list(self.table.query_all(Key("pk").eq(_SLOTS), Slot))
        last = {slot.number: slot.holder for slot in slots}
        busy = {slot.number: slot.job_id or slot.holder for slot in slots if self._is_busy(slot)}
        paused = self.paused()
        # Slots past the count are still busy for a while after the count is lowered.
        room = 0 if AWS in paused else max(0, self.count - len(busy))
        idle = [number for number in range(self.count) if number not in busy]
        free = {number: last.get(number) for number in idle[:room]}
        return Occupancy(set(busy.values()), free, paused)

    def take(self, job: JobRecord, slots: Occupancy) -> bool:
        """Return whether the job holds a slot, whether taken now or earlier."""
        while job.job_id not in slots.running:
            if not slots.free or slots.seconds_to_wait(job):
                return False
            # Always the lowest, so that two deliveries of one job compete for the same slot.
            number, last = next(iter(slots.free.items()))
            unchanged = ABSENT if last is None else Attr("holder").eq(last)
            slot = Slot(number=number, holder=job.execution, job_id=job.job_id)
            if self.table.put(ItemKey(_SLOTS, str(number)), slot, when=unchanged):
                break
            slots = self.occupancy()
        return True

    def pause(self, pause: Pause) -> None:
        key = ItemKey(_PAUSES, "PAUSE" if pause.service == AWS else f"PAUSE#{pause.service}")
        self.table.put(key, pause, when=ABSENT | Attr("until").lt(sortable(pause.until)))

    def paused(self) -> dict[str, datetime]:
        """Each service that is paused now, and until when."""
        pauses = self.table.query_all(Key("pk").eq(_PAUSES), Pause)
        return {pause.service: pause.until for pause in pauses if pause.until > datetime.now(UTC)}

    def _is_busy(self, slot: Slot) -> bool:
        job = self.jobs.get(slot.job_id or slot.holder)
        return job is not None and not job.ended and job.execution == slot.holder
