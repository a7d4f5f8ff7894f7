"""The library's modules that an example needs, and that do not parse or lack what is imported.

A file that no example reaches may be a template, or a fixture that is broken on purpose.
"""

import ast
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from importlib.util import resolve_name
from typing import NamedTuple

from c7score.languages.check_cache import Table
from c7score.languages.python.dynamic import may_make_name
from c7score.languages.python.files import read_source
from c7score.languages.python.library import LibraryIndex, UnreadableError
from c7score.languages.python.outlines import PARSING_ERRORS
from c7score.languages.python.units import Unit
from c7score.text.spelling import has_word


class Imports(NamedTuple):
    paths: list[str]
    """What a module always imports from the library."""
    problem: str = ""


class Unparsed:
    def __init__(self, library: LibraryIndex, known: Table[Imports]) -> None:
        self._library, self._known = library, known
        self._text = cache(read_source)
        self.behind = cache(self._behind)

    def in_imports(self, unit: Unit) -> str:
        """The cause and the remedy, if one of the block's imports leads to such a module."""
        paths = {*unit.imports.values(), *_imported(unit.nodes, "")}
        for path in sorted(filter(self._library.owns, paths)):
            try:
                self._library.resolve(path)
            except UnreadableError as error:
                paths.add(error.module)
        return next(filter(None, map(self.behind, sorted(paths))), "")

    def _behind(self, path: str) -> str:
        """The same for one dotted name, and all that importing it would import."""
        queue, seen = [path], {path}
        for name in filter(self._library.owns, queue):
            if (known := self._known.get(name)) is None:
                self._known.put(name, known := self._read(name))
            if known.problem:
                return known.problem
            queue += (new := sorted({*known.paths} - seen))
            seen.update(new)
        return ""

    def _read(self, name: str) -> Imports:
        """A conditional import may be for another Python."""
        parent = name.rpartition(".")[0]
        if (file := self._library.file(name)) is None:
            return Imports([parent])
        is_package = file.stem == "__init__"
        place = "/".join(file.parts[-name.count(".") - 1 - is_package :])
        try:
            tree, _ = self._library.outlines.parse(file.read_text("utf-8-sig", errors="replace"))
        except OSError as error:
            return Imports([], f"The library's {place} cannot be read: {error.strerror}.")
        except PARSING_ERRORS as error:
            line = f":{error.lineno}" if isinstance(error, SyntaxError) and error.lineno else ""
            return Imports(
                [],
                f"The library's {place}{line} does not parse ({error.args[0]}). "
                "Fix it or, if its syntax is new, run c7score on a newer Python.",
            )
        imports = list(_imported(tree.body, name if is_package else parent))
        if gone := next(filter(self._is_gone, reversed(imports)), ""):
            return Imports([], f"The library's {place} imports {gone}, which is gone. Fix it.")
        return Imports([parent, *filter(self._library.owns, imports)])

    def _is_gone(self, path: str) -> bool:
        """A module with no source may be made by the build, so only a name can be known to be."""
        library, (owner, _, name) = self._library, path.rpartition(".")
        if name == "*" or name.startswith("__") or not library.owns(owner):
            return False
        file = library.file(owner)
        if not file or file.stem == "__init__" or has_word(self._text(file), name):
            return False
        if file.suffix == ".pyi":
            return False  # A stub may leave out what its compiled module has.
        with suppress(UnreadableError):
            module = library.module(owner)
            sources = map(library.source, library.with_stars(module))
            is_there = library.exists(path) or any(has_word(each, name) for each in sources)
            return not (is_there or may_make_name(library, module, name))
        return False


def _imported(nodes: Sequence[ast.AST], package: str) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            with suppress(ImportError):
                module = resolve_name("." * node.level + (node.module or ""), package)
                yield from (f"{module}.{each.name}" for each in node.names)
