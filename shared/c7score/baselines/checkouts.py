"""A copy of a repository and its submodules at a revision. The work tree is left as it is."""

import os
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from c7score.errors import InputError
from c7score.runtime.children import child
from c7score.runtime.scratch import check_room

_SUBMODULE, _LINK = "160000", "120000"
# Git sets these for a hook, and would then take any folder for the hook's repository.
_HOOK_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")


def git(folder: Path, *arguments: str, **variables: str) -> str:
    inherited = {k: v for k, v in os.environ.items() if k not in _HOOK_VARIABLES}
    environment = inherited | {"GIT_LFS_SKIP_SMUDGE": "1"} | variables
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    try:
        with child(["git", "-C", folder, *arguments], env=environment, **streams) as process:
            output, errors = process.communicate()
    except FileNotFoundError:
        raise InputError("--baseline-ref needs git, which is not on the PATH.") from None
    if process.returncode:
        if index := variables.get("GIT_INDEX_FILE"):
            check_room(Path(index).parent)
        raise InputError(f"git failed in {folder}: {os.fsdecode(errors).strip()}")
    return os.fsdecode(output).removesuffix("\n")


def try_git(folder: Path, *arguments: str, **variables: str) -> str | None:
    """Like `git`, but return None if the command fails."""
    try:
        return git(folder, *arguments, **variables)
    except InputError:
        return None


@dataclass
class Checkout:
    """The whole repository, since pages include files from outside the docs."""

    top: Path
    copy: Path
    index: Path
    files: list[Path] = field(default_factory=list)
    """The regular files. Like the submodules' paths, they are relative to the top."""
    missing: dict[Path, str] = field(default_factory=dict)
    """The submodules that could not be copied, each with the cause and the remedy."""

    def fill(self, tree: str) -> None:
        self._copy(Path(git(self.top, "rev-parse", "--absolute-git-dir")), tree, Path())

    def require(self, is_needed: Callable[[Path], bool]) -> None:
        """Raise if a submodule that could not be copied is needed."""
        for path in filter(is_needed, self.missing):
            raise InputError(f"it needs the submodule {path}, but {self.missing[path]}")

    def is_submodule(self, path: Path) -> bool:
        return path in self._submodules

    def _copy(self, store: Path, tree: str, at: Path) -> None:
        folder = self.copy / at
        folder.mkdir(parents=True, exist_ok=True)
        variables = _variables(store, folder) | {"GIT_INDEX_FILE": str(self.index)}
        # `git archive` would leave out what is marked export-ignore, as docs often are.
        git(folder, "read-tree", tree, **variables)
        git(folder, "checkout-index", "--all", f"--prefix={folder}/", **variables)
        entries = list(_entries(folder, **variables))
        (folder / ".git").mkdir()
        for mode, commit, path in entries:
            if mode == _SUBMODULE:
                self._copy_submodule(at / path, commit)
            elif mode == _LINK:
                self._retarget_link(folder / path)
            else:
                self.files.append(at / path)

    def _copy_submodule(self, path: Path, commit: str) -> None:
        git_dir = self.top / path / ".git"
        if path in self._submodules and not git_dir.exists():
            # The current docs lack it too, so the comparison is fair only if it is unchanged.
            if self._submodules[path] != commit:
                self.missing[path] = (
                    "it has changed, and is not checked out. "
                    "Run `git submodule update --init --recursive`."
                )
            return
        for store in (git_dir, *self._git_dirs):
            variables = _variables(store, self.copy)
            if try_git(self.copy, "cat-file", "-e", f"{commit}^{{tree}}", **variables) is not None:
                self._copy(store, commit, path)
                return
        self.missing[path] = (
            f"its commit {commit} is not here. Run `git fetch origin {commit}` in the submodule."
        )

    def _retarget_link(self, link: Path) -> None:
        """An absolute link would lead from the copy to the work tree."""
        if link.is_symlink() and link.readlink().is_absolute():
            target = Path(os.path.realpath(link.readlink().parent), link.readlink().name)
            if target.is_relative_to(self.top):
                link.unlink()
                link.symlink_to(self.copy / target.relative_to(self.top))

    @cached_property
    def _submodules(self) -> dict[Path, str]:
        """The work tree's submodules, at any depth, and their commits."""
        found, waiting = {}, [Path()]
        for at in waiting:
            for mode, commit, path in _entries(self.top / at):
                if mode == _SUBMODULE:
                    found[at / path] = commit
                    if (self.top / at / path / ".git").exists():
                        waiting.append(at / path)
        return found

    @cached_property
    def _git_dirs(self) -> list[Path]:
        """Where a submodule's commits may be, though it has been moved or removed."""
        git_dirs = [self.top / path / ".git" for path in self._submodules]
        shared = self.top / git(self.top, "rev-parse", "--git-common-dir")
        for folder, folders, files in os.walk(shared / "modules"):
            if "HEAD" in files and "objects" in folders:
                git_dirs.append(Path(folder))
                folders[:] = {"modules"} & set(folders)
        return [store for store in git_dirs if store.exists()]


def _variables(store: Path, work_tree: Path) -> dict[str, str]:
    return {"GIT_DIR": str(store), "GIT_WORK_TREE": str(work_tree)}


def _entries(folder: Path, **variables: str) -> Iterator[tuple[str, str, str]]:
    """The mode, object and path of each entry in the index."""
    for entry in git(folder, "ls-files", "--stage", "-z", **variables).split("\0")[:-1]:
        facts, _, path = entry.partition("\t")
        mode, name, _ = facts.split()
        yield mode, name, path
