"""Check examples only if they, the package or what it can import have changed."""

import hashlib
import math
import os
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from pydantic import TypeAdapter

from c7score.languages.examples import Example
from c7score.languages.model import Package
from c7score.languages.outcomes import Outcome, Verdict
from c7score.runtime.work_cache import WorkCache, checksum

SETTLING_TIME = 5.0
"""Seconds. A newer file is known by its content: it may change again and keep its times."""
_MAX_FILES = 200_000
_EntryFilter = Callable[[os.DirEntry[str], bool], bool]


def check_or_reuse(
    check: Callable[[], Outcome],
    examples: Sequence[Example],
    packages: Sequence[Package],
    kept: WorkCache,
    affects_outcome: _EntryFilter,
) -> Outcome:
    """All examples are one entry, since one page may rely on another's imports."""
    roots = [each.root for each in packages]
    roots += [folder for each in packages for _, folder in each.renamed]
    sites = [path for each in packages for path in each.dependencies]
    # An archive is unpacked anew for each run, so its files' times say nothing.
    scratch = os.path.realpath(tempfile.gettempdir())
    unpacked = {p.root for p in packages if not p.is_project and p.root.is_relative_to(scratch)}
    recent = time.time() - SETTLING_TIME
    states = [
        _state(
            folder, -math.inf if folder in unpacked.difference(sites) else recent, affects_outcome
        )
        for folder in dict.fromkeys([*roots, *sites])
    ]
    if None in states:
        return check()
    key = kept.key(
        "check",
        packages[0].language,
        [(e.code, e.tag, e.page, e.index, e.role, e.may_show_others) for e in examples],
        [(p.name, p.version, p.modules, p.removed_modules, p.is_project) for p in packages],
        [(p.compiled_modules, p.version_modules) for p in packages],
        [(name, os.path.relpath(at, p.root)) for p in packages for name, at in p.renamed],
        states,
    )
    if data := kept.get(key):
        return _load(data, examples)
    outcome = check()
    kept.put(key, _dump(outcome, examples))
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


def _state(root: Path, recent: float, affects_outcome: _EntryFilter) -> str | None:
    """A checksum of all that can be imported from a folder, or None if that cannot be told.

    Files that changed after `recent` count by their content. Where the folder is does not count.
    """
    digest, seen, count = hashlib.sha256(), set[str](), 0
    folders = [(os.fspath(root), "")]
    try:
        for folder, inside in folders:
            with os.scandir(folder) as listing:
                entries = sorted(listing, key=lambda each: each.name)
            count += len(entries)
            if count > _MAX_FILES:
                return None
            lines = [inside]
            for each in (each for each in entries if affects_outcome(each, not inside)):
                if each.is_file():
                    lines.append(f"{each.name}\0{_file_state(each, recent)}")
                elif each.is_dir():
                    if each.is_symlink():
                        lines.append(f"{each.name}\0{(target := os.path.realpath(each))}")
                        if target in seen:
                            continue
                        seen.add(target)
                    folders.append((each.path, f"{inside}/{each.name}"))
            digest.update(os.fsencode("\0".join([*lines, "\0"])))
    except OSError:
        return None
    return digest.hexdigest()


def _file_state(file: os.DirEntry[str], recent: float) -> str:
    status = file.stat()
    if status.st_ctime > recent or status.st_mtime > recent:
        return checksum(Path(file).read_bytes())
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"
