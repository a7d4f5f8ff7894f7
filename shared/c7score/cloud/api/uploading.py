"""Presigned S3 URLs, for files too large for a request or a response."""

import re
import uuid
from datetime import UTC, datetime, timedelta
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from c7score.cloud.api.routing import Routes
from c7score.cloud.intake.requests import check_uploadable
from c7score.cloud.models.events import ObjectVersion, Timestamp
from c7score.cloud.models.keys import ATTACHMENTS, STAGED, Folder, LibraryName, control_character
from c7score.cloud.service import Service
from c7score.errors import InputError
from c7score.limits import MAX_PACKAGE_BYTES, MAX_SOURCE_BYTES, check_size
from c7score.model import Model, StrictModel

LIFETIME_SECONDS = 15 * 60
_STAGED = re.compile(rf"{STAGED}/[0-9a-f]{{32}}/[^/]+/[^/]+")

router = Routes()


class UploadRequest(StrictModel):
    library: LibraryName
    kind: Literal["snippets", "package", "answers"] = "snippets"
    extension: str = Field(default="txt", pattern=r"^([A-Za-z0-9]{1,16}|tar\.gz)$")
    start: bool = Field(default=True, description="If false, pass the key to POST /scores.")

    @property
    def folder(self) -> Folder:
        return Folder[self.kind.upper()]

    @model_validator(mode="before")
    @classmethod
    def _key_is_toml(cls, body: Any) -> Any:
        is_key = isinstance(body, dict) and body.get("kind") == "answers"
        return {"extension": "toml"} | body if is_key else body

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        allowed = ATTACHMENTS.get(self.folder)
        if allowed and self.extension.lower() not in allowed:
            raise ValueError(f"with kind {self.kind}, extension is one of {', '.join(allowed)}")
        if allowed and not self.start:
            raise ValueError("only snippets can be staged. Leave start out")
        if not allowed and "." in self.extension:
            raise ValueError("snippets cannot be a tar.gz. Send a folder as a zip")
        return self


class Upload(Model):
    """A form to POST to `url`: these fields, and last the file, as `file`."""

    url: str
    fields: dict[str, str]
    key: str
    max_bytes: int
    expires_at: Timestamp


@router.post("/uploads", summary="Get a presigned upload", operation_id="upload")
def upload(body: UploadRequest) -> Upload:
    library = router.library(body.library)
    check_uploadable(library)
    if "${filename}" in library:
        # S3 would put the file's own name there, and the form would fit any library.
        raise InputError("a library's name cannot hold ${filename}. Choose another.")
    folder = body.folder if body.start else f"{STAGED}/{uuid.uuid4().hex}"
    key = f"{folder}{library}.{body.extension}"
    limit = MAX_PACKAGE_BYTES if folder is Folder.PACKAGE else MAX_SOURCE_BYTES
    form = router.service.signer.generate_presigned_post(
        router.service.resources.upload_bucket,
        key,
        Conditions=[["content-length-range", 1, limit]],
        ExpiresIn=LIFETIME_SECONDS,
    )
    return Upload(
        url=form["url"],
        fields=form["fields"],
        key=key,
        max_bytes=limit,
        expires_at=datetime.now(UTC) + timedelta(seconds=LIFETIME_SECONDS),
    )


def staged(service: Service, key: str) -> ObjectVersion:
    """Pin the current version: the upload form can be reused until it expires."""
    valid = _STAGED.fullmatch(key) and len(key.encode()) <= 1024 and not control_character(key)
    # From the listing, because a new bucket may answer 404 when it is asked for the file itself.
    if valid and (file := service.uploads.current_at(key)):
        check_size(file.size, key)
        return file
    raise InputError(
        f"no file is staged at {key[:200]!r}. Call POST /uploads with start: false, "
        "send the file, and then pass that key."
    )
