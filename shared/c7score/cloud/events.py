"""What is kept for ever about a job, so that it can be run again. Never changed once written."""

from datetime import UTC, datetime
from typing import Annotated, Literal, Self

from pydantic import AwareDatetime, Field, PlainSerializer

from c7score.metrics.average import Outline
from c7score.model import Model, digest
from c7score.options import Options
from c7score.results import MetricScore


def sortable(moment: datetime) -> str:
    """Write a time at a fixed width, so that the order of the texts is the order of the times."""
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")


Timestamp = Annotated[AwareDatetime, PlainSerializer(sortable)]

# Also a legal execution name, and safe inside a key.
JobId = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,80}$")]


class ObjectVersion(Model):
    """One version of a file in the upload bucket."""

    key: str
    version_id: str
    size: int
    time: Timestamp
    sequence: int = Field(
        default=0, description="Orders a key's versions within one second, S3's finest time."
    )

    @property
    def order(self) -> str:
        return f"{sortable(self.time)}.{self.sequence:06}"


class JobEvent(Model):
    """A request for a score, with its inputs pinned."""

    schema_version: Literal[1] = 1
    kind: Literal["score"] = "score"
    job_id: JobId
    origin: Literal["upload", "api", "replay"]
    requested_at: Timestamp
    library: str
    snippets: ObjectVersion
    questions: ObjectVersion | None = None
    options: Options = Field(default_factory=Options)
    overridden: bool = Field(
        default=False, description="The request chose its options, so it is never the latest."
    )
    order: str = Field(description="Its place in the race for latest. A replay inherits it.")
    replay_of: JobId | None = None

    @classmethod
    def for_upload(
        cls, library: str, snippets: ObjectVersion, questions: ObjectVersion | None
    ) -> Self:
        job_id = digest([(file.key, file.version_id) for file in (snippets, questions) if file])
        return cls(
            job_id=job_id,
            origin="upload",
            requested_at=datetime.now(UTC),
            library=library,
            snippets=snippets,
            questions=questions,
            # "#" sorts before any digit, so a job without questions comes before one with them.
            order=f"{snippets.order}#{questions.order if questions else ''}#{job_id}",
        )

    @property
    def rank(self) -> str:
        """Unique to this job: `order`, and then a replay after the job that it repeats."""
        return f"{self.order}#{sortable(self.requested_at)}#{self.job_id}"


class Verdicts(Model):
    """What the judge said in a job: enough to weigh the metrics anew without asking again."""

    schema_version: Literal[1] = 1
    outline: Outline
    scores: list[MetricScore]
