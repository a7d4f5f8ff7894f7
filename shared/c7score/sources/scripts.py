"""Choose the JavaScript and TypeScript files whose JSDoc examples document a library."""

import posixpath
import re
from collections.abc import Iterable
from functools import cache

from c7score.errors import InputError
from c7score.sources.trees import Tree, path_from_root

_SOURCE = re.compile(r"(?:src|source|lib)(?=/)|[^/]+$")
_NOT_API = re.compile(r"(?:^|/)(?:tests?|__\w+__|_?vendor(?:ed)?)/|\.(?:test|spec|stories|min)\.")
# A site or an app has components, and offers nothing to import.
_ENTRY = re.compile(rb'"(?:exports|main|module|types|typings)"\s*:')
# A package.json may only say what kind of modules its folder has.
_PROJECT = re.compile(rb'"(?:name|private|scripts|\w*ependencies)"\s*:')


def script_folders(tree: Tree, start: str, paths: Iterable[str]) -> dict[str, list[str]]:
    """The files with an example, by the source folder of their package. A top file stands alone."""

    def read(path: str) -> bytes:
        try:
            return tree.read(path)
        except InputError:
            return b""

    @cache
    def library_of(folder: str) -> str | None:
        for up in reversed(path_from_root(folder)):
            manifest = read(posixpath.join(up, "package.json"))
            if _ENTRY.search(manifest):
                return up
            if _PROJECT.search(manifest):
                break
        return None

    found: dict[str, list[str]] = {}
    for path in paths:
        package = library_of(posixpath.dirname(path))
        source = _SOURCE.match(path.removeprefix(f"{package}/"))
        is_api = source and not _NOT_API.search(path.removeprefix(f"{start}/"))
        if package is not None and source and is_api and b"@example" in read(path):
            found.setdefault(posixpath.join(package, source[0]), []).append(path)
    return found
