"""Parse a page only if it, or something that its reader looked up, has changed.

A reader learns of other files only through `Files`, which traces each lookup. A later run makes
the same lookups. If every answer is the same, so are the page's entries and warnings.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache

from pydantic import TypeAdapter

from c7score.errors import InputError, LimitError
from c7score.readers.trace import Lookup, MissingName
from c7score.runtime.work_cache import WorkCache, checksum
from c7score.snippets.model import Library
from c7score.sources.including import Files


@dataclass(frozen=True)
class _Entry:
    library: Library
    lookups: list[tuple[Lookup, str, str]]
    """The kind, the path and a checksum of the answer."""
    reports: list[str | MissingName]
    included: set[str]
    included_whole: set[str]
    repeated: int


def read_once(
    read: Callable[[], Library], files: Files, page: str, given: list[str], kept: WorkCache | None
) -> Library:
    """What `read` returns, with the same effects on `files`. `given` holds its own arguments."""
    files.python.start_page()
    if kept is None:
        return read()
    key = kept.key("page", page, files.shown(""), files.shown(page), *given)
    if (entry := _parse(kept.get(key))) and _holds(entry, files):
        _replay(entry, files, page)
        return entry.library
    files.python.start_page()
    room, library, trace = files.room_to_repeat, read(), files.python.trace
    # Context7's snippets are quick to read. Near the limit on repeated text, what a page may
    # include depends on the pages before it.
    if library.source == "docs" and trace.repeated <= room:
        lookups = [(*asked, _checksum(answer)) for asked, answer in trace.answers.items()]
        included = files.included[page]
        entry = _Entry(
            library, lookups, trace.reports, included, trace.included_whole, trace.repeated
        )
        with suppress(ValueError):  # JSON cannot hold every name of a file.
            kept.put(key, _adapter().dump_json(entry, warnings="error"))
    return library


def _holds(entry: _Entry, files: Files) -> bool:
    """It stops at the first difference, and so opens only files that the reader would open."""
    if entry.repeated > files.room_to_repeat:
        return False
    lookups: dict[Lookup, Callable[[str], object]] = {
        "children": files.children,
        "holders": files.python.holders,
        "is_file": files.is_file,
        "is_page": files.is_page,
        "real": files.real,
        "text": files.text,
    }
    for kind, path, old in entry.lookups:
        try:
            lookups[kind](path)
        except LimitError:
            raise
        except InputError:
            pass  # The trace has the error as the answer.
        if _checksum(files.python.trace.answers[kind, path]) != old:
            return False
    return True


def _replay(entry: _Entry, files: Files, page: str) -> None:
    files.included[page] |= entry.included
    files.included_whole |= entry.included_whole
    files.repeated += entry.repeated
    for report in entry.reports:
        if isinstance(report, str):
            files.python.warn(report)
        else:
            files.python.report_missing(*report)


def _checksum(answer: object) -> str:
    return _text_checksum(answer) if isinstance(answer, str) else ascii(answer)


@lru_cache(maxsize=256)
def _text_checksum(text: str) -> str:
    """Many pages look at the same modules."""
    return checksum(text.encode(errors="surrogatepass"))


@cache
def _adapter() -> TypeAdapter[_Entry]:
    return TypeAdapter(_Entry)


def _parse(data: bytes | None) -> _Entry | None:
    try:
        return _adapter().validate_json(data) if data else None
    except ValueError:
        return None
