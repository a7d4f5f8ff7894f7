"""The library's modules that an example needs, and that do not parse or lack what is imported.

A file that no example reaches may be a template, or a fixture that is broken on purpose.
"""

import ast
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from importlib.util import resolve_name

from c7score.languages.python.dynamic import may_make_name
from c7score.languages.python.files import has_word, read_source
from c7score.languages.python.library import LibraryIndex, UnreadableError
from c7score.languages.python.outlines import PARSING_ERRORS
from c7score.languages.python.units import Unit


class Unparsed:
    def __init__(self, library: LibraryIndex) -> None:
        self._library = library
        self._imports = cache(self._read)
        self._text = cache(read_source)
        self._problems: dict[str, str] = {}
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
        for name in queue:
            queue += (new := sorted({*self._imports(name)} - seen))
            seen.update(new)
        return next(filter(None, map(self._problems.get, queue)), "")

    def _read(self, name: str) -> list[str]:
        """What the module always imports. A conditional import may be for another Python."""
        parent = name.rpartition(".")[0]
        if not self._library.owns(name):
            return []
        if (file := self._library.file(name)) is None:
            return [parent]
        is_package = file.stem == "__init__"
        place = "/".join(file.parts[-name.count(".") - 1 - is_package :])
        try:
            tree, _ = self._library.outlines.parse(file.read_text("utf-8-sig", errors="replace"))
        except OSError as error:
            self._problems[name] = f"The library's {place} cannot be read: {error.strerror}."
        except PARSING_ERRORS as error:
            line = f":{error.lineno}" if isinstance(error, SyntaxError) and error.lineno else ""
            self._problems[name] = (
                f"The library's {place}{line} does not parse ({error.args[0]}). "
                "Fix it or, if its syntax is new, run c7score on a newer Python."
            )
        else:
            imports = list(_imported(tree.body, name if is_package else parent))
            for path in filter(self._is_gone, imports):
                self._problems[name] = (
                    f"The library's {place} imports {path}, which is gone. Fix it."
                )
            return [parent, *imports]
        return []

    def _is_gone(self, path: str) -> bool:
        """A module with no source may be made by the build, so only a name can be known to be."""
        library, (owner, _, name) = self._library, path.rpartition(".")
        if name == "*" or name.startswith("__") or not library.owns(owner):
            return False
        file = library.file(owner)
        if not file or file.stem == "__init__" or has_word(self._text(file), name):
            return False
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
