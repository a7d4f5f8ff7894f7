"""The store of events and their inputs. A file is written once, and never replaced."""

from dataclasses import dataclass
from typing import TypeVar

from c7score.cloud.models.events import Inline, JobEvent
from c7score.cloud.models.keys import event_key, inline_key
from c7score.cloud.storage.bucket import Bucket
from c7score.model import Model, digest

M = TypeVar("M", bound=Model)


@dataclass(frozen=True)
class Archive:
    bucket: Bucket

    def find(self, key: str, kind: type[M]) -> M | None:
        stored = self.bucket.find(key)
        return None if stored is None else kind.model_validate_json(stored)

    def create(self, key: str, record: M) -> M:
        """Return the stored record, which is an earlier one if the key was taken."""
        created = self.bucket.create(key, record.model_dump_json())
        return record if created else record.model_validate_json(self.bucket.read(key))

    def record(self, event: JobEvent) -> JobEvent:
        return self.create(event_key(event.job_id, "request"), event)

    def event(self, job_id: str) -> JobEvent:
        return JobEvent.model_validate_json(self.bucket.read(event_key(job_id, "request")))

    def record_snippets(self, job_id: str, text: str) -> Inline:
        # Named by content, so that two requests under one id never get each other's snippets.
        key = inline_key(job_id, digest(text))
        self.bucket.create(key, text.encode())
        return Inline(stored_at=key)
