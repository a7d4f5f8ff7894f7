"""Each job's state: queued, running, then succeeded or failed. A job never moves back."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from typing import Annotated

from boto3.dynamodb.conditions import Attr, Key
from pydantic import AfterValidator, Field

from c7score.cloud.models.dependencies import services_for
from c7score.cloud.models.events import JobEvent, Timestamp, sortable
from c7score.cloud.storage.table import ABSENT, ItemKey, Table
from c7score.model import Model
from c7score.text.masking import mask


class Status(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    SUCCEEDED = "succeeded"
    FAILED = "failed"


class JobError(Model):
    type: str
    message: Annotated[str, AfterValidator(mask)]


class Waiting(Model):
    """Why a running job stands still, and when it tries again."""

    cause: JobError
    until: Timestamp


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
    waits: int = 0
    waiting: Waiting | None = None

    @property
    def ended(self) -> bool:
        return self.status in (Status.SUCCEEDED, Status.FAILED)

    @property
    def has_execution(self) -> bool:
        """A large replay only makes other jobs, so it needs neither the machine nor a slot."""
        return self.kind != "replay"


class JobRecord(Job):
    """A job with what admission needs to know, which the API leaves out."""

    needs: list[str] = Field(default_factory=list)
    resumed_as: str | None = None

    @property
    def execution(self) -> str:
        """Each wait ends one execution and names the next, so no history grows with the waits."""
        return self.resumed_as or self.job_id


_MAY_FOLLOW = {
    Status.RUNNING: [Status.QUEUED, Status.RUNNING],
    Status.FAILED: [Status.QUEUED, Status.RUNNING],
    # A job that was given up on, but did publish its result, has succeeded.
    Status.SUCCEEDED: [Status.QUEUED, Status.RUNNING, Status.FAILED],
}


@dataclass(frozen=True)
class Jobs:
    table: Table

    def get(self, job_id: str) -> JobRecord | None:
        return self.table.get(_key(job_id), JobRecord)

    def oldest_first(self, status: Status, page: int = 100) -> Iterator[JobRecord]:
        """From an index, which may be a moment behind."""
        where = Key("status").eq(status.value)
        return self.table.query_all(where, JobRecord, index="JobsByStatus", page=page)

    def create(self, event: JobEvent) -> None:
        job = JobRecord(
            job_id=event.job_id,
            kind=event.kind,
            origin=event.origin,
            library=event.library,
            rival=event.rival.library if event.rival else None,
            status=Status.QUEUED,
            requested_at=event.requested_at,
            updated_at=event.requested_at,
            replay_of=event.replay_of,
            needs=services_for(event),
        )
        self.record(job)

    def record(self, job: Job) -> None:
        self.table.put(_key(job.job_id), job, when=ABSENT)

    def start(self, job_id: str) -> None:
        self._move(job_id, Status.RUNNING)

    def wait(self, job: JobRecord, waiting: Waiting, service: str) -> None:
        self._move(
            job.job_id,
            Status.RUNNING,
            waits=job.waits + 1,
            waiting=waiting.model_dump(mode="json"),
            needs=sorted({*job.needs, service}),
            # An execution's name has at most 80 characters.
            resumedAs=f"{job.job_id[:76]}-{job.waits + 1}",
        )

    def succeed(self, job_id: str, result_key: str) -> bool:
        return self._move(job_id, Status.SUCCEEDED, resultKey=result_key, error=None)

    def fail(self, job_id: str, error: JobError) -> bool:
        return self._move(job_id, Status.FAILED, error=error.model_dump())

    def annotate(self, job_id: str, **attributes: str) -> None:
        self.table.update(_key(job_id), attributes, when=Attr("pk").exists())

    def _move(self, job_id: str, status: Status, **details: object) -> bool:
        """Say whether the job moved."""
        now = sortable(datetime.now(UTC))
        return self.table.update(
            _key(job_id),
            {"status": status.value, "updatedAt": now, "waiting": None, **details},
            when=Attr("status").is_in([earlier.value for earlier in _MAY_FOLLOW[status]]),
        )


def _key(job_id: str) -> ItemKey:
    return ItemKey(f"JOB#{job_id}", "JOB")
