"""Documentation from a folder, or from a zip of one."""

import io
import json
import posixpath
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from c7score.errors import InputError, LimitError
from c7score.limits import check_file_count, check_snippet_count
from c7score.snippets.documents import count_headings, read_dump, read_page
from c7score.snippets.formats import format_names
from c7score.snippets.model import Format, Library, Snippet
from c7score.sources.including import Files, PageIncludes
from c7score.sources.selection import Selection
from c7score.sources.trees import DiskTree, Tree, ZipTree, shown
from c7score.text.decoding import parse_json

MANIFEST = ".c7score-pages.json"
"""In a zip made by `pack`, it lists the pages. The other files are only there for includes."""
_MAX_WARNINGS = 50


class NoDocumentationError(InputError):
    """There is nothing to score, and not because a page could not be read."""


def read_folder(path: Path) -> Library:
    return _read_disk(path)[0]


def read_zip(data: bytes, name: str, path: str) -> Library:
    tree = ZipTree(data, path)
    if tree.is_file(MANIFEST):
        start, pages = _manifest(tree, path)
    else:
        start, pages = "", Selection(tree, "", tree.warnings).pages()
    return _read(Files(tree, path, pages), start, name, tree.warnings)


def pack(path: Path) -> bytes:
    """A zip of just what scoring the folder reads. The same files give the same bytes."""
    _, files, start, config = _read_disk(path)
    members = dict(files.data)
    if config:
        with suppress(InputError):
            members[config] = files.tree.read(config)
    pages = sorted(files.pages & members.keys())
    members[MANIFEST] = json.dumps({"folder": start, "pages": list(map(_name, pages))}).encode()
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
    return Library(name, tuple(entries), tuple(kept), "docs" if ordinary else "file")


def _read_disk(path: Path) -> tuple[Library, Files, str, str | None]:
    tree = DiskTree(path)
    warnings: list[str] = []
    selection = Selection(tree, tree.start, warnings)
    pages = selection.pages()
    check_file_count(len(pages), shown(path))
    # A link to another page is that page, and not a copy of it.
    known = set(pages)
    pages = [page for page in pages if (real := tree.real(page)) == page or real not in known]
    files = Files(tree, shown(path), pages)
    return _read(files, tree.start, shown(path), warnings), files, tree.start, selection.config


def _read(files: Files, start: str, name: str, warnings: list[str]) -> Library:
    _check_sections(files)
    found: dict[str, Library] = {}
    count = 0
    for page in sorted(files.pages):
        path = files.tree.shown(page)
        source = _name(posixpath.relpath(f"/{page}", f"/{start}"))
        try:
            text = files.text(page)
            library = read_dump(text, name, path)
            found[page] = library or read_page(text, path, source, PageIncludes(files, (page,)))
        except LimitError:
            raise
        except InputError as error:
            warnings.append(f"{error} It was skipped.")
            continue
        warnings += found[page].warnings
        count += len(found[page].entries)
        check_snippet_count(count, files.name)
    pages = [page for page in found if page not in files.fragments]
    entries = [entry for page in pages for entry in found[page].entries]
    if not entries:
        raise (InputError if warnings else NoDocumentationError)(
            f"{files.name} holds no documentation. Expected {format_names()} "
            "that .gitignore, context7.json and the default skips leave in. "
            f"{' '.join(warnings[:3])}".strip()
        )
    return documentation(name, entries, warnings + files.warnings)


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


def _manifest(tree: Tree, path: str) -> tuple[str, list[str]]:
    data = parse_json(tree.read(MANIFEST).decode(errors="replace"), f"{path}: {MANIFEST}")
    match data:
        case {"folder": str(start), "pages": list(pages)} if len(start) < 1024:
            return start, [page for page in pages if isinstance(page, str) and tree.is_file(page)]
    raise InputError(f"{path}: {MANIFEST} does not list pages. Pack the folder again.")


def _name(path: str) -> str:
    return shown(Path(path))
