"""Which jobs a replay asks for, found a page at a time."""

from datetime import UTC, datetime
from typing import Annotated, Self

from pydantic import AfterValidator, Field, field_serializer, model_validator

from c7score.cloud.models.keys import MAX_LIBRARY_BYTES, tidy_name
from c7score.cloud.storage.jobs import Status
from c7score.cloud.storage.listing import ListedJob, Listing, jobs_of, jobs_with
from c7score.cloud.storage.table import Table
from c7score.model import Model, StrictModel
from c7score.options import Options

KIND = "replay"
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# In the order that a job moves, so that one which moves on between two pages is still met.
_STATUSES = (Status.QUEUED, Status.RUNNING, Status.FAILED, Status.SUCCEEDED)


def _check_library(text: str) -> str:
    library = tidy_name(text)
    shaped = library.startswith("/") and library.count("/") > 1
    if not shaped or len(library.encode()) > MAX_LIBRARY_BYTES:
        raise ValueError(f"write it as /owner/name, in at most {MAX_LIBRARY_BYTES} bytes")
    # An uploaded file's name may end in a space. `api.names.resolve` decides whether it counts.
    padded = text.lstrip().removesuffix("/")
    keeps_space = padded.rstrip() == library and len(padded.encode()) <= MAX_LIBRARY_BYTES
    return padded if keeps_space else library


def _in_utc(moment: datetime) -> datetime:
    return max(_EPOCH, moment if moment.tzinfo else moment.replace(tzinfo=UTC))


LibraryName = Annotated[str, AfterValidator(_check_library)]
Moment = Annotated[datetime, AfterValidator(_in_utc)]


class ReplayRequest(StrictModel):
    """One of `jobId`, `library`, `since`/`until`, `failed` and `deadLetters`."""

    job_id: str | None = None
    library: LibraryName | None = None
    since: Moment | None = Field(default=None, description="UTC, unless it has an offset.")
    until: Moment | None = None
    failed: bool = Field(default=False, description="The failed jobs that have no replay yet.")
    dead_letters: bool = False
    options: Options | None = Field(default=None, description="Laid over each job's own.")

    @model_validator(mode="after")
    def _choose_one_way(self) -> Self:
        ways = (self.job_id, self.library, self.since or self.until, self.failed, self.dead_letters)
        if sum(map(bool, ways)) != 1:
            raise ValueError("give exactly one of jobId, library, since/until, failed, deadLetters")
        if self.since and self.until and self.since > self.until:
            raise ValueError("since is later than until. Swap them")
        return self

    @field_serializer("options")
    def _only_what_was_set(self, options: Options | None) -> dict[str, object] | None:
        return options.model_dump(mode="json", exclude_unset=True) if options else None


class Place(Model):
    """Where in a selection the next page starts."""

    listing: int = 0
    cursor: str | None = None


def select(
    table: Table, request: ReplayRequest, asked_at: datetime, place: Place, limit: int
) -> tuple[list[str], Place | None]:
    """The ids among the next `limit` jobs, and where to go on if there may be more."""
    listings = _listings(request, asked_at)
    chosen: list[str] = []
    while place.listing < len(listings):
        if limit <= 0:
            return chosen, place
        jobs, cursor = listings[place.listing].page(table, place.cursor, limit)
        chosen += (job.job_id for job in jobs if _wanted(request, job) and job.job_id not in chosen)
        limit -= len(jobs)
        place = Place(listing=place.listing + (cursor is None), cursor=cursor)
    return chosen, None


def _listings(request: ReplayRequest, asked_at: datetime) -> list[Listing[ListedJob]]:
    # Never past the request, or a replay of failures would feed on its own.
    since, until = request.since or _EPOCH, min(request.until or asked_at, asked_at)
    if request.library:
        listings = [jobs_of(request.library)]
    else:
        statuses = (Status.FAILED,) if request.failed else _STATUSES
        listings = [jobs_with(status) for status in statuses]
    return [listing.requested(since, until) for listing in listings if since <= until]


def _wanted(request: ReplayRequest, job: ListedJob) -> bool:
    """Either rule keeps a second replay of the same selection from being twice the size."""
    repeated = job.replayed_by if request.failed else job.replay_of
    return job.kind != KIND and repeated is None
