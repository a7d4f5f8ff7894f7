"""Each job's state: queued, running, then succeeded or failed. A job never moves back."""

from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum

from boto3.dynamodb.conditions import Attr

from c7score.cloud.events import JobEvent, Timestamp, sortable
from c7score.cloud.table import ABSENT, ItemKey, Table
from c7score.model import Model


class Status(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    SUCCEEDED = "succeeded"
    FAILED = "failed"


class JobError(Model):
    type: str
    message: str


class Job(Model):
    job_id: str
    kind: str
    origin: str
    library: str
    rival: str | None = None
    status: Status
    requested_at: Timestamp
    updated_at: Timestamp
    replay_of: str | None = None
    result_key: str | None = None
    error: JobError | None = None


_MAY_FOLLOW = {
    Status.RUNNING: [Status.QUEUED],
    Status.FAILED: [Status.QUEUED, Status.RUNNING],
    # A job that was given up on, but did publish its result, has succeeded.
    Status.SUCCEEDED: [Status.QUEUED, Status.RUNNING, Status.FAILED],
}


@dataclass(frozen=True)
class Jobs:
    table: Table

    def get(self, job_id: str) -> Job | None:
        return self.table.get(_key(job_id), Job)

    def create(self, event: JobEvent) -> None:
        job = Job(
            job_id=event.job_id,
            kind=event.kind,
            origin=event.origin,
            library=event.library,
            rival=event.rival.library if event.rival else None,
            status=Status.QUEUED,
            requested_at=event.requested_at,
            updated_at=event.requested_at,
            replay_of=event.replay_of,
        )
        self.record(job)

    def record(self, job: Job) -> None:
        self.table.put(_key(job.job_id), job, when=ABSENT)

    def start(self, job_id: str) -> None:
        self._move(job_id, Status.RUNNING)

    def succeed(self, job_id: str, result_key: str) -> None:
        self._move(job_id, Status.SUCCEEDED, resultKey=result_key, error=None)

    def fail(self, job_id: str, error: JobError) -> None:
        self._move(job_id, Status.FAILED, error=error.model_dump())

    def _move(self, job_id: str, status: Status, **details: object) -> None:
        self.table.update(
            _key(job_id),
            {"status": status.value, "updatedAt": sortable(datetime.now(UTC)), **details},
            when=Attr("status").is_in([earlier.value for earlier in _MAY_FOLLOW[status]]),
        )


def _key(job_id: str) -> ItemKey:
    return ItemKey(f"JOB#{job_id}", "JOB")
