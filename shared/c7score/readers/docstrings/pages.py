"""Choose the files of code to read as pages."""

import posixpath
import re
from collections.abc import Callable, Iterable, Sequence

from c7score.snippets.model import Format, Snippet

SUFFIX = ".py"
SCRIPT_SUFFIXES = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs")
CODE_SUFFIXES = (SUFFIX, *SCRIPT_SUFFIXES)
_MANIFESTS = ("pyproject.toml", "setup.py", "package.json")
_SITE_FILE = re.compile(r"conf\.py|mkdocs\.ya?ml|index\.(?:md|mdx|rst)")
_NOT_API = re.compile(
    r"(?:^|/)(?:tests?/|_?vendor(?:ed)?/|test_|conftest\.py|__main__\.py)|_test\.py$"
)


def _is_site(start: str, pages: Sequence[str]) -> bool:
    return posixpath.basename(start) in ("doc", "docs") or any(
        _SITE_FILE.fullmatch(path.removeprefix(f"{start}/")) for path in pages
    )


def has_docs_in_code(start: str, pages: Sequence[str], is_file: Callable[[str], bool]) -> bool:
    """Whether the folder has no pages, or is a project with no folder of them, as with a README."""
    is_project = any(is_file(posixpath.join(start, name)) for name in _MANIFESTS)
    below = (posixpath.basename(path) for path in pages if posixpath.dirname(path) != start)
    has_folder = not all(name.lower().startswith("readme.") for name in below)
    return not pages or (is_project and not has_folder and not _is_site(start, pages))


def python_pages(
    start: str, pages: Sequence[str], python_files: Sequence[str], in_code: bool
) -> list[str]:
    """Those of a package, or of the packages in a folder that has its docs `in_code`."""
    skip = len(start) + 1 if start else 0
    files = [path[skip:] for path in python_files]
    if "__init__.py" in files and not _is_site(start, pages):
        chosen = files
    elif not in_code:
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
