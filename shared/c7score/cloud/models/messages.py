"""What the job queue carries: S3's notifications, the ids of recorded jobs, and wake-ups."""

from collections.abc import Sequence
from typing import Literal
from urllib.parse import unquote_plus

from aws_lambda_powertools.utilities.data_classes import S3Event
from pydantic import JsonValue, TypeAdapter

from c7score.cloud.models.events import JobId, Timestamp
from c7score.errors import InputError
from c7score.model import Model

# Names no job. The dispatcher looks for free slots after any such message.
WAKE_UP = '{"wakeUp": true}'


class Uploaded(Model):
    bucket: str
    key: str
    version_id: str
    deferred: bool = False
    """It has already waited for the library's other file."""
    missing_since: Timestamp | None = None
    """When S3 first failed to show the file."""


class JobQueued(Model):
    """Asks for a job to be started. Its event and its record are written before this is sent."""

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
