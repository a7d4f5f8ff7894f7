"""A job as the table and the API show it, and the services whose limits can delay it."""

from enum import StrEnum
from typing import Annotated

from pydantic import AfterValidator, Field

from c7score.cloud.models.events import JobEvent, Timestamp
from c7score.masking import mask
from c7score.model import Model

REPLAY_KIND = "replay"
AWS, CONTEXT7, JUDGE = "aws", "context7", "judge"


class Status(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    SUCCEEDED = "succeeded"
    FAILED = "failed"


class JobError(Model):
    type: str
    message: Annotated[str, AfterValidator(mask)]


class Waiting(Model):
    """Why a running job is paused, and when it tries again."""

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
        """A large replay only queues other jobs, so it needs no execution and no slot."""
        return self.kind != REPLAY_KIND


class JobRecord(Job):
    """A job with what admission needs to know, which the API leaves out."""

    needs: list[str] = Field(default_factory=list)
    resumed_as: str | None = None

    @property
    def execution(self) -> str:
        """After each wait a job gets a new execution, which keeps every history short."""
        return self.resumed_as or self.job_id


class ListedJob(Job):
    replayed_by: str | None = Field(default=None, description="Its most recent replay.")


def services_for(event: JobEvent) -> list[str]:
    """Every job needs AWS as well."""
    services = []
    # A replay reads what its original fetched. If that is missing, its first try finds out.
    if event.inputs_of is None and any(source.snippets is None for source in event.sources):
        services.append(CONTEXT7)
    if event.options.weights.question or event.options.weights.llm:
        # Each model has a quota of its own. The name is truncated to fit a table key.
        model = event.options.model
        services.append(f"{JUDGE}:{model[:200]}" if model else JUDGE)
    return services


def failing_service(error_type: str, message: str, needs: list[str]) -> str:
    """Tell which service failed from an error's class and message: a Lambda returns no more."""
    if error_type.startswith(("Lambda.", "UploadNotVisible")) or message.startswith("could not "):
        return AWS
    if message.startswith("Context7"):
        return CONTEXT7
    return next((service for service in needs if service.startswith(JUDGE)), JUDGE)
