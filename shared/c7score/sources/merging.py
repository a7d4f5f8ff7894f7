"""Make one library of several files and folders."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

from c7score.limits import check_size, check_snippet_count
from c7score.snippets.model import Format, Library, Setup, Snippet
from c7score.sources.folders import documentation
from c7score.sources.loading import shown


def merge(name: str, libraries: Mapping[Path, Library]) -> Library:
    parts = _each_page_once(libraries)
    uses = Counter(page for part in parts.values() for page in {each.source for each in part})
    entries: list[Snippet] = []
    for path, part in parts.items():
        folder = path if path.is_dir() else path.parent
        for entry in _with_setup(part, libraries[path].setup):
            # README.md and docs/README.md are two pages.
            is_ambiguous = entry.format is Format.DOCS and uses[entry.source] > 1
            page = shown(folder / entry.source) if is_ambiguous else entry.source
            entries.append(replace(entry, source=page))
    check_snippet_count(len(entries), name)
    check_size(sum(len(each.text.encode(errors="replace")) for each in entries), name)
    warnings = [each for path in parts for each in libraries[path].warnings]
    skipped = {each.path: each for path in parts for each in libraries[path].skipped}
    read = {*map(shown, libraries), *(each.path for each in entries)}
    left_out = tuple(each for path, each in skipped.items() if path not in read)
    return replace(documentation(name, entries, warnings), skipped=left_out)


def _each_page_once(libraries: Mapping[Path, Library]) -> dict[Path, list[Snippet]]:
    """A page belongs to the outermost source that holds it, and not to one that includes it."""
    real = cache(os.path.realpath)
    order = sorted(libraries, key=lambda path: (real(path), path))
    owners: dict[object, Path] = {}
    parts: dict[Path, list[Snippet]] = {path: [] for path in order}
    for path in order:
        for entry in libraries[path].entries:
            # Two sources may show different docstrings of one module.
            page = real(entry.path), entry.path.endswith((".py", ".pyi")) and entry.line
            if owners.setdefault(page, path) == path:
                parts[path].append(entry)
                for file, line in (entry.place(block, 1) for block in entry.blocks):
                    if file == entry.path:
                        owners.setdefault(("block", real(file), line), path)

    def own(path: Path, entry: Snippet) -> Snippet | None:
        if not entry.blocks:  # Included prose does not record its file, so its text must tell.
            return entry if owners.setdefault(entry.content_hash, path) == path else None
        places = ((block, *entry.place(block, 1)) for block in entry.blocks)
        kept = [b for b, file, at in places if owners.get(("block", real(file), at), path) == path]
        return replace(entry, blocks=tuple(kept)) if kept else None

    return {path: [e for each in parts[path] if (e := own(path, each))] for path in order}


def _with_setup(entries: list[Snippet], setup: tuple[Setup, ...]) -> Iterator[Snippet]:
    """Give a site's set-up to each of its pages, so that it holds for no other source."""
    done: set[str] = set()
    for entry in entries:
        if setup and entry.blocks and entry.path not in done:
            done.add(entry.path)
            first, *rest = entry.blocks
            yield replace(entry, blocks=(replace(first, setup=setup + first.setup), *rest))
        else:
            yield entry
