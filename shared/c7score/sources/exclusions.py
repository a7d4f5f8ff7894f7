"""What a repository itself leaves out, in context7.json and in its .gitignore files."""

import json
import posixpath
import re
from collections.abc import Iterable

from pathspec import GitIgnoreSpec

from c7score.errors import InputError
from c7score.sources.trees import Tree, path_from_root
from c7score.text.decoding import decode

CONFIG = "context7.json"
_OUTSIDE = f"outside the folders that {CONFIG} names"
# Each pattern is tried on each path, and each wildcard multiplies the ways that it can match.
_MAX_PATTERNS, _MAX_WILDCARDS = 2000, 4
_MAX_QUOTE = 100

Ignores = list[tuple[str, GitIgnoreSpec]]


class Exclusions:
    def __init__(self, tree: Tree, start: str, warnings: list[str]) -> None:
        self._tree, self._start, self._warnings = tree, start, warnings
        self._patterns = 0
        configs = (posixpath.join(folder, CONFIG) for folder in reversed(path_from_root(start)))
        self.config = next(filter(tree.is_file, configs), None)
        self._home = posixpath.dirname(self.config or "")
        lists = self._read_config(self.config) if self.config else {}
        self._folders = {posixpath.normpath(each).strip("/") for each in lists.get("folders", [])}
        self._named = {up for folder in self._folders for up in path_from_root(folder)}
        self.default_files = not lists.get("excludeFiles")
        self.default_folders = not lists.get("excludeFolders")
        excluded = [
            each.removeprefix(".") if each.startswith("./") else each
            for each in lists.get("excludeFolders", []) + lists.get("excludeFiles", [])
        ]
        self._excluded = self._spec(self._home, excluded, self.config or "")[1]

    def names(self, folder: str) -> bool:
        """Whether `folders` names this folder, or one within it."""
        return self._relative(folder) in self._named

    def reason(self, path: str, ignores: Ignores) -> str | None:
        """Why it is left out, if it is. A folder's path ends in a slash."""
        if pattern := self._pattern(path):
            return f'{CONFIG} excludes "{pattern[:_MAX_QUOTE]}"'
        # The nearest ignore file with a matching pattern decides.
        matches = (spec.check_file(path.removeprefix(top)) for top, spec in reversed(ignores))
        if next((each.include for each in matches if each.include is not None), False):
            return ".gitignore names it"
        # Pages beside context7.json count whatever `folders` says, as they do for Context7.
        within = path_from_root(posixpath.dirname(self._relative(path)))[1:]
        if self._folders and within and self._folders.isdisjoint([*within, "", "."]):
            return None if path.endswith("/") and self.names(path[:-1]) else _OUTSIDE
        return None

    def advice(self, folder: str) -> str:
        """For a nested folder whose pattern was probably meant for a top-level one."""
        name = self._pattern(f"{folder}/").rstrip("/")
        is_deeper = "/" in self._relative(folder) and name == posixpath.basename(folder)
        if is_deeper and self._tree.is_folder(posixpath.join(self._home, name)):
            return f'That matches at every depth. Write "./{name}" to exclude only the top folder.'
        return ""

    def _pattern(self, path: str) -> str:
        match = self._excluded.check_file(self._relative(path))
        if not match.include or match.index is None:
            return ""
        pattern = str(self._excluded.patterns[match.index].pattern)
        return f".{pattern}" if pattern.startswith("/") else pattern

    def _relative(self, path: str) -> str:
        return path.removeprefix(f"{self._home}/") if self._home else path

    def gitignore(self, folder: str) -> Ignores:
        path = posixpath.join(folder, ".gitignore")
        if not self._tree.is_file(path):
            return []
        try:
            text = decode(self._tree.read(path), self._tree.shown(path))
        except InputError as error:
            self._warnings.append(f"{error} It was not applied.")
            return []
        return [self._spec(folder, text.split("\n"), path)]

    def _spec(self, folder: str, lines: Iterable[str], path: str) -> tuple[str, GitIgnoreSpec]:
        prefix = f"{folder}/" if folder else ""
        asked = f"{self._start}/".removeprefix(prefix) if len(self._start) > len(folder) else ""
        kept, dropped = [], 0
        for line in lines:
            if not line.strip() or line.startswith("#"):
                continue
            self._patterns += 1
            if self._patterns > _MAX_PATTERNS or len(re.findall(r"\*+", line)) > _MAX_WILDCARDS:
                dropped += 1
                continue
            try:
                alone = GitIgnoreSpec.from_lines([line])
            except (ValueError, re.error):
                dropped += 1
                continue
            # A folder that was asked for by name is read, even if a pattern covers all of it.
            if not (asked and alone.match_file(asked)):
                kept.append(line)
        if dropped:
            self._warnings.append(
                f"{self._tree.shown(path)}: {dropped} of its patterns were not applied, being "
                f"invalid, past {_MAX_PATTERNS:,} in all, or over {_MAX_WILDCARDS} wildcards."
            )
        return prefix, GitIgnoreSpec.from_lines(kept)

    def _read_config(self, path: str) -> dict[str, list[str]]:
        shown = self._tree.shown(path)
        try:
            data = json.loads(decode(self._tree.read(path), shown))
        except (InputError, ValueError, RecursionError) as error:
            self._warnings.append(f"{shown} was not applied ({error}). Make it valid JSON.")
            return {}
        lists = {}
        for key in ("folders", "excludeFolders", "excludeFiles"):
            value = (data.get(key) or []) if isinstance(data, dict) else None
            if isinstance(value, list) and all(isinstance(each, str) for each in value):
                lists[key] = value
            else:
                self._warnings.append(f"{shown}: {key} was not applied. Make it a list of strings.")
        return lists
