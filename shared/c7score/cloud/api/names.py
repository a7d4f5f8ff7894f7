"""Library names in requests: refuse control characters, and find the library that is meant."""

from collections.abc import Mapping
from typing import Any

from c7score.cloud.api.problems import MalformedError
from c7score.cloud.models.keys import Folder, UploadKey, control_character
from c7score.cloud.service import Service
from c7score.cloud.storage import listing


def check_names(fields: Mapping[str, Any] | None) -> None:
    """Look through a body or a query before its route does, so that every route answers alike."""
    for field in ("library", "libraries"):
        value = (fields or {}).get(field)
        for name in value if isinstance(value, list) else [value]:
            if isinstance(name, str) and (found := control_character(name)):
                raise MalformedError(
                    f"{field}: {name[:100]!r} holds the control character U+{ord(found):04X}. "
                    "Write the name without it."
                )


def resolve(service: Service, library: str) -> str:
    """A trailing space is a slip, unless the service has a library of exactly that name."""
    trimmed = library.rstrip()
    if trimmed == library:
        return library
    jobs, _ = listing.jobs_of(library).page(service.table, None, 1)
    known = jobs or any(service.uploads.current(UploadKey(each, library)) for each in Folder)
    return library if known else trimmed
