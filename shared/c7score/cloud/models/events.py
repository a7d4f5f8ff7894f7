"""What is kept for ever about a job, so that it can be run again. Never changed once written."""

from datetime import UTC, datetime
from operator import not_
from typing import Annotated, Any, Literal

from pydantic import AwareDatetime, Field, PlainSerializer

from c7score.cloud.models.keys import Folder
from c7score.metrics.average import ResultHeader
from c7score.model import Model
from c7score.options import Options
from c7score.results import Finding, StepResult


def sortable(moment: datetime) -> str:
    """Write a time at a fixed width, so that it sorts correctly as text."""
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")


def _without_defaults(options: Options) -> dict[str, Any]:
    """A stored default would be read back as explicit, and override the stack's setting."""
    return options.model_dump(mode="json", exclude_unset=True)


Timestamp = Annotated[AwareDatetime, PlainSerializer(sortable)]
ChosenOptions = Annotated[Options, PlainSerializer(_without_defaults)]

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
        return order_at(self.time, self.sequence)


def order_at(moment: datetime, sequence: int = 0) -> str:
    return f"{sortable(moment)}.{sequence:06}"


class Inline(Model):
    """Snippets that came with the request, and are kept beside its event."""

    stored_at: str


class SourceRef(Model):
    """A library, and where its snippets are."""

    library: str
    snippets: ObjectVersion | Inline | None = Field(
        default=None, description="Without any, the library is fetched from Context7."
    )
    attachments: dict[Folder, ObjectVersion] = Field(
        default_factory=dict, exclude_if=not_, description="Its package and answer key, if any."
    )


class JobEvent(SourceRef):
    """A request for a score or a comparison, with its inputs pinned."""

    schema_version: Literal[1] = 1
    kind: Literal["score", "comparison"] = "score"
    job_id: JobId
    origin: Literal["upload", "api", "replay"]
    requested_at: Timestamp
    rival: SourceRef | None = Field(default=None, description="A comparison's second library.")
    questions: ObjectVersion | list[str] | None = Field(
        default=None, description="Without any, they are generated if the judge can write."
    )
    options: ChosenOptions = Field(default_factory=Options, description="Only those that were set.")
    overridden: bool = Field(
        default=False, description="The request chose its options, so it is never the latest."
    )
    order: str = Field(description="Its place in the order for latest. A replay inherits it.")
    replay_of: JobId | None = None
    inputs_of: JobId | None = Field(
        default=None, description="The earlier job whose questions and fetched snippets it shares."
    )

    @property
    def sources(self) -> list[SourceRef]:
        return [self, self.rival] if self.rival else [self]

    @property
    def answer_key(self) -> ObjectVersion | None:
        """A comparison uses the first key by library name, whichever library is given first."""
        by_name = sorted(self.sources, key=lambda source: source.library)
        return next(filter(None, (each.attachments.get(Folder.ANSWERS) for each in by_name)), None)

    @property
    def snippets_order(self) -> str:
        return self.order.partition("#")[0]

    @property
    def questions_order(self) -> str:
        return self.order.split("#")[1]

    @property
    def rank(self) -> str:
        """Unique to this job: `order`, and then a replay after the job that it repeats."""
        return f"{self.order}#{sortable(self.requested_at)}#{self.job_id}"


class StoredHeader(ResultHeader):
    """Older events also hold the advisory findings here, which a replay works out again."""

    findings: list[Finding] = Field(default_factory=list)
    code_share: float = 1


class Verdicts(Model):
    """A job's verdicts, which let a replay change the weights without calling the judge."""

    schema_version: Literal[1] = 1
    outline: StoredHeader
    scores: list[StepResult]
    prompts_were_whole: bool = Field(
        default=False,
        exclude_if=not_,
        description="Older events lack it, and may hold verdicts on prompts that a server cut.",
    )
    api_rules: dict[str, int] = Field(
        default_factory=dict,
        exclude_if=not_,
        description="The rules that kept broken blocks from the judge, with their revisions.",
    )
