"""Run a command on the docs and the code as they were at `--baseline-ref`."""

import logging
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from c7score.errors import InputError

if TYPE_CHECKING:
    from collections.abc import Callable

    from c7score.baselines.revisions import Revision
    from c7score.languages.model import Package
    from c7score.results import CheckResult, Result
    from c7score.snippets.model import Library

R = TypeVar("R", "Result", "CheckResult")


def open_baseline_ref(
    sources: list[str], file: Path | None, revision: str | None, stack: ExitStack
) -> "Revision | None":
    """Called before scoring, so that a bad baseline costs no calls."""
    if file and revision:
        raise InputError("give --baseline or --baseline-ref, not both.")
    if not revision:
        return None
    from c7score.baselines.revisions import open_revision

    for source in sources:
        if not Path(source).exists():
            raise InputError(f"--baseline-ref needs a file or a folder, and {source} is neither.")
    return stack.enter_context(open_revision(revision, *map(Path, sources)))


def at_revision(
    revision: "Revision",
    result: R,
    packages: "list[Package]",
    run: "Callable[[Library, list[Package]], R]",
) -> R | None:
    """Run the old docs against the old code, and never today's. None if there were no docs."""
    # Imported late, so that `--help` need not load them.
    from c7score.results import Result

    if revision.library is None:
        return None
    old = run(revision.library, revision.packages(packages))
    if result.examples.broken and (old.obstacles or not old.examples.checked):
        logging.getLogger("c7score").warning(
            "the examples cannot all be checked against the library as it was at %s, so errors "
            "that cannot be traced to then count as new. To accept them, save a result with "
            "--format json, and pass it with --baseline.",
            revision.name,
        )
    if isinstance(old, Result) and isinstance(result, Result) and not old.packages:
        # It stands for docs with no broken example, which today's may be compared with.
        method = old.method.model_copy(update={"api": result.method.api})
        return old.model_copy(update={"method": method})
    return old
