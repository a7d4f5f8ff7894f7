"""Keep verdicts by content, so that unchanged snippets cost nothing and score the same."""

import logging
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Protocol

_log = logging.getLogger("c7score")
_UNUSABLE = (
    "the cache at %s cannot be used (%s), so verdicts are not kept. "
    "Delete it, or set C7SCORE_CACHE_DIR."
)
# As bytes, since a row that is not UTF-8 would fail a query for text.
_SELECT = "SELECT CAST(value AS BLOB) FROM verdicts WHERE key = ?"


class Cache(Protocol):
    """Text by key. An empty or unreadable row is a miss; the judge validates the rest."""

    def get_many(self, keys: Sequence[str]) -> dict[str, str]: ...

    def put_many(self, values: Mapping[str, str]) -> None: ...


class NoCache:
    def get_many(self, keys: Sequence[str]) -> dict[str, str]:
        return {}

    def put_many(self, values: Mapping[str, str]) -> None:
        """Store nothing."""


class DiskCache:
    """One SQLite file, safe between threads and runs. If it is unusable the run goes on without."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "verdicts.sqlite3"
        self._warned = False

    def get_many(self, keys: Sequence[str]) -> dict[str, str]:
        found: dict[str, str] = {}
        with self._warn_on_error(), self._connect() as database:
            for key in keys:
                if (row := database.execute(_SELECT, [key]).fetchone()) and row[0]:
                    with suppress(UnicodeDecodeError):
                        found[key] = row[0].decode()
        return found

    def put_many(self, values: Mapping[str, str]) -> None:
        if values:
            with self._warn_on_error(), self._connect() as database:
                database.executemany("REPLACE INTO verdicts VALUES (?, ?)", values.items())

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self._path, timeout=30)) as database, database:
            database.execute(
                "CREATE TABLE IF NOT EXISTS verdicts (key TEXT PRIMARY KEY, value TEXT)"
            )
            yield database

    @contextmanager
    def _warn_on_error(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            if not self._warned:
                self._warned = True
                _log.warning(_UNUSABLE, self._path, error)
