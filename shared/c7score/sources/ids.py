"""Context7's library ids, and how to tell one from a path."""

import os
import re
from pathlib import Path

from c7score.errors import InputError
from c7score.readers.formats import source_suffixes

MAX_ID_LENGTH = 500
_ID = re.compile(r"/[^\s/\\?#]+/[^\s/\\?#]+(?:/[^\s/\\?#]+)?")
# Libraries are named so, as in /Rapptz/discord.py, but owners are not named like these folders.
_PYTHON_PROJECT = re.compile(r"/(?!(?:docs?|src|lib|app|tmp)/)[^/]++/[^/]+\.py", re.IGNORECASE)


def check_id(text: str) -> str:
    text = text.strip().removesuffix("/")
    if not is_id(text):
        raise InputError(
            f"{text[:80]!r} is not a Context7 library id. "
            "Write it as /owner/name, or /owner/name/version."
        )
    return text


def is_id(text: str) -> bool:
    shaped = len(text) <= MAX_ID_LENGTH and _ID.fullmatch(text) and text.isprintable()
    return bool(shaped) and not {".", ".."} & set(text.split("/"))


def locate(source: str | os.PathLike[str]) -> Path | str:
    """Return a path, or a library id. A path that exists wins."""
    path = Path(source).expanduser() if str(source).startswith("~/") else Path(source)
    if source == "":
        raise InputError("the source is blank. Give a path or a Context7 library id.")
    if not isinstance(source, str) or os.path.lexists(path):
        return path
    has_suffix = source.lower().endswith((*source_suffixes(), ".zip"))
    if has_suffix and not _PYTHON_PROJECT.fullmatch(source):
        return path
    candidate = source.strip().removesuffix("/")
    if is_id(candidate):
        return candidate
    hint = f" For the Context7 library, write /{candidate}." if is_id(f"/{candidate}") else ""
    raise InputError(f"{source}: file not found. Check the path.{hint}")


def project_name(library_id: str) -> str:
    """`/vercel/next.js/v15` and `/vercel/next.js@v15` are both `next.js`."""
    name = library_id.split("/")[2]
    return name[:1] + name[1:].partition("@")[0]
