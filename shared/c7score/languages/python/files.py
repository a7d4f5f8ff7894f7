"""Where the modules of a library and of its dependencies lie on disk."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, cached_property
from keyword import kwlist
from pathlib import Path

from c7score.languages.model import Package
from c7score.languages.python.modules import copy_renamed, extends_path
from c7score.text.spelling import has_word

_CLASS = re.compile(r"class (?<!\Sclass )([A-Za-z_]\w*)[(:\[]", re.ASCII)
_COMPILED = re.compile(r"\.(?:so|pyd|pyc|pyx(?:\.\w+)?)$")


class LibraryFiles:
    def __init__(self, packages: Sequence[Package], examples: Path) -> None:
        self.packages = packages
        self.modules = [name for each in packages for name in each.modules]
        installed = examples.with_name(f"{examples.name}-renamed")
        for package in packages:
            copy_renamed(package, installed)
        folders = [installed] if installed.exists() else []
        folders += [each.root for each in packages]
        folders += [folder for each in packages for folder in each.dependencies]
        self.folders = list(dict.fromkeys(folder.absolute() for folder in folders))
        self._prefixes = tuple(f"{name}." for name in self.modules)
        self._examples = examples
        self._find = cache(self._search)
        self._listing = cache(_listing)
        self.file = cache(self._file)
        self.lines_with = cache(self._lines_with)
        self.matches = cache(self._matches)

    def owns(self, path: str) -> bool:
        return f"{path}.".startswith(self._prefixes)

    def exists(self, module: str) -> bool:
        return bool(self._find(module))

    def _file(self, module: str) -> Path | None:
        """Its source, or else its stub."""
        places = self._find(module)
        files = [each / f"__init__{suffix}" for each in places for suffix in (".py", ".pyi")]
        files = [each for each in (*files, *places) if each.suffix in (".py", ".pyi")]
        return next((each for each in files if each.is_file()), None)

    def stub(self, module: str) -> str:
        files = (each / "__init__.pyi" if each.is_dir() else each for each in self._find(module))
        return "".join(read_source(each) for each in files if each.suffix == ".pyi")

    def submodules(self, module: str) -> list[str]:
        folders = [each for each in self._find(module) if each.is_dir()]
        paths = [path for folder in folders for path in folder.iterdir()]
        names = {path.name.partition(".")[0] for path in paths}
        return sorted(name for name in names if name and self.exists(f"{module}.{name}"))

    def declares_exports(self, module: str) -> bool:
        """Whether it is a package or has `__all__`."""
        return any(each.is_dir() or "\n__all__" in read_source(each) for each in self._find(module))

    @cached_property
    def class_names(self) -> set[str]:
        return {name for text in self.texts.values() for name in _CLASS.findall(text)} - {*kwlist}

    @cached_property
    def texts(self) -> dict[Path, str]:
        """Its source files, by their path from the folder that they are imported from."""
        return {
            file.relative_to(place.parents[name.count(".")]): read_source(file)
            for name in self.modules
            for place in reversed(self._find(name))
            for file in (place, *place.glob("**/*.py*"))
            if file.suffix in (".py", ".pyi")
        }

    def _matches(self, pattern: str, word: str = "") -> set[str]:
        """All in its source files, or in those that have the word."""
        texts = (each for each in self.texts.values() if not word or has_word(each, word))
        return {found for text in texts for found in re.findall(pattern, text)}

    def _lines_with(self, part: str) -> list[str]:
        texts = (each for each in self.texts.values() if part in each)
        return [line for text in texts for line in text.split("\n") if part in line]

    def _search(self, module: str) -> list[Path]:
        """A module's folder and files. A namespace package may have several folders."""
        parent, _, name = module.rpartition(".")
        places: list[Path] = []
        for folder in self._find(parent) if parent else [self._examples, *self.folders]:
            # The examples' folder fills later. Case is left to the file system.
            if folder != self._examples and name.partition(".")[0].lower() not in self._listing(
                folder
            ):
                continue
            with suppress(OSError):
                found = [folder / f"{name}{suffix}" for suffix in ("", ".py", ".pyi")]
                found = [each for each in found if each.exists()]
                found = [each for each in found if each.suffix or each.is_dir()]
                if not found and name.isidentifier() and folder != self._examples:
                    compiled = folder.glob(f"{name}.*")
                    found = [each for each in compiled if _COMPILED.search(each.name)]
                places += found
                is_whole = any(each.is_file() or (each / "__init__.py").exists() for each in found)
                if is_whole and not any(map(extends_path, places)):
                    break
        return places


def _listing(folder: Path) -> set[str]:
    """The names in it, in lower case and without suffixes."""
    try:
        return {each.name.partition(".")[0].lower() for each in folder.iterdir()}
    except OSError:
        return set()


def read_source(file: Path) -> str:
    try:
        return file.read_text("utf-8-sig", errors="replace") if file.is_file() else ""
    except OSError:
        return ""
