"""`check --fix` and `check --diff`."""

import logging
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from c7score.cli import flags
from c7score.errors import InputError
from c7score.masking import mask
from c7score.pipeline.fix import plan_fixes, touched_answers, unified_diff
from c7score.pipeline.opening import open_source
from c7score.pipeline.pin import DEFAULT_KEY
from c7score.reports.summary import counted
from c7score.results import Finding
from c7score.runtime.atomic import rewrite_atomically
from c7score.text.commands import command
from c7score.text.escaping import one_line

_log = logging.getLogger("c7score")


def show_diff(findings: Sequence[Finding]) -> None:
    files, count = plan_fixes(findings)
    sys.stdout.flush()
    sys.stdout.buffer.writelines(unified_diff(files))
    sys.stdout.buffer.flush()
    rest = f" That leaves {counted(len(findings) - count, 'finding')}." * (len(findings) > count)
    _log.info("Would fix %s in %s.%s", counted(count, "place"), counted(len(files), "file"), rest)


def apply_fixes(
    findings: Sequence[Finding], sources: list[str], key: Path | None, **given: object
) -> bool:
    """Returns whether a file was written. `given` are the flags for `pin` to repeat."""
    files, count = plan_fixes(findings)
    if not files:
        _log.info("Nothing was fixed: no finding has a sure rename that can be applied.")
        return False
    key = key or DEFAULT_KEY
    before = open_source(flags.read_source(*sources)) if key.is_file() else None
    for path, file in files.items():
        rewrite_atomically(Path(path), file.data)
    _log.info("Fixed %s in %s.", counted(count, "place"), counted(len(files), "file"))
    # A key that cannot be read is for `score` and `pin` to report.
    with suppress(InputError):
        after = before and open_source(flags.read_source(*sources))
        edited = touched_answers(key, before, after) if before and after else {}
        for question in (each for each, status in edited.items() if status == "lost"):
            _log.warning(
                'put the new name in the quote for "%s" in %s, or `pin` will take it as missing.',
                *(one_line(mask(question)), key),
            )
        if edited:
            accept = command("pin", *sources, answers=key, **given, accept=True)
            answers = counted(len(edited), "pinned answer")
            _log.info("That edits %s. Accept it with: %s", answers, accept)
    return True
