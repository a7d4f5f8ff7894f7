"""The upload bucket, and the job that a new file in it asks for."""

import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

from c7score.cloud.aws import calling
from c7score.cloud.events import JobEvent, ObjectVersion
from c7score.cloud.keys import Folder, UploadKey
from c7score.cloud.messages import Uploaded
from c7score.cloud.table import ABSENT, ItemKey, Table
from c7score.errors import InputError
from c7score.limits import check_size
from c7score.model import Model, digest

if TYPE_CHECKING:
    from mypy_boto3_s3 import S3Client

# Longer than a message can last in the queue and then among the dead letters.
RECEIPT_LIFETIME = timedelta(days=30)


class Receipt(Model):
    """The job that a notification made when it first came."""

    event: JobEvent
    expires_at: int


@dataclass(frozen=True)
class Uploads:
    client: "S3Client"
    bucket: str
    table: Table

    def read(self, file: ObjectVersion) -> bytes:
        check_size(file.size, file.key)
        with calling(f"read {file.key}", expected=("NoSuchKey", "NoSuchVersion")):
            reply = self.client.get_object(
                Bucket=self.bucket, Key=file.key, VersionId=file.version_id
            )
            return reply["Body"].read()
        raise InputError(
            f"version {file.version_id} of {file.key} has been deleted. Upload the file again."
        )

    def event_for(self, upload: Uploaded) -> JobEvent | None:
        """Give the same answer however often, and however late, a notification is delivered."""
        event = self.pair(upload)
        return event and self.keep(upload, event)

    def keep(self, upload: Uploaded, event: JobEvent) -> JobEvent:
        # The other file may change between two deliveries, so the first pairing is kept.
        key = ItemKey(f"UPLOAD#{digest(upload.key, upload.version_id)}", "UPLOAD")
        expiry = int(time.time() + RECEIPT_LIFETIME.total_seconds())
        if self.table.put(key, Receipt(event=event, expires_at=expiry), when=ABSENT):
            return event
        first = self.table.get(key, Receipt)
        return first.event if first else event

    def current(self, place: UploadKey) -> ObjectVersion | None:
        return _newest(file for file, is_current in self._versions(place) if is_current)

    def pair(self, upload: Uploaded) -> JobEvent | None:
        """Match the uploaded version with the library's other file as it stands now."""
        place = UploadKey.parse(upload.key)
        if place is None or upload.bucket != self.bucket:
            return None
        wanted = (upload.key, upload.version_id)
        uploaded = _newest(
            file for file, _ in self._versions(place) if (file.key, file.version_id) == wanted
        )
        files = {
            folder: uploaded
            if folder is place.folder
            else self.current(UploadKey(folder, place.library))
            for folder in Folder
        }
        snippets = files[Folder.SNIPPETS]
        if snippets is None or files[place.folder] is None:
            return None
        return JobEvent.for_upload(place.library, snippets, files[Folder.QUESTIONS])

    def _versions(self, place: UploadKey) -> list[tuple[ObjectVersion, bool]]:
        """List the file's versions under any extension, and whether each is current."""
        prefix = place.folder.prefix(place.library)
        with calling(f"list {prefix}*"):
            pages = self.client.get_paginator("list_object_versions").paginate(
                Bucket=self.bucket, Prefix=prefix
            )
            listed = [item for page in pages for item in page.get("Versions", [])]
        versions = []
        earlier: Counter[tuple[str, datetime]] = Counter()
        # S3 lists a key's versions newest first.
        for item in reversed(listed):
            # The prefix of /vercel/next also matches the files of /vercel/next.js.
            if UploadKey.parse(item["Key"]) != place:
                continue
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


def delay_for(event: JobEvent, window: int) -> int:
    """Seconds that an upload should wait, in case the library's other file is on its way."""
    files = (event.snippets, event.questions)
    times = [file.time for file in files if isinstance(file, ObjectVersion)]
    # S3 rounds its times down to the second.
    if (datetime.now(UTC) - max(times)).total_seconds() > window + 1:
        return 0
    if len(times) == 1:
        return window
    came_together = (max(times) - min(times)).total_seconds() <= window
    # A lone replacement is the commonest upload, and mostly waits for nothing.
    return 0 if came_together else (window + 1) // 2


def _newest(files: Iterable[ObjectVersion]) -> ObjectVersion | None:
    return max(files, key=lambda file: (file.order, file.key), default=None)
