"""Which files of a folder are its documentation."""

import json
import posixpath
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from c7score.errors import InputError
from c7score.snippets.formats import likely_format, page_suffixes, source_suffixes, suffix_of
from c7score.sources.trees import Tree
from c7score.text.decoding import decode

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

CONFIG = "context7.json"
_ALWAYS_SKIPPED = frozenset({"node_modules", "site-packages", "__pycache__", "_build", "venv"})
_SKIPPED_FILE = re.compile(
    r"(?:change-?log|changes|release[-_]?notes|(?:un)?licen[cs]es?(?:-(?:mit|apache|bsd).*)?"
    r"|copying|code[-_]of[-_]conduct)\.\w+"
)
_LANGUAGE = (
    r"(?:ar|de|es|fa|fr|he|hi|it|ja|ko|nl|pl|pt|ru|sv|th|tr|uk|vi|zh)(?:[-_](?:[a-z]{2}|han[st]))?"
)
_SKIPPED_FOLDER = re.compile(
    r"(?:.*[-_.])?(?:archived?|archives|deprecated|legacy|previous|outdated|superseded)(?:[-_.].*)?"
    r"|old|change-?logs?|release[-_]?notes|licen[cs]es|zh(?:[-_]\w+)?|pt[-_]br"
)
_TRANSLATED_FILE = re.compile(rf"(.+)[._-]{_LANGUAGE}(\.\w+)")
_TRANSLATIONS = frozenset({"i18n", "l10n", "locale", "locales", "translations"})
_ENGLISH = re.compile(r"en(?:[-_]\w\w)?")
_DUMP = re.compile(r'^(?:TITLE|TOPIC): |^### .*+\n++Source: |"code(?:List|Title)"', re.MULTILINE)
_PROBE_BYTES = 16_384
# Each pattern is tried on each path, and each wildcard multiplies the ways that it can match.
_MAX_PATTERNS, _MAX_WILDCARDS = 2000, 4

_Ignores = list[tuple[str, "GitIgnoreSpec"]]


class Selection:
    def __init__(self, tree: Tree, start: str, warnings: list[str]) -> None:
        self._tree, self._start, self._warnings = tree, start, warnings
        self._patterns = 0
        configs = (posixpath.join(folder, CONFIG) for folder in reversed(_path_from_root(start)))
        self.config = next(filter(tree.is_file, configs), None)
        self._config_folder = posixpath.dirname(self.config or "")
        lists = self._read_config(self.config) if self.config else {}
        self._folders = {posixpath.normpath(each).strip("/") for each in lists.get("folders", [])}
        self._default_files = not lists.get("excludeFiles")
        self._default_folders = not lists.get("excludeFolders")
        excluded = [
            each.removeprefix(".") if each.startswith("./") else each
            for each in lists.get("excludeFolders", []) + lists.get("excludeFiles", [])
        ]
        self._excluded = [self._spec(self._config_folder, excluded, self.config or "")]

    def pages(self) -> list[str]:
        ignores: _Ignores = []
        for folder in _path_from_root(self._start)[:-1]:
            ignores += self._gitignore(folder)
        pages = []
        waiting = [(self._start, ignores)]
        while waiting:
            folder, ignores = waiting.pop()
            try:
                folders, files = self._tree.children(folder)
            except InputError as error:
                self._warnings.append(f"{error} It was skipped.")
                continue
            ignores = ignores + self._gitignore(folder)
            english = any(map(_ENGLISH.fullmatch, folders))
            for name in folders:
                path = posixpath.join(folder, name)
                wanted = self._includes_folder(path, english)
                if wanted and not self._is_ignored(f"{path}/", ignores):
                    waiting.append((path, ignores))
            siblings = {name.lower() for name in files}
            for name in files:
                path = posixpath.join(folder, name)
                wanted = self._includes_file(path, siblings) and not self._is_ignored(path, ignores)
                if wanted and self._is_documentation(path):
                    pages.append(path)
        return sorted(pages)

    def _includes_folder(self, path: str, beside_english: bool) -> bool:
        parent, name = posixpath.split(path.lower())
        if name.startswith(".") or name in _ALWAYS_SKIPPED:
            return False
        if not self._default_folders or self._relative(path) in self._folders:
            return True
        if posixpath.basename(parent) in _TRANSLATIONS or beside_english:
            language = re.fullmatch(r"[a-z]{2}(?:[-_][a-z]{2,4})?", name)
            if language and (not beside_english or re.fullmatch(_LANGUAGE, name)):
                return bool(_ENGLISH.fullmatch(name))
        return not _SKIPPED_FOLDER.fullmatch(name)

    def _includes_file(self, path: str, siblings: set[str]) -> bool:
        name = posixpath.basename(path).lower()
        if name.startswith(".") or suffix_of(name) not in source_suffixes():
            return False
        if self._default_files:
            translated = _TRANSLATED_FILE.fullmatch(name)
            if translated and translated[1] + translated[2] in siblings:
                return False
            # In lower case, history and news may well be pages about a feature.
            if _SKIPPED_FILE.fullmatch(name) or re.search(r"(?:^|/)(?:HISTORY|NEWS)\.\w+$", path):
                return False
        # Pages beside context7.json count whatever `folders` says, as they do for Context7.
        within = _path_from_root(posixpath.dirname(self._relative(path)))[1:]
        return not (self._folders and within) or not self._folders.isdisjoint([*within, "", "."])

    def _is_documentation(self, path: str) -> bool:
        name = posixpath.basename(path).lower()
        if suffix_of(name) in page_suffixes() or re.fullmatch(r"llms-.*\.txt", name):
            return True
        try:
            text = decode(self._tree.read(path, _PROBE_BYTES), path)
        except InputError:
            return False
        return bool(_DUMP.search(text)) or (name.endswith(".txt") and bool(likely_format(text)))

    def _relative(self, path: str) -> str:
        return path.removeprefix(f"{self._config_folder}/") if self._config_folder else path

    def _is_ignored(self, path: str, ignores: _Ignores) -> bool:
        return _matches(path, ignores) or _matches(path, self._excluded)

    def _gitignore(self, folder: str) -> _Ignores:
        path = posixpath.join(folder, ".gitignore")
        if not self._tree.is_file(path):
            return []
        try:
            text = decode(self._tree.read(path), self._tree.shown(path))
        except InputError as error:
            self._warnings.append(f"{error} It was not applied.")
            return []
        return [self._spec(folder, text.split("\n"), path)]

    def _spec(self, folder: str, lines: Iterable[str], path: str) -> tuple[str, "GitIgnoreSpec"]:
        from pathspec import GitIgnoreSpec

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


def _matches(path: str, ignores: _Ignores) -> bool:
    """The nearest ignore file with a matching pattern decides."""
    for prefix, spec in reversed(ignores):
        verdict = spec.check_file(path.removeprefix(prefix)).include
        if verdict is not None:
            return verdict
    return False


def _path_from_root(folder: str) -> list[str]:
    """The root, and each folder down to this one."""
    parts = folder.split("/") if folder else []
    return ["/".join(parts[:count]) for count in range(len(parts) + 1)]
