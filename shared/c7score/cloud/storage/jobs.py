"""Each job's state in the table, and its executions in Step Functions."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import TYPE_CHECKING, NamedTuple

from boto3.dynamodb.conditions import Attr, Key

from c7score.cloud.logs import count, logger
from c7score.cloud.models.events import JobEvent, sortable
from c7score.cloud.models.jobs import Job, JobError, JobRecord, Status, Waiting, services_for
from c7score.cloud.models.messages import JobRef, shorten
from c7score.cloud.storage.aws import calling
from c7score.cloud.storage.table import ABSENT, ItemKey, Table

if TYPE_CHECKING:
    from mypy_boto3_stepfunctions import SFNClient

_ALLOWED_FROM = {
    Status.RUNNING: [Status.QUEUED, Status.RUNNING],
    Status.FAILED: [Status.QUEUED, Status.RUNNING],
    # A job that was marked failed, but did publish its result, has succeeded.
    Status.SUCCEEDED: [Status.QUEUED, Status.RUNNING, Status.FAILED],
}


@dataclass(frozen=True)
class Jobs:
    table: Table

    def get(self, job_id: str) -> JobRecord | None:
        return self.table.get(_key(job_id), JobRecord)

    def oldest_first(self, status: Status, page: int = 100) -> Iterator[JobRecord]:
        """From an index, which may lag."""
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
        self._set_status(job_id, Status.RUNNING)

    def wait(self, job: JobRecord, waiting: Waiting, service: str) -> None:
        self._set_status(
            job.job_id,
            Status.RUNNING,
            waits=job.waits + 1,
            waiting=waiting.model_dump(mode="json"),
            needs=sorted({*job.needs, service}),
            # An execution's name has at most 80 characters.
            resumedAs=f"{job.job_id[:76]}-{job.waits + 1}",
        )

    def succeed(self, job_id: str, result_key: str) -> bool:
        return self._set_status(job_id, Status.SUCCEEDED, resultKey=result_key, error=None)

    def fail(self, job_id: str, error: JobError) -> bool:
        """Return False if the job has ended already."""
        failed = self._set_status(job_id, Status.FAILED, error=error.model_dump())
        if failed:
            logger().error("job failed", job_id=job_id, error=error.model_dump())
            count("JobsFailed")
        return failed

    def annotate(self, job_id: str, **attributes: str) -> None:
        self.table.update(_key(job_id), attributes, when=Attr("pk").exists())

    def _set_status(self, job_id: str, status: Status, **details: object) -> bool:
        """Return False if the job's current status does not allow the change."""
        now = sortable(datetime.now(UTC))
        return self.table.update(
            _key(job_id),
            {"status": status.value, "updatedAt": now, "waiting": None, **details},
            when=Attr("status").is_in([earlier.value for earlier in _ALLOWED_FROM[status]]),
        )


class Execution(NamedTuple):
    status: str
    cause: str


@dataclass(frozen=True)
class Executions:
    client: "SFNClient"
    state_machine: str

    def start(self, job_id: str, name: str) -> None:
        """Safe to repeat, since Step Functions runs a name only once."""
        with calling(f"start job {job_id}", expected=("ExecutionAlreadyExists",)):
            self.client.start_execution(
                stateMachineArn=self.state_machine,
                name=name,
                input=JobRef(job_id=job_id).model_dump_json(),
            )

    def find(self, name: str) -> Execution | None:
        arn = f"{self.state_machine.replace(':stateMachine:', ':execution:', 1)}:{name}"
        with calling(f"look at execution {name}", expected=("ExecutionDoesNotExist",)):
            reply = self.client.describe_execution(executionArn=arn)
            cause = ": ".join(filter(None, (reply.get("error"), reply.get("cause"))))
            return Execution(reply["status"], shorten(cause))
        return None


def _key(job_id: str) -> ItemKey:
    return ItemKey(f"JOB#{job_id}", "JOB")
