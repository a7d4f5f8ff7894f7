"""Idempotency keys. A key is permanently bound to the first valid body sent with it."""

import uuid
from datetime import UTC, datetime

from c7score.cloud.api.problems import IdempotencyError
from c7score.cloud.models.items import Claim
from c7score.cloud.storage.table import ABSENT, ItemKey, Table
from c7score.model import Model, digest


class Attempt:
    """One delivery of a request. Deliveries under the same key get the same job id."""

    def __init__(self, table: Table, key: str | None, body: Model) -> None:
        self.table, self.key = table, key
        self.job_id = digest("Idempotency-Key", key) if key else uuid.uuid4().hex
        self._item = ItemKey(f"REQUEST#{self.job_id}", "REQUEST")
        fields = body.model_dump(mode="json", exclude_unset=True)
        # Claims never expire, and stored fingerprints use names without a trailing space.
        if fields.get("library"):
            fields["library"] = fields["library"].rstrip()
        if "libraries" in fields:
            fields["libraries"] = [name.rstrip() for name in fields["libraries"]]
        self.fingerprint = digest(type(body).__name__, fields)

    def earlier(self) -> Claim | None:
        claim = self.table.get(self._item, Claim) if self.key else None
        if claim and claim.fingerprint != self.fingerprint:
            raise IdempotencyError(
                "this Idempotency-Key was used for another request. "
                "Send that request again, or use a new key."
            )
        return claim

    def claim(self, selected: list[str] | None = None) -> Claim:
        """Call it once the request is known to be valid, so that a rejection uses up no key."""
        claim = Claim(fingerprint=self.fingerprint, asked_at=datetime.now(UTC), selected=selected)
        if not self.key or self.table.put(self._item, claim, when=ABSENT):
            return claim
        return self.earlier() or claim
