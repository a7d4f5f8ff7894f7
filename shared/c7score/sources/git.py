"""A source as it stood at a git revision, without touching the work tree or the index."""

import os
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

from c7score.errors import InputError
from c7score.snippets.model import Library
from c7score.sources.files import read_file, shown


def read_at(revision: str, path: Path) -> Library | None:
    """Return None if the path did not exist then."""
    place = path.resolve()
    top = Path(_git(place if place.is_dir() else place.parent, "rev-parse", "--show-toplevel"))
    try:
        tree = _git(top, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{tree}}")
    except InputError:
        raise InputError(
            f"git does not know the revision {revision!r}. Check it, or fetch it first."
        ) from None
    with tempfile.TemporaryDirectory() as scratch:
        # The whole repository, since pages include files from outside the docs. `git archive`
        # would leave out what is marked export-ignore, as docs often are.
        copy, index = Path(scratch).resolve() / top.name, f"{scratch}/.index"
        (copy / ".git").mkdir(parents=True)
        _git(top, "read-tree", tree, GIT_INDEX_FILE=index)
        _git(top, "checkout-index", "--all", f"--prefix={copy}/", GIT_INDEX_FILE=index)
        old = copy / place.relative_to(top.resolve())
        if not old.exists():
            return None
        library = read_file(old)
    entries = tuple(
        replace(entry, path=entry.path.replace(shown(old), shown(path), 1))
        for entry in library.entries
    )
    return replace(library, name=f"{shown(path)} at {revision}", entries=entries, warnings=())


def _git(folder: Path, *arguments: str, **variables: str) -> str:
    # Git sets GIT_DIR for a hook in a linked work tree, and then takes any folder for the top.
    inherited = {k: v for k, v in os.environ.items() if k not in ("GIT_DIR", "GIT_WORK_TREE")}
    try:
        done = subprocess.run(
            ["git", "-C", folder, *arguments],
            env=inherited | {"GIT_LFS_SKIP_SMUDGE": "1"} | variables,
            capture_output=True,
            check=False,
        )
    except FileNotFoundError:
        raise InputError("--baseline-ref needs git, which is not on the PATH.") from None
    if done.returncode:
        raise InputError(f"git failed in {folder}: {os.fsdecode(done.stderr).strip()}")
    return os.fsdecode(done.stdout).strip()
