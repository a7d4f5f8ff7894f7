"""Rewrite the docs where a finding has a sure rename."""

import difflib
import logging
import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from c7score.answers.key import read_answer_key
from c7score.answers.lookup import Lookup
from c7score.changes.rewriting import Rewritten, rewrite
from c7score.errors import cannot_read
from c7score.results import FAILED, Finding, Rename
from c7score.snippets.model import Library


def plan_fixes(findings: Sequence[Finding]) -> tuple[dict[str, Rewritten], int]:
    """By path, the files that would change, and then the number of places. Nothing is written."""
    paths: dict[str, str] = {}
    edits: dict[str, dict[tuple[int, str], Rename]] = defaultdict(dict)
    for each in findings:
        if each.rename:
            # A file may be reached through a link too.
            path = paths.setdefault(os.path.realpath(each.path), each.path)
            edits[path][each.line, each.rename.old] = each.rename
    files, count = {}, 0
    for path, its in edits.items():
        file = rewrite(_read(Path(path)), path, ((line, each) for (line, _), each in its.items()))
        # The mode counts even for root, who could write the file.
        if not (os.access(path, os.W_OK) and Path(path).stat().st_mode & 0o222):
            file = file._replace(
                after=file.before, left=dict.fromkeys(its, "the file is read-only")
            )
        for (line, name), cause in file.left.items():
            logging.getLogger("c7score").warning(
                "%s:%d: rename `%s` by hand: %s.", path, line, name, cause
            )
        count += len(its) - len(file.left)
        if file.after != file.before:
            files[path] = file
    return files, count


def unified_diff(files: Mapping[str, Rewritten]) -> Iterator[bytes]:
    for path, file in files.items():
        old, new = (
            each.encode(errors="surrogateescape").splitlines(keepends=True)
            for each in (file.before, file.after)
        )
        # `git apply` follows no link.
        name = os.fsencode(os.path.relpath(os.path.realpath(path)))
        for line in difflib.diff_bytes(difflib.unified_diff, old, new, b"a/" + name, b"b/" + name):
            yield (
                line
                if line.endswith((b"\n", b"\r"))
                else line + b"\n\\ No newline at end of file\n"
            )


def touched_answers(key: Path, before: Library, after: Library) -> dict[str, str]:
    """By question, the status of each pinned answer that the fix has edited."""
    answers = read_answer_key(_read(key), str(key), may_be_empty=True).answers
    old, new = Lookup(before), Lookup(after)
    statuses = {
        each.question: new.status(each) for each in answers if old.status(each) not in FAILED
    }
    return {question: status for question, status in statuses.items() if status in FAILED}


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise cannot_read(path, error) from None
