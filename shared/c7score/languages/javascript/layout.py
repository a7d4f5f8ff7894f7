"""Read from a package's files which modules it has, and where their types are."""

import glob
import json
import os
import re
from collections.abc import Callable, Collection, Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from c7score.languages.manifests import at, is_file, read_json, read_text
from c7score.languages.model import Package
from c7score.text.spelling import has_word

_SUFFIX = re.compile(r"(\.d)?\.[cm]?[jt]sx?$")
_DECLARATIONS = re.compile(r"\.d\.[cm]?ts$")
_BUILD_FOLDERS = re.compile(r"^((dist|distribution|lib|build|out|esm?|cjs|types|typings|src)/)+")
_SOURCE_ENDINGS = (".ts", ".tsx", ".mts", "/index.ts", "/index.tsx")
_NOT_SHIPPED = re.compile(r"\..*|node_modules|_*tests?_*|docs?|examples?|benchmarks?|website")
_COMMENT = re.compile(r"^[ \t]*+(?:/\*|\*|//).*+", re.MULTILINE)
# The compiler writes `export declare function`, and people leave out the `declare`.
_BY_HAND = re.compile(
    r"""^(?:export (?:function|class|const|=) |declare module ["'][^.])""", re.MULTILINE
)
_ALIAS = re.compile(r'"([@~#$]\w*/\*)"\s*:\s*\[\s*"(?:\./)?(\w[\w/-]*/\*)"')
_ENTRY_FIELDS = ("types", "typings", "main", "module")
_ANY_PLATFORM = ("source", "types", "import", "default")
_MAX_BYTES = 50_000_000
_MAX_MODULES = 300


class Layout:
    def __init__(self, package: Package) -> None:
        self.package, self.name, self.root = package, package.name, package.root.absolute()
        manifest = read_json(self.root / "package.json")
        exports = manifest.get("exports")
        # pnpm and yarn put these in place as they publish.
        published = at(manifest, "publishConfig", "exports") if package.is_project else None
        self._fields = [*_strings([manifest.get(key) for key in _ENTRY_FIELDS])]
        exports = exports or (published and self._fields)
        self._published = _by_path(published)
        self._exports = self._published | _by_path(exports) or {".": None}
        self._restricted = bool(exports or published)
        self.source = cache(self._source)

    def has(self, module: str) -> bool:
        return module == self.name or module.startswith(self.name + "/")

    def has_condition(self, name: str) -> bool:
        return f'"{name}": ' in json.dumps(self._exports)

    def is_unpublished(self, module: str) -> bool:
        """Whether `publishConfig.exports` leaves it out."""
        path = "." + module[len(self.name) :].partition("?")[0]
        return bool(self._published) and path != "." and not _exported(self._published, path)

    def public_modules(self) -> list[str]:
        paths = [key for key in self._exports if "*" not in key]
        for key in (key for key in self._exports if "*" in key):
            for target in _strings(self._exports[key]):
                paths += [key.replace("*", stem) for stem in self._matches(target)]
        names = {self.name + path[1:] for path in paths if not path.endswith((".json", "/index"))}
        return sorted(names | {self.name}, key=lambda name: (len(name), name))[:_MAX_MODULES]

    def _source(self, module: str, *conditions: str) -> str | None:
        """The TypeScript file that a module is built from. In a project, a build may be stale."""
        targets = self._targets(module, conditions)
        typed = (_SUFFIX.sub("", target) + end for target in targets for end in (".d.ts", ".d.mts"))
        has_types = any(map(self._is_file, typed))
        if has_types and not self.package.is_project:
            return None
        stems = [_BUILD_FOLDERS.sub("", _SUFFIX.sub("", target)) for target in targets]
        stems += [module[len(self.name) + 1 :] or "index"] if targets else []
        folders = ("src/", "source/", "lib/", "")
        files = (top + stem + end for stem in stems for top in folders for end in _SOURCE_ENDINGS)
        # A build may only copy declarations that people wrote.
        written = (f"src/{stem}.d.ts" for stem in stems if not has_types)
        return next(filter(self._is_file, (*files, *written)), None)

    @cached_property
    def _is_typescript(self) -> bool:
        source = self.source(self.name)
        return bool(source and not _DECLARATIONS.search(source))

    def aliases(self) -> dict[str, str]:
        """The folders that its sources import by another name, as with `"@/*": ["./src/*"]`."""
        settings = read_text(self.root / "tsconfig.json") if self._is_typescript else ""
        return dict(_ALIAS.findall(settings))

    def promises_types(self, module: str) -> bool:
        """Whether package.json names declarations for it by its own name, and not by a pattern."""
        is_named = "." + module[len(self.name) :] in self._exports
        return is_named and any(map(_DECLARATIONS.search, self._targets(module)))

    @property
    def hides_its_top(self) -> bool:
        return bool(self._exports) and "." not in self._exports

    def lacks(self, module: str) -> bool:
        """Whether importing it is sure to fail, given that the compiler found no types for it."""
        if self.is_unpublished(module):
            return True
        targets = self._targets(module.partition("?")[0])
        if module == self.name or (targets and "." + module[len(self.name) :] in self._exports):
            return False
        # A build may add any file, so a missing one proves nothing before it.
        if targets and not any(map(self._runs, self._targets(self.name))):
            return False
        return not any(map(self._runs, targets))

    def may_have(self, name: str) -> bool:
        """Whether its code may have a name that its declarations leave out."""
        return name in self._code_words and (self.by_hand or not self.declares(name))

    def declares(self, name: str) -> bool:
        return name in self._declared_words

    def mentions(self, name: str) -> bool:
        return has_word(self._types, name) or has_word(self._code, name)

    def has_class(self, name: str) -> bool:
        return self.declares(name) and bool(re.search(rf"class {re.escape(name)}\b", self._types))

    def quotes(self, text: str) -> bool:
        return f'"{text}"' in self._types or f"'{text}'" in self._types

    def counts_arguments(self, function: str) -> bool:
        """Whether a function of this name starts by asking how many arguments it has."""
        start = (
            rf"\b{re.escape(function)}\b[^{{}};]{{0,300}}+\{{[^{{}}]{{0,100}}\barguments\.length"
        )
        return any(re.search(start, each) for each in (self._types, self._code))

    def takes_callback(self, function: str) -> bool:
        """Whether its code gives a function of this name a parameter that is named like one."""
        head = rf"\b{re.escape(function)}\b[\w =:]{{0,60}}+\([^()]{{0,200}}\b(?:cb|callback|done)\b"
        return bool(re.search(rf"{head}[^()]*+\) *+(?:\{{|=>)", self._code))

    @property
    def has_javascript(self) -> bool:
        return bool(self._code)

    @property
    def may_lag(self) -> bool:
        return self.by_hand and self.has_javascript

    def may_have_default(self) -> bool:
        marks = r"module\.exports\s*=|export default\b|\bas default\b"
        return self.by_hand and bool(re.search(marks, self._code))

    @cached_property
    def by_hand(self) -> bool:
        """Whether people wrote its declarations, which may then lag behind its code."""
        elsewhere = not self._types and bool(self._code)
        return elsewhere or (not self._is_typescript and bool(_BY_HAND.search(self._types)))

    @cached_property
    def _types(self) -> str:
        return self._read(re.compile(r"\.[cm]?tsx?$") if self._is_typescript else _DECLARATIONS)

    @cached_property
    def _code(self) -> str:
        return "" if self._is_typescript else self._read(re.compile(r"\.[cm]?jsx?$"))

    @cached_property
    def _code_words(self) -> set[str]:
        return set(re.findall(r"[\w$]+", self._code))

    @cached_property
    def _declared_words(self) -> set[str]:
        return set(re.findall(r"[\w$]+", self._types))

    def source_files(self) -> Iterator[Path]:
        """All that what is said of its code may rest on."""
        return _files(self.root, _SUFFIX)

    def source_text(self, keep: Callable[[Path], bool]) -> str:
        """The code of the files that `keep` chooses by their path from the root."""
        return self._read(_SUFFIX, lambda path: keep(path.relative_to(self.root)))

    def _read(self, suffix: re.Pattern[str], keep: Callable[[Path], bool] | None = None) -> str:
        texts, room = [], _MAX_BYTES
        for path in filter(keep, _files(self.root, suffix)):
            if path.stat().st_size <= room:
                texts.append(path.read_text("utf-8", errors="replace"))
                room -= len(texts[-1])
        return _COMMENT.sub("", "\n".join(texts))

    def _targets(self, module: str, conditions: Collection[str] = ()) -> list[str]:
        """The files that package.json names for a module, under any condition."""
        path = "." + module[len(self.name) :]
        if not self._restricted:
            return [*self._fields, "index"] if path == "." else [path[2:]]
        return _exported(self._exports, path, conditions)

    def _matches(self, target: str) -> Iterator[str]:
        unbuilt = "src/" + _BUILD_FOLDERS.sub("", _SUFFIX.sub(".ts", target))
        for pattern in (target, unbuilt) if self.source(self.name) else (target,):
            before, star, after = pattern.partition("*")
            if star and _SUFFIX.search(after) and ".." not in pattern:
                for path in self.root.glob(f"{glob.escape(before)}*{glob.escape(after)}"):
                    name = path.relative_to(self.root).as_posix()
                    yield _SUFFIX.sub("", name[len(before) : -len(after)])

    def _runs(self, target: str) -> bool:
        endings = ("", ".js", ".cjs", ".mjs", ".json", ".node", "/index.js", "/package.json")
        return any(self._is_file(target + ending) for ending in endings)

    def _is_file(self, path: str) -> bool:
        return ".." not in path.split("/") and is_file(f"{self.root}/{path}")


def _by_path(exports: Any) -> dict[str, Any]:
    if isinstance(exports, dict) and all(key.startswith(".") for key in exports):
        return exports
    return {".": exports} if exports else {}


def _exported(exports: dict[str, Any], path: str, conditions: Collection[str] = ()) -> list[str]:
    if path in exports:
        return list(_strings(exports[path], conditions))
    for key in sorted(exports, key=len, reverse=True):
        before, star, after = (key + "*" if key.endswith("/") else key).partition("*")
        if star and path.startswith(before) and path.endswith(after):
            stem = path[len(before) : len(path) - len(after)]
            targets = _strings(exports[key], conditions)
            return [each.replace("*", stem) if "*" in each else each + stem for each in targets]
    return []


def _files(top: Path, suffix: re.Pattern[str]) -> Iterator[Path]:
    for folder, folders, files in os.walk(top):
        folders[:] = sorted(name for name in folders if not _NOT_SHIPPED.fullmatch(name))
        paths = (Path(folder, name) for name in sorted(files) if suffix.search(name))
        yield from (path for path in paths if os.access(path, os.R_OK) and path.is_file())


def _strings(value: object, conditions: Collection[str] = ()) -> Iterator[str]:
    """Those for the given conditions come first, and those for other platforms last."""
    if isinstance(value, dict):
        keys = sorted(value, key=lambda k: (k not in conditions, not k.endswith(_ANY_PLATFORM)))
        value = [value[key] for key in keys]
    if isinstance(value, str):
        yield value.removeprefix("./").lstrip("/")
    elif isinstance(value, list):
        for each in value:
            yield from _strings(each, conditions)
