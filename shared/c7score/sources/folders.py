"""Documentation from a folder, or from a zip of one."""

import io
import json
import posixpath
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from c7score.errors import EncodingError, InputError, LimitError
from c7score.limits import MAX_FILES, check_file_count, check_snippet_count
from c7score.readers.docstrings.pages import CODE_SUFFIXES, each_docstring_once
from c7score.readers.documents import count_headings, read_dump, read_page
from c7score.readers.formats import format_names, suffix_of
from c7score.runtime.progress import Progress, silent
from c7score.runtime.work_cache import WorkCache
from c7score.snippets.model import Format, Library, Snippet
from c7score.sources.including import Files, PageIncludes
from c7score.sources.loading import shown
from c7score.sources.omissions import Omission, omission_warnings, skipped, without_documented
from c7score.sources.page_cache import read_once
from c7score.sources.selection import PageFinder
from c7score.sources.sphinx_conf import global_setup
from c7score.sources.trees import DiskTree, Tree, ZipTree
from c7score.text.decoding import parse_json

MANIFEST = ".c7score-pages.json"
"""In a zip made by `pack`, it lists the pages. The other files are only there for includes."""
_MAX_WARNINGS = 50
_UNREADABLE = "it cannot be read"
_MAX_TEXT = 1024


class NoDocumentationError(InputError):
    """There is nothing to score, and not because a page could not be read."""


@dataclass(frozen=True)
class Folder:
    files: Files
    start: str
    warnings: list[str]
    omissions: list[Omission]
    """What was left out before any page was read."""
    config: str | None = None


def open_folder(path: Path) -> Folder:
    tree = DiskTree(path)
    return _select(tree, tree.start, shown(path), [])


def read_zip(data: bytes, name: str, path: str) -> Library:
    tree = ZipTree(data, path)
    if tree.is_file(MANIFEST):
        return read_pages(_from_manifest(tree, path), name)
    return read_pages(_select(tree, "", path, tree.warnings), name)


def pack(path: Path) -> bytes:
    """A zip of just what scoring the folder reads. The same files give the same bytes."""
    folder = open_folder(path)
    read_pages(folder, shown(path))
    files = folder.files
    members = dict(files.data)
    if folder.config:
        with suppress(InputError):
            members[folder.config] = files.tree.read(folder.config)
    unreadable = [Omission(page, _UNREADABLE) for page in files.pages - members.keys()]
    manifest = {
        "folder": folder.start,
        "pages": list(map(_name, sorted(files.pages & members.keys()))),
        "skipped": [
            each._replace(
                path=_name(each.path), first_page=each.first_page and _name(each.first_page)
            )
            for each in sorted(folder.omissions + unreadable)
        ],
    }
    members[MANIFEST] = json.dumps(manifest).encode()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name in sorted(members):
            member = zipfile.ZipInfo(_name(name))
            member.external_attr = 0o644 << 16
            archive.writestr(member, members[name], zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def documentation(name: str, entries: Sequence[Snippet], warnings: Sequence[str]) -> Library:
    kept = list(dict.fromkeys(warnings))
    if len(kept) > _MAX_WARNINGS:
        kept[_MAX_WARNINGS:] = [f"{name} has {len(kept) - _MAX_WARNINGS:,} more warnings."]
    ordinary = any(entry.format is Format.DOCS for entry in entries)
    return Library(
        name, tuple(each_docstring_once(entries)), tuple(kept), "docs" if ordinary else "file"
    )


def _select(tree: Tree, start: str, name: str, warnings: list[str]) -> Folder:
    finder = PageFinder(tree, start, warnings)
    pages = finder.pages()
    check_file_count(len(pages), name)
    return Folder(Files(tree, name, pages), start, warnings, finder.omissions, finder.config)


def read_pages(
    folder: Folder, name: str, progress: Progress = silent, cache: WorkCache | None = None
) -> Library:
    files, warnings, omissions = folder.files, list(folder.warnings), list(folder.omissions)
    _check_sections(files)
    found: dict[str, Library] = {}
    warnings_of: dict[str, range] = {}
    count = 0
    for done, page in enumerate(sorted(files.pages), 1):
        progress(f"Reading {name}", done, len(files.pages))
        source = _name(posixpath.relpath(f"/{page}", f"/{folder.start}"))
        before = len(files.warnings)
        try:
            found[page] = _read_page(files, page, name, source, cache)
        except (EncodingError, LimitError):
            raise
        except InputError as error:
            warnings.append(f"{error} It was skipped.")
            omissions.append(Omission(page, _UNREADABLE))
            continue
        warnings_of[page] = range(before, len(files.warnings))
        warnings += found[page].warnings
        count += len(found[page].entries)
        check_snippet_count(count, files.name)
    setup = global_setup(files, found)
    fragments = _fragments(list(found), files)
    entries = [entry for page in found if page not in fragments for entry in found[page].entries]
    omissions += _unused(found, fragments, files)
    omissions = without_documented(omissions, entries, files.tree)
    # Read alone, a fragment lacks what its page defines, so those warnings may be false.
    doubtful = {
        index
        for page in fragments & warnings_of.keys()
        for index in warnings_of[page]
        if files.warnings[index].startswith(f"{files.tree.shown(page)}:")
    }
    notes = omission_warnings(omissions, files.tree) + warnings
    notes += (warning for index, warning in enumerate(files.warnings) if index not in doubtful)
    left_out = skipped(omissions, files.tree, name)
    if not entries:
        causes = [*dict.fromkeys(notes)][:3] or [
            f"Left out: {each.path} ({each.reason})." for each in left_out[:3]
        ]
        raise (InputError if warnings else NoDocumentationError)(
            f"{files.name} holds no documentation. Expected {format_names()} "
            "that .gitignore, context7.json and the default skips leave in. "
            f"{' '.join(causes)}".strip()
        )
    return replace(documentation(name, entries, notes), skipped=left_out, setup=setup)


def _read_page(files: Files, page: str, name: str, source: str, cache: WorkCache | None) -> Library:
    text, path, includes = files.text(page), files.shown(page), PageIncludes(files, (page,))

    def read() -> Library:
        return read_dump(text, name, path) or read_page(text, path, source, includes)

    return read_once(read, files, page, [text, name, source], cache)


def _unused(found: dict[str, Library], fragments: set[str], files: Files) -> Iterator[Omission]:
    for page, library in found.items():
        if page in fragments and page not in files.included_whole:
            yield Omission(page, "it is read only as far as other pages include it")
        elif page not in fragments and not library.entries and suffix_of(page) not in CODE_SUFFIXES:
            yield Omission(page, "it has no text or code of its own")


def _fragments(pages: list[str], files: Files) -> set[str]:
    """The pages whose text belongs to others. Of pages that include each other, one is kept."""
    included = {path for page in pages for path in files.included[page]}
    fragments: set[str] = set()
    for page in sorted(pages, key=lambda page: page in included):
        if page not in fragments:
            fragments |= files.included[page]
    return fragments


def _check_sections(files: Files) -> None:
    """Refuse docs that are plainly over a limit before any page is parsed."""
    count = 0
    for page in sorted(files.pages):
        try:
            count += count_headings(files.text(page), page)
        except LimitError:
            raise
        except InputError:
            continue  # Reading the page gives the warning.
        check_snippet_count(count, files.name)


def _from_manifest(tree: ZipTree, path: str) -> Folder:
    data = parse_json(tree.read(MANIFEST).decode(errors="replace"), f"{path}: {MANIFEST}")
    match data:
        case {"folder": str(start), "pages": list(listed)} if len(start) < _MAX_TEXT:
            pages = [page for page in listed if isinstance(page, str) and tree.is_file(page)]
            omissions = list(_packed_omissions(data.get("skipped")))
            return Folder(Files(tree, path, pages), start, tree.warnings, omissions)
    raise InputError(f"{path}: {MANIFEST} does not list pages. Pack the folder again.")


def _packed_omissions(rows: object) -> Iterator[Omission]:
    for row in rows[:MAX_FILES] if isinstance(rows, list) else ():
        match row:
            case [str(path), str(reason), int(pages), str(advice), str(first)]:
                if max(map(len, (path, reason, advice, first))) < _MAX_TEXT and 0 <= pages < 2**31:
                    yield Omission(path, reason, pages, advice, first)


def _name(path: str) -> str:
    return shown(Path(path))
