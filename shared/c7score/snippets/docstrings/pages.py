"""When Python files are documentation in their own right."""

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
        packages = {posixpath.dirname(path) for path in files if path.endswith("/__init__.py")}
        chosen = [path for path in files if posixpath.dirname(path) in packages]
    return [posixpath.join(start, path) for path in chosen if not _NOT_API.search(path)]


def each_docstring_once(entries: Iterable[Snippet]) -> list[Snippet]:
    """Several pages may show one docstring. It is written once, so it is no copy of itself."""
    seen: set[tuple[str, int]] = set()
    kept = []
    for entry in entries:
        if entry.format is Format.DOCS and entry.path.endswith((SUFFIX, ".pyi")):
            if (entry.path, entry.line) in seen:
                continue
            seen.add((entry.path, entry.line))
        kept.append(entry)
    return kept
