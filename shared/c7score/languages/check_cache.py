"""Work out again only what has changed since a run against the same code."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Generic, TypeVar, cast

from pydantic import TypeAdapter

from c7score.languages.code_state import state_of
from c7score.languages.examples import Example
from c7score.languages.model import Package
from c7score.languages.outcomes import Outcome, Verdict
from c7score.languages.table import language_named
from c7score.runtime.work_cache import WorkCache

T = TypeVar("T")
_SPARE = 4
"""A table keeps this many rows for each that a run uses, for other docs and for undone edits."""


class Table(Generic[T]):
    def __init__(self, rows: dict[str, T]) -> None:
        self.rows, self.used, self.is_changed = rows, set[str](), False

    def get(self, key: str) -> T | None:
        self.used.add(key)
        return self.rows.get(key)

    def put(self, key: str, value: T) -> None:
        self.used.add(key)
        self.rows[key], self.is_changed = value, True


@dataclass(frozen=True)
class Memory:
    """What earlier runs found against these very packages. With no cache, it keeps nothing."""

    cache: WorkCache | None = None
    state: str = ""
    unused_cache: WorkCache | None = None
    """The cache, where the state of the packages could not be told beforehand."""
    _shared: dict[type, object] = field(default_factory=dict, compare=False, repr=False)

    def against(self, state: str | None) -> "Memory":
        """For a checker that finds out by itself whether what it kept still holds."""
        return Memory(self.cache or self.unused_cache, state) if state else Memory()

    def recall(self, name: str, kind: type[T], make: Callable[[], T]) -> T:
        """A fact about the packages alone."""
        with self.table(name, kind) as table:
            if (value := table.get(name)) is None:
                table.put(name, value := make())
            return value

    def shared(self, kind: type[T]) -> T:
        """One instance for all the checkers of this run. It is not saved."""
        return cast("T", self._shared.setdefault(kind, kind()))

    @contextmanager
    def table(self, name: str, row: type[T]) -> Iterator[Table[T]]:
        """It is saved at the end, unless that is an exception."""
        if self.cache is None:
            yield Table({})
            return
        adapter = TypeAdapter(dict[str, row])  # type: ignore[valid-type]
        key = self.cache.key(name, self.state)
        table = Table[T](adapter.validate_json(self.cache.get(key) or b"{}"))
        yield table
        if table.is_changed:
            rows = sorted(table.rows.items(), key=lambda each: each[0] in table.used)
            self.cache.put(key, adapter.dump_json(dict(rows[-_SPARE * len(table.used) :])))


Memories = Callable[[tuple[Package, ...]], Memory]
"""Given the packages of one language."""
ExampleChecker = Callable[[Sequence[Example], Sequence[Package], Memory], Outcome]
"""A `Checker` that may keep what it works out, to do less after an edit to the docs."""


def memories(kept: WorkCache | None) -> Memories:
    @cache
    def memory(packages: tuple[Package, ...]) -> Memory:
        affects_outcome = language_named(packages[0].language).affects_outcome
        state = kept and affects_outcome and state_of(packages, affects_outcome)
        return Memory(kept, state) if state else Memory(unused_cache=kept)

    return memory


def check_or_reuse(
    check: Callable[[], Outcome], examples: Sequence[Example], memory: Memory
) -> Outcome:
    """All examples are one entry, since one page may rely on another's imports."""
    if memory.cache is None:
        return check()
    blocks = [(e.code, e.tag, e.page, e.index, e.role, e.may_show_others) for e in examples]
    key = memory.cache.key("check", memory.state, blocks)
    if data := memory.cache.get(key):
        return _load(data, examples)
    outcome = check()
    memory.cache.put(key, _dump(outcome, examples))
    return outcome


def _stored() -> TypeAdapter[tuple[dict[int, Verdict], list[str], set[str], dict[str, str]]]:
    return TypeAdapter(tuple[dict[int, Verdict], list[str], set[str], dict[str, str]])


def _dump(outcome: Outcome, examples: Sequence[Example]) -> bytes:
    verdicts = {at: outcome.verdicts[e] for at, e in enumerate(examples) if e in outcome.verdicts}
    stored = verdicts, outcome.notes, outcome.public, outcome.declarations
    return _stored().dump_json(stored)


def _load(data: bytes, examples: Sequence[Example]) -> Outcome:
    verdicts, notes, public, declarations = _stored().validate_json(data)
    outcome = Outcome(notes=notes, public=public, declarations=declarations)
    for at, verdict in verdicts.items():
        # The block may have moved since.
        placed = [examples[at].placed(each) for each in verdict.violations]
        outcome.verdicts[examples[at]] = replace(verdict, violations=placed)
    return outcome
