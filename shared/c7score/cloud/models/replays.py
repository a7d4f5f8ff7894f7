"""A replay's request, and what a large one stores as it goes."""

from datetime import UTC, datetime
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from c7score.cloud.models.events import ChosenOptions, JobId, Timestamp
from c7score.cloud.models.keys import LibraryName
from c7score.model import Model, StrictModel, digest

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def _in_utc(moment: datetime) -> datetime:
    return max(EPOCH, moment if moment.tzinfo else moment.replace(tzinfo=UTC))


UtcTime = Annotated[datetime, AfterValidator(_in_utc)]


class ReplayRequest(StrictModel):
    """One of `jobId`, `library`, `since`/`until`, `failed` and `deadLetters`."""

    job_id: str | None = None
    library: LibraryName | None = None
    since: UtcTime | None = Field(default=None, description="UTC, unless it has an offset.")
    until: UtcTime | None = None
    failed: bool = Field(default=False, description="The failed jobs that have no replay yet.")
    dead_letters: bool = False
    options: ChosenOptions | None = Field(
        default=None, description="Merged into each job's options."
    )

    @model_validator(mode="after")
    def _one_selector(self) -> Self:
        period = self.since or self.until
        given = (self.job_id, self.library, period, self.failed, self.dead_letters)
        if sum(map(bool, given)) != 1:
            raise ValueError("give exactly one of jobId, library, since/until, failed, deadLetters")
        if self.since and self.until and self.since > self.until:
            raise ValueError("since is later than until. Swap them")
        return self


class Bookmark(Model):
    """Where in a selection the next page starts."""

    listing: int = 0
    cursor: str | None = None


class Replay(Model):
    """An accepted request. Job ids derive from `replay_id`, so each step is safe to repeat."""

    replay_id: JobId
    asked_at: Timestamp
    request: ReplayRequest

    def id_for(self, original: str) -> str:
        return digest(self.replay_id, original)


class PageRequest(Model):
    replay_id: JobId
    page: int = Field(default=0, ge=0)


class ReplaySummary(Model):
    """The result of a job of kind `replay`."""

    job_ids: list[str] = Field(description="The jobs that it queued. They may still be running.")
    unreadable: list[str] = Field(description="Dead letters that could not be understood.")


class Page(Model):
    originals: list[str] = Field(default_factory=list)
    revived: list[str] = Field(default_factory=list)
    unreadable: list[str] = Field(default_factory=list)
    next: Bookmark | None
