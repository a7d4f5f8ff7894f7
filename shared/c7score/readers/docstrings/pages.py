"""Choose the Python files to read as pages."""

import posixpath
import re
from collections.abc import Iterable, Sequence

from c7score.snippets.model import Format, Snippet

SUFFIX = ".py"
_SITE_FILE = re.compile(r"conf\.py|mkdocs\.ya?ml|index\.(?:md|mdx|rst)")
_NOT_API = re.compile(
    r"(?:^|/)(?:tests?/|_?vendor(?:ed)?/|test_|conftest\.py|__main__\.py)|_test\.py$"
)


def python_pages(start: str, pages: Sequence[str], python_files: Sequence[str]) -> list[str]:
    """The Python files to read as pages: those of a package, or of a folder with no other pages."""
    skip = len(start) + 1 if start else 0
    files = [path[skip:] for path in python_files]
    is_site = posixpath.basename(start) in ("doc", "docs") or any(
        _SITE_FILE.fullmatch(path[skip:]) for path in pages
    )
    if "__init__.py" in files and not is_site:
        chosen = files
    elif pages:
        return []
    else:
        chosen = [path for paths in packages_of(files).values() for path in paths]
    return [posixpath.join(start, path) for path in chosen if not _NOT_API.search(path)]


def packages_of(files: Sequence[str]) -> dict[str, list[str]]:
    """The folder of each top package, with its files and those of its subpackages."""
    packages = {posixpath.dirname(path) for path in files if path.endswith("/__init__.py")}
    found: dict[str, list[str]] = {}
    for path in files:
        folder, top = posixpath.dirname(path), None
        while folder in packages or may_be_namespace(folder):
            top = folder if folder in packages else top
            folder = posixpath.dirname(folder)
        if top and not _NOT_API.search(path):
            found.setdefault(top, []).append(path)
    return found


def may_be_namespace(folder: str) -> bool:
    """Whether a folder without `__init__.py` can be part of a dotted name."""
    name = posixpath.basename(folder)
    return name.isidentifier() and name != "src"


def each_docstring_once(entries: Iterable[Snippet]) -> list[Snippet]:
    """Keep one entry for a docstring that several pages show, or it would count as a copy."""
    seen: set[tuple[str, int]] = set()
    kept = []
    for entry in entries:
        if entry.format is Format.DOCS and entry.path.endswith((SUFFIX, ".pyi")):
            if (entry.path, entry.line) in seen:
                continue
            seen.add((entry.path, entry.line))
        kept.append(entry)
    return kept
