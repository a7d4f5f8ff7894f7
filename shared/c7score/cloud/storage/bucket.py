"""The result bucket: its files as bytes, and the archive of records that is kept in it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

from c7score.cloud.models.events import Inline, JobEvent
from c7score.cloud.models.keys import event_key
from c7score.cloud.storage.aws import calling
from c7score.model import Model, digest

if TYPE_CHECKING:
    from mypy_boto3_s3 import S3Client

M = TypeVar("M", bound=Model)


@dataclass(frozen=True)
class Bucket:
    client: "S3Client"
    name: str

    def read(self, key: str) -> bytes:
        with calling(f"read {key}"):
            return self.client.get_object(Bucket=self.name, Key=key)["Body"].read()

    def find(self, key: str) -> bytes | None:
        with calling(f"read {key}", expected=("NoSuchKey",)):
            return self.client.get_object(Bucket=self.name, Key=key)["Body"].read()
        return None

    def etag(self, key: str) -> str | None:
        with calling(f"look for {key}", expected=("404", "NoSuchKey")):
            return self.client.head_object(Bucket=self.name, Key=key)["ETag"]
        return None

    def create(self, key: str, body: bytes | str) -> bool:
        """Write only if the key is free, and say whether it was."""
        return self.write(key, body, IfNoneMatch="*")

    def swap(self, key: str, body: bytes | str, etag: str | None) -> bool:
        """Write only if the key is still as `etag()` found it, and say whether it was."""
        return self.create(key, body) if etag is None else self.write(key, body, IfMatch=etag)

    def write(self, key: str, body: bytes | str, **condition: Any) -> bool:
        with calling(f"write {key}", expected=("PreconditionFailed",)):
            self.client.put_object(
                Bucket=self.name, Key=key, Body=body, ContentType="application/json", **condition
            )
            return True
        return False


@dataclass(frozen=True)
class Archive:
    """Events and their inputs. A file is written once, and never replaced."""

    bucket: Bucket

    def read(self, key: str, kind: type[M]) -> M:
        return kind.model_validate_json(self.bucket.read(key))

    def find(self, key: str, kind: type[M]) -> M | None:
        stored = self.bucket.find(key)
        return None if stored is None else kind.model_validate_json(stored)

    def create(self, key: str, record: M) -> M:
        """Return the stored record, which is an earlier one if the key was taken."""
        created = self.bucket.create(key, record.model_dump_json())
        return record if created else self.read(key, type(record))

    def record(self, event: JobEvent) -> JobEvent:
        return self.create(event_key(event.job_id, "request"), event)

    def event(self, job_id: str) -> JobEvent:
        return self.read(event_key(job_id, "request"), JobEvent)

    def record_snippets(self, job_id: str, text: str) -> Inline:
        # Named by content, so that two requests under one id never get each other's snippets.
        key = f"events/{job_id}/snippets-{digest(text)}.txt"
        self.bucket.create(key, text.encode())
        return Inline(stored_at=key)
