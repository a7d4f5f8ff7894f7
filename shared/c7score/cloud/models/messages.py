"""What functions send one another, on the job queue and between states: never snippets."""

import json
from collections.abc import Sequence
from typing import Literal
from urllib.parse import unquote_plus

from aws_lambda_powertools.utilities.data_classes import S3Event
from pydantic import Field, JsonValue, TypeAdapter

from c7score.cloud.models.events import JobId, Timestamp
from c7score.cloud.models.jobs import JobError
from c7score.errors import InputError
from c7score.masking import mask
from c7score.model import Model

# Names no job. The dispatcher looks for free slots after any such message.
WAKE_UP = '{"wakeUp": true}'
MAX_CAUSE_CHARACTERS = 2_000


class Uploaded(Model):
    bucket: str
    key: str
    version_id: str
    deferred: bool = False
    """It has already waited for the library's other file."""
    missing_since: Timestamp | None = None
    """When S3 first failed to show the file."""


class JobQueued(Model):
    """Asks for a job to be started. It is sent after the job is recorded, and may repeat."""

    schema_version: Literal[1] = 1
    job_id: JobId


def queued(job_ids: Sequence[str]) -> list[str]:
    return [JobQueued(job_id=job_id).model_dump_json() for job_id in job_ids]


def read_message(body: str) -> list[Uploaded | JobQueued]:
    try:
        data = TypeAdapter(dict[str, JsonValue]).validate_json(body)
        if data.get("Event") == "s3:TestEvent" or "wakeUp" in data:
            return []
        if "deferred" in data:
            return [Uploaded.model_validate(data)]
        if "Records" not in data:
            return [JobQueued.model_validate(data)]
        return [
            Uploaded(
                bucket=record.s3.bucket.name,
                key=unquote_plus(record["s3"]["object"]["key"]),
                version_id=record.s3.get_object.version_id or "null",
            )
            for record in S3Event(data).records
            if record.event_name.startswith("ObjectCreated:")
        ]
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise InputError(
            'the queue\'s message is neither an S3 notification nor {"jobId": ...}. '
            "Check what else sends to this queue."
        ) from error


def shorten(cause: str) -> str:
    """Mask keys before truncating, or half of one could be left."""
    return mask(cause)[:MAX_CAUSE_CHARACTERS]


class JobRef(Model):
    job_id: JobId


class BatchRef(JobRef):
    batch: int = Field(ge=0)


class Fanout(JobRef):
    """Which judged steps a job needs."""

    batches: list[BatchRef]
    llm: bool


class Saved(Model):
    """The keys, in the result bucket, of what a step wrote."""

    keys: list[str]


class Caught(Model):
    """The error that a Catch passes to the next state."""

    error: str | None = Field(default=None, validation_alias="Error")
    cause: str | None = Field(default=None, validation_alias="Cause")

    def explain(self) -> JobError:
        """Take the message out of a Lambda's failure, leaving its stack trace to the logs."""
        try:
            message = str(json.loads(self.cause or "")["errorMessage"])
        except (KeyError, TypeError, ValueError):
            message = self.cause or "no cause was given. See the job's execution."
        return JobError(type=self.error or "Unknown", message=shorten(message))


class Failure(JobRef):
    error: Caught
    execution: str | None = Field(default=None, description="The name of the one that failed.")


class RetryDecision(JobRef):
    """Whether a job whose step has failed is tried again."""

    wait_seconds: int = Field(default=0, description="Until its next try. With 0, it has none.")
