"""The result bucket: events and results, which are written once, and the steps' working files."""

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
class Archive:
    client: "S3Client"
    bucket: str

    def event(self, job_id: str) -> JobEvent:
        return self.read(event_key(job_id, "request"), JobEvent)

    def read(self, key: str, kind: type[M]) -> M:
        return kind.model_validate_json(self.read_bytes(key))

    def find(self, key: str, kind: type[M]) -> M | None:
        with calling(f"read {key}", expected=("NoSuchKey",)):
            stored = self.client.get_object(Bucket=self.bucket, Key=key)["Body"].read()
            return kind.model_validate_json(stored)
        return None

    def create(self, key: str, record: Model) -> bool:
        """Write only if the key is free, and say whether it was."""
        return self.write_bytes(key, record.model_dump_json().encode(), IfNoneMatch="*")

    def create_or_read(self, key: str, record: M) -> M:
        return record if self.create(key, record) else self.read(key, type(record))

    def create_snippets(self, job_id: str, text: str) -> Inline:
        # Named by content, so that two requests under one id never get each other's snippets.
        key = f"events/{job_id}/snippets-{digest(text)}.txt"
        self.write_bytes(key, text.encode(), IfNoneMatch="*")
        return Inline(stored_at=key)

    def etag(self, key: str) -> str | None:
        with calling(f"look for {key}", expected=("404", "NoSuchKey")):
            return self.client.head_object(Bucket=self.bucket, Key=key)["ETag"]
        return None

    def read_bytes(self, key: str) -> bytes:
        with calling(f"read {key}"):
            return self.client.get_object(Bucket=self.bucket, Key=key)["Body"].read()

    def write_bytes(self, key: str, body: bytes, **condition: Any) -> bool:
        """Return False if S3 refuses the write for its `condition`."""
        with calling(f"write {key}", expected=("PreconditionFailed",)):
            self.client.put_object(
                Bucket=self.bucket, Key=key, Body=body, ContentType="application/json", **condition
            )
            return True
        return False
