"""The upload bucket: its files' versions, and the job that each notification made."""

import time
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

from botocore.exceptions import ClientError

from c7score.cloud.models.events import JobEvent, ObjectVersion
from c7score.cloud.models.items import Receipt
from c7score.cloud.models.keys import ATTACHMENTS, Folder, UploadKey, can_be_uploaded
from c7score.cloud.models.messages import Uploaded
from c7score.cloud.storage.aws import calling
from c7score.cloud.storage.table import ABSENT, ItemKey, Table
from c7score.errors import InputError, ServiceError, TransientError
from c7score.limits import check_package_size, check_size
from c7score.model import digest

if TYPE_CHECKING:
    from mypy_boto3_s3 import S3Client

# Longer than a message can last in the queue and then among the dead letters.
RECEIPT_LIFETIME = timedelta(days=30)
# For 15 minutes after versioning is first enabled, S3 may answer 404 for a file that exists. No
# call gives that time, but every upload comes after it. One more minute allows for the clocks.
NEW_BUCKET_PERIOD = timedelta(minutes=16)

_NOT_FOUND = ("404", "NoSuchBucket", "NoSuchKey", "NoSuchVersion")
_REFUSED = ("403", "AccessDenied")


class UploadNotVisibleError(TransientError):
    """S3 does not show an upload yet. Only its own job waits."""


class UnlistedError(UploadNotVisibleError):
    """The version is not in the bucket's listing: it is deleted, or the bucket is new."""


@dataclass(frozen=True)
class Uploads:
    client: "S3Client"
    bucket: str
    table: Table

    def read(self, file: ObjectVersion) -> bytes:
        is_package = file.key.startswith(f"{Folder.PACKAGE}/")
        (check_package_size if is_package else check_size)(file.size, file.key)
        with calling(f"read {file.key}"):
            try:
                reply = self.client.get_object(
                    Bucket=self.bucket, Key=file.key, VersionId=file.version_id
                )
            except ClientError as error:
                if error.response.get("Error", {}).get("Code") in _NOT_FOUND + _REFUSED:
                    raise self._explain(file, error) from error
                raise
            return reply["Body"].read()

    def _explain(self, file: ObjectVersion, error: ClientError) -> Exception:
        """A deleted file can give a 403, and a present one a 404, so the listing decides."""
        code, name = error.response["Error"]["Code"], f"version {file.version_id} of {file.key}"
        is_new = datetime.now(UTC) - file.time < NEW_BUCKET_PERIOD
        try:
            self.version(file.key, file.version_id)
        except UnlistedError:
            # A new bucket's false 404 is NoSuchKey, and its listing may lag too.
            if not (is_new and code == "NoSuchKey"):
                return InputError(f"{name} has been deleted. Upload the file again.")
        except ServiceError:
            pass  # Without a listing, go by the read's error code.
        if code in _REFUSED:
            return ServiceError(
                f"S3 refused access to {name}: {error}. Check the bucket's policy and the file's "
                "encryption key, then replay the job."
            )
        if is_new:
            return UploadNotVisibleError(
                f"S3 does not show {name} yet. A new bucket can take 15 minutes."
            )
        return TransientError(f"S3 answers 404 for {name}, long after its upload. Replay the job.")

    def first_pairing(self, upload: Uploaded, event: JobEvent) -> JobEvent:
        # The other files may change between two deliveries, so the first pairing is kept.
        key = ItemKey(f"UPLOAD#{digest(upload.key, upload.version_id)}", "UPLOAD")
        expiry = int(time.time() + RECEIPT_LIFETIME.total_seconds())
        if self.table.put(key, Receipt(event=event, expires_at=expiry), when=ABSENT):
            return event
        first = self.table.get(key, Receipt)
        return first.event if first else event

    def current(self, folder: Folder, library: str) -> ObjectVersion | None:
        """The newest of the library's files, under any extension."""
        if not can_be_uploaded(library):
            return None
        files = (
            file
            for file, is_current in self._versions(folder.prefix(library))
            # The prefix of /vercel/next also matches the files of /vercel/next.js.
            if is_current and UploadKey.parse(file.key) == UploadKey(folder, library)
        )
        return max(files, key=lambda file: (file.order, file.key), default=None)

    def attachments(self, library: str) -> dict[Folder, ObjectVersion]:
        return {folder: file for folder in ATTACHMENTS if (file := self.current(folder, library))}

    def current_at(self, key: str) -> ObjectVersion | None:
        versions = self._versions(key)
        return next((file for file, is_current in versions if is_current and file.key == key), None)

    def version(self, key: str, version_id: str) -> ObjectVersion:
        for file, _ in self._versions(key):
            if (file.key, file.version_id) == (key, version_id):
                return file
        raise UnlistedError(f"S3 does not list version {version_id} of {key}.")

    def _versions(self, prefix: str) -> list[tuple[ObjectVersion, bool]]:
        """List the versions under a prefix, and whether each is current."""
        listed = None
        with calling(f"list {prefix}*", expected=_NOT_FOUND):
            pages = self.client.get_paginator("list_object_versions").paginate(
                Bucket=self.bucket, Prefix=prefix
            )
            listed = [item for page in pages for item in page.get("Versions", [])]
        if listed is None:
            raise UploadNotVisibleError(
                f"could not list {prefix}*: S3 answered 404. A new bucket can take 15 minutes."
            )
        versions = []
        earlier: Counter[tuple[str, datetime]] = Counter()
        # S3 lists a key's versions newest first.
        for item in reversed(listed):
            moment = (item["Key"], item["LastModified"])
            file = ObjectVersion(
                key=item["Key"],
                version_id=item["VersionId"],
                size=item["Size"],
                time=item["LastModified"],
                sequence=earlier[moment],
            )
            earlier[moment] += 1
            versions.append((file, item["IsLatest"]))
        return versions
