"""Which jobs a replay asks for, found a page at a time."""

from datetime import datetime

from c7score.cloud.models.jobs import ListedJob, Status
from c7score.cloud.models.replays import EPOCH, Bookmark, ReplayRequest
from c7score.cloud.storage.listing import Listing, jobs_of, jobs_with
from c7score.cloud.storage.table import Table

# In lifecycle order, so that a job whose status changes between two pages is still found.
_STATUSES = (Status.QUEUED, Status.RUNNING, Status.FAILED, Status.SUCCEEDED)


def select(
    table: Table, request: ReplayRequest, asked_at: datetime, bookmark: Bookmark, limit: int
) -> tuple[list[str], Bookmark | None]:
    """The ids among the next `limit` jobs, and where to continue if there may be more."""
    listings = _listings(request, asked_at)
    chosen: list[str] = []
    while bookmark.listing < len(listings):
        if limit <= 0:
            return chosen, bookmark
        jobs, cursor = listings[bookmark.listing].page(table, bookmark.cursor, limit)
        chosen += (job.job_id for job in jobs if _wanted(request, job) and job.job_id not in chosen)
        limit -= len(jobs)
        bookmark = Bookmark(listing=bookmark.listing + (cursor is None), cursor=cursor)
    return chosen, None


def _listings(request: ReplayRequest, asked_at: datetime) -> list[Listing[ListedJob]]:
    # Stop at the request's time, or a replay of failures would select its own jobs.
    since, until = request.since or EPOCH, min(request.until or asked_at, asked_at)
    if request.library:
        listings = [jobs_of(request.library)]
    else:
        statuses = (Status.FAILED,) if request.failed else _STATUSES
        listings = [jobs_with(status) for status in statuses]
    return [listing.requested(since, until) for listing in listings if since <= until]


def _wanted(request: ReplayRequest, job: ListedJob) -> bool:
    """Skip replays or replayed jobs, or repeating a selection would double its size."""
    repeated = job.replayed_by if request.failed else job.replay_of
    return job.has_execution and repeated is None
