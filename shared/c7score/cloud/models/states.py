"""What passes between the states of `infra/score.asl.json`: ids and keys, never snippets."""

import json

from pydantic import Field

from c7score.cloud.models.events import JobId
from c7score.cloud.models.jobs import JobError
from c7score.masking import mask
from c7score.model import Model

MAX_CAUSE_CHARACTERS = 2_000


def shorten(cause: str) -> str:
    """Keys go before the text is cut, or half of one could be left."""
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
    """What a Catch hands on."""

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
    """What is to become of a job whose step has failed."""

    wait_seconds: int = Field(default=0, description="Until its next try. With 0, it has none.")
