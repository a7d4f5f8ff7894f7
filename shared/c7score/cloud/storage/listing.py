"""Lists of jobs and scores, a page at a time. Each is a query on one partition, never a scan."""

import base64
import json
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Generic, Self, TypeVar

from boto3.dynamodb.conditions import ConditionBase, Key
from pydantic import TypeAdapter

from c7score.cloud.models.events import sortable
from c7score.cloud.models.jobs import ListedJob, Status
from c7score.cloud.models.scores import Entry
from c7score.cloud.storage.scoreboard import LATEST
from c7score.cloud.storage.table import Table
from c7score.errors import InputError
from c7score.model import Model

M = TypeVar("M", bound=Model)
MAX_KEY_BYTES = 1024


@dataclass(frozen=True)
class Listing(Generic[M]):
    model: type[M]
    attribute: str
    value: str
    index: str | None = None
    descending: bool = True
    within: ConditionBase | None = None

    def requested(self, since: datetime, until: datetime) -> Self:
        """Only the jobs from `since` to `until`, both included, oldest first."""
        within = Key("requestedAt").between(sortable(since), sortable(until))
        return replace(self, descending=False, within=within)

    def page(self, table: Table, cursor: str | None, limit: int) -> tuple[list[M], str | None]:
        partition = Key(self.attribute).eq(self.value)
        items, last = table.query(
            partition & self.within if self.within else partition,
            self.model,
            index=self.index,
            after=self._position(cursor) if cursor else None,
            limit=limit,
            descending=self.descending,
        )
        if last is None:
            return items, None
        # Without padding, so that it needs no escaping in a URL.
        return items, base64.urlsafe_b64encode(json.dumps(last).encode()).decode().rstrip("=")

    def _position(self, cursor: str) -> dict[str, str]:
        try:
            text = base64.urlsafe_b64decode(cursor + "==")
            position = TypeAdapter(dict[str, str]).validate_json(text)
        except ValueError:
            position = {}
        keys = {"pk", "sk"} | ({self.attribute, "requestedAt"} if self.index else set())
        fits = all(0 < len(value.encode()) <= MAX_KEY_BYTES for value in position.values())
        if not fits or set(position) != keys or position[self.attribute] != self.value:
            raise InputError(
                "the cursor is not from this list. Pass the last page's as it came, or none."
            )
        return position


def jobs_with(status: Status) -> Listing[ListedJob]:
    return Listing(ListedJob, "status", status.value, "JobsByStatus")


def jobs_of(library: str) -> Listing[ListedJob]:
    return Listing(ListedJob, "library", library, "JobsByLibrary")


def history_of(library: str) -> Listing[Entry]:
    return Listing(Entry, "pk", f"LIBRARY#{library}")


LATEST_SCORES = Listing(Entry, "pk", LATEST, descending=False)
