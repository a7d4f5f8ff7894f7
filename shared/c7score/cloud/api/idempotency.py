"""Make a repeated request the same request. A key belongs to its first valid body for good."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Self

from c7score.cloud.api.problems import IdempotencyError
from c7score.cloud.models.events import Timestamp
from c7score.cloud.storage.table import ABSENT, ItemKey, Table
from c7score.model import Model, digest


class Claim(Model):
    """What the first request under a key decided, which a repeat could decide otherwise."""

    fingerprint: str
    asked_at: Timestamp
    selected: list[str] | None = None


@dataclass(frozen=True)
class Attempt:
    table: Table
    job_id: str
    fingerprint: str
    keyed: bool

    @classmethod
    def of(cls, table: Table, key: str | None, body: Model) -> Self:
        job_id = digest("Idempotency-Key", key) if key else uuid.uuid4().hex
        fields = body.model_dump(mode="json", exclude_unset=True)
        # Claims are kept for good, and their fingerprints are of names without a trailing space.
        if fields.get("library"):
            fields["library"] = fields["library"].rstrip()
        if "libraries" in fields:
            fields["libraries"] = [name.rstrip() for name in fields["libraries"]]
        fingerprint = digest(type(body).__name__, fields)
        return cls(table, job_id, fingerprint, keyed=bool(key))

    def earlier(self) -> Claim | None:
        claim = self.table.get(self._item, Claim) if self.keyed else None
        if claim and claim.fingerprint != self.fingerprint:
            raise IdempotencyError(
                "this Idempotency-Key was used for another request. "
                "Send that request again, or use a new key."
            )
        return claim

    def claim(self, selected: Sequence[str] | None = None) -> Claim:
        """Call it once the request is known to be valid, so that a refusal spends no key."""
        own = Claim(
            fingerprint=self.fingerprint,
            asked_at=datetime.now(UTC),
            selected=None if selected is None else list(selected),
        )
        if not self.keyed or self.table.put(self._item, own, when=ABSENT):
            return own
        return self.earlier() or own

    @property
    def _item(self) -> ItemKey:
        return ItemKey(f"REQUEST#{self.job_id}", "REQUEST")
