"""A checksum of what a page's verdicts rest on, besides the docs.

A node_modules can be too large to compare on each run, so the compiler says which files count.
"""

import posixpath
from collections.abc import Iterable
from functools import cache

from c7score.languages.code_state import state_of_files
from c7score.languages.javascript.fragments import STEM
from c7score.languages.javascript.review import Context
from c7score.languages.javascript.scopes import meant_member
from c7score.model import digest


class Basis:
    def __init__(self, context: Context, since: float) -> None:
        """`since` is a time before the compiler read anything."""
        self._context, self._facts = context, cache(self._facts_of)
        workspace, exports = context.workspace, context.exports
        top = f"{workspace.folder.as_posix()}/"
        programs = (each.ask("getSourceFileNames") for each in (exports.program, context.program))
        # Their order decides that of merged declarations.
        loaded = [[e for e in files if not _is_ours(e.removeprefix(top))] for files in programs]
        files = dict.fromkeys(each for its in loaded for each in its)
        files |= dict.fromkeys(f"{each}/package.json" for each in _folders(files, top))
        own = [str(path) for layout in workspace.layouts for path in layout.source_files()]
        state = state_of_files([*files, *own], since)
        names = [[each.removeprefix(top) for each in its] for its in (*loaded, own)]
        settings = exports.options, list(exports.typed), context.missing
        self._state = state and digest(state, names, settings)

    def of(self, modules: Iterable[str]) -> str | None:
        """For a page that uses these modules. None if it cannot be told."""
        return self._state and digest(self._state, list(map(self._facts, sorted(modules))))

    def _facts_of(self, module: str) -> tuple[object, ...]:
        """What is said of a module that the compiler loads nothing for."""
        workspace = self._context.workspace
        if layout := workspace.provider(module):
            return layout.name, layout.lacks(module), layout.promises_types(module)
        renamed = workspace.former_provider(module)
        return renamed and renamed.name, meant_member(workspace, module)


def _is_ours(file: str) -> bool:
    return file.startswith(("__", f"guessed/{STEM}", f"strict/{STEM}"))


def _folders(files: Iterable[str], top: str) -> list[str]:
    """Those whose manifests say where the imports of these files lead."""
    found: dict[str, None] = {}
    for file in files:
        while (file := posixpath.dirname(file)).startswith(top) and file not in found:
            found[file] = None
    return list(found)
