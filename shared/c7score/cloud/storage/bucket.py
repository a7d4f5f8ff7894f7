"""An S3 bucket of JSON files."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from c7score.cloud.storage.aws import calling

if TYPE_CHECKING:
    from mypy_boto3_s3 import S3Client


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

    def write(self, key: str, body: bytes | str) -> None:
        self._put(key, body)

    def create(self, key: str, body: bytes | str) -> bool:
        """Write only if the key is free, and say whether it was."""
        return self._put(key, body, IfNoneMatch="*")

    def swap(self, key: str, body: bytes | str, etag: str | None) -> bool:
        """Write only if the key is still as `etag()` found it, and say whether it was."""
        return self.create(key, body) if etag is None else self._put(key, body, IfMatch=etag)

    def _put(self, key: str, body: bytes | str, **condition: Any) -> bool:
        with calling(f"write {key}", expected=("PreconditionFailed",)):
            self.client.put_object(
                Bucket=self.name, Key=key, Body=body, ContentType="application/json", **condition
            )
            return True
        return False
