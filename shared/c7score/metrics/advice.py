"""The findings of the advisory rules, which change no score."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from c7score.metrics.findings import lean
from c7score.metrics.uniqueness import Copies, find_copies
from c7score.results import Finding
from c7score.rules import enabled
from c7score.rules.duplicate import DUPLICATE, repeats
from c7score.snippets.model import Library, Snippet

_SHORTEST_PROSE = 200
"""Characters. Pages rightly share short notes, such as "Added in version 2"."""


def scan(library: Library, disabled: Collection[str] = ()) -> list[Finding]:
    scans = [(rule, rule.scan) for rule in enabled(disabled) if rule.scan]
    findings = []
    for entry in library.entries:
        for rule, check in scans:
            findings += [lean(rule.finding(entry, violation)) for violation in check(entry)]
    return findings


def repeated_code(copies: Copies) -> list[Finding]:
    return list(_duplicates(copies.snippets, copies.find()))


def repeated_prose(library: Library) -> list[Finding]:
    prose = [e for e in library.entries if e.prose and len(e.description) >= _SHORTEST_PROSE]
    return list(_duplicates(prose, find_copies(prose)))


def _duplicates(entries: Sequence[Snippet], copies: Mapping[int, int]) -> Iterator[Finding]:
    for copy, original in copies.items():
        yield lean(DUPLICATE.finding(entries[copy], repeats(entries[copy], entries[original])))
