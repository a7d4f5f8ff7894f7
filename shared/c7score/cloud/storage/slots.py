"""The slots in which jobs run, and the pauses that keep some jobs out of them.

Nothing ever gives a slot back, so no crash can leak one: a slot is free once its job has ended
or begun to wait.
"""

import math
from dataclasses import dataclass
from datetime import UTC, datetime

from boto3.dynamodb.conditions import Attr, Key

from c7score.cloud.models.dependencies import AWS
from c7score.cloud.models.events import Timestamp, sortable
from c7score.cloud.storage.jobs import JobError, JobRecord, Jobs
from c7score.cloud.storage.table import ABSENT, ItemKey, Table
from c7score.model import Model

_SLOTS, _PAUSES = "SLOTS", "ADMISSION"


class Slot(Model):
    number: int
    holder: str
    """An execution's name, which is also its job's id if that is not given."""
    job_id: str | None = None


class Pause(Model):
    until: Timestamp
    cause: JobError
    service: str = AWS


@dataclass(frozen=True)
class Occupancy:
    running: set[str]
    free: dict[int, str | None]
    """Each slot that may be taken now, and the execution that last held it."""
    paused: dict[str, datetime]

    def held_for(self, job: JobRecord) -> int:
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

    def look(self) -> Occupancy:
        slots = list(self.table.query_all(Key("pk").eq(_SLOTS), Slot))
        last = {slot.number: slot.holder for slot in slots}
        busy = {slot.number: slot.job_id or slot.holder for slot in slots if self._is_busy(slot)}
        paused = self.paused()
        # Slots past the count are still busy for a while after the count is lowered.
        room = 0 if AWS in paused else max(0, self.count - len(busy))
        idle = [number for number in range(self.count) if number not in busy]
        free = {number: last.get(number) for number in idle[:room]}
        return Occupancy(set(busy.values()), free, paused)

    def take(self, job: JobRecord, seen: Occupancy) -> bool:
        """Say whether the job now holds a slot, as it may have done already."""
        while job.job_id not in seen.running:
            if not seen.free or seen.held_for(job):
                return False
            # Everyone tries the lowest, so two deliveries of one job meet at the same slot.
            number, last = next(iter(seen.free.items()))
            unchanged = ABSENT if last is None else Attr("holder").eq(last)
            slot = Slot(number=number, holder=job.execution, job_id=job.job_id)
            if self.table.put(ItemKey(_SLOTS, str(number)), slot, when=unchanged):
                break
            seen = self.look()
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
