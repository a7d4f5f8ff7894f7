"""Where docs were before they were moved.

Pages are matched by their lines. Git's own detection sees neither untracked files nor submodules.
"""

import os
from collections import Counter, defaultdict
from collections.abc import Container, Iterable
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from c7score.baselines.checkouts import Checkout, git
from c7score.errors import InputError
from c7score.limits import MAX_SOURCE_BYTES
from c7score.readers.formats import page_suffixes, source_suffixes, suffix_of
from c7score.sources.default_skips import CHANGELOG, file_reason, folder_reason
from c7score.sources.files import read_file
from c7score.sources.selection import PageFinder
from c7score.sources.trees import DiskTree

_SIMILAR, _NEARLY_EQUAL = 0.5, 0.9
_MAX_PAGES_PER_LINE = 100
_COMMON_NAMES = ("index", "readme")

_Lines = frozenset[bytes]


class UnclearOriginError(InputError):
    """The docs may have been moved, but there is no one place to compare them with."""


@dataclass(frozen=True)
class OldPlace:
    """Paths are relative to the top of the repository."""

    path: Path
    stayed: frozenset[Path] = frozenset()
    """The pages that are still where they were, and so were no part of the move."""


def find_origin(checkout: Checkout, source: Path) -> OldPlace | None:
    """None if the docs at `source` are new."""
    is_folder = (checkout.top / source).is_dir()
    suffixes = source_suffixes() | (set() if is_folder else {suffix_of(source.name)})
    old = [path for path in checkout.files if suffix_of(path.name) in suffixes]
    gone = {path: _lines(checkout.copy / path) for path in old if _is_gone(checkout, path, source)}
    if not gone:
        return None
    pages = _pages(checkout.top, source) if is_folder else [source]
    matches = _matches({page: _lines(checkout.top / page) for page in pages}, gone)
    origin = None
    if matches and not is_folder:
        return _file_origin(matches[source], _lines(checkout.top / source), gone)
    if matches:
        moves = {page: found[0] for page, found in matches.items()}
        origin = _folder_origin(checkout, source, moves, frozenset(old) - gone.keys())
    others = [path for path in gone if not (origin and path.is_relative_to(origin.path))]
    if is_folder:
        emptied = _emptied_folders(old, gone)
        names = {page.stem for page in pages}
        others = [path for path in others if path.parent in emptied or path.stem in names]
    _reject_deleted(checkout, {path: gone[path] for path in others})
    return origin


def find_merged(checkout: Checkout, source: Path) -> list[Path]:
    """The folders that have been moved whole into `source`, which had docs of its own."""
    if not (checkout.top / source).is_dir():
        return []
    old = [path for path in checkout.files if _is_page(path)]
    outside = [path for path in old if not (path.is_relative_to(source) or _is_news(path))]
    gone = {p: _lines(checkout.copy / p) for p in outside if _is_gone(checkout, p, source)}
    if not gone:
        return []
    new = {
        page: _lines(checkout.top / page)
        for page in _pages(checkout.top, source)
        if _is_rewritten(checkout, page) or not (checkout.copy / page).exists()
    }
    if not new:
        return []
    # A page that is converted to another format may keep its name but few of its lines.
    by_name = {path.stem: path for path in gone if path.stem.lower() not in _COMMON_NAMES}
    moves = {page: by_name[page.stem] for page in new if page.stem in by_name}
    moves |= {page: found[0] for page, found in _matches(new, gone).items()}
    stayed = set(old) - gone.keys()
    origins = _old_folders(source, moves) - set(source.parents)
    whole = {each for each in origins if not any(page.is_relative_to(each) for page in stayed)}
    # A deleted page may have been lost in the move, unless its folder played no part in it.
    involved = {path.parent for path in moves.values()}
    involved |= _emptied_folders([path for path in old if path.stem.lower() != "readme"], gone)
    moved = set(moves.values())
    doubtful = {
        path: lines
        for path, lines in gone.items()
        if (path.parent in involved or not origins.isdisjoint(path.parents))
        and path not in moved
        and whole.isdisjoint(path.parents)
    }
    _reject_deleted(checkout, doubtful)
    return sorted(folder for folder in whole if whole.isdisjoint(folder.parents))


def _emptied_folders(old: list[Path], gone: Container[Path]) -> set[Path]:
    """The folders that have lost most of their pages. The top is not a folder of docs."""
    lost = Counter(path.parent for path in old if path in gone and _is_page(path))
    kept = Counter(path.parent for path in old if path not in gone and _is_page(path))
    folders = {path.parent for path in old if path in gone and path.parent.parts}
    return {folder for folder in folders if not kept[folder] or lost[folder] > kept[folder]}


def _old_folders(source: Path, moves: dict[Path, Path]) -> set[Path]:
    """For each page that moved, the old folder that corresponds to `source`."""
    return {
        old.parents[_common_suffix_length(old.parent, page.parent.relative_to(source))]
        for page, old in moves.items()
    }


def _file_origin(found: list[Path], lines: _Lines, gone: dict[Path, _Lines]) -> OldPlace:
    best = gone[found[0]]
    # Copies of the best match, such as other versions of the page, leave no doubt.
    smaller = {path: max(1, min(_size(gone[path]), _size(best))) for path in found}
    parts = [path for path in found if _size(gone[path] & best) < _SIMILAR * smaller[path]]
    if parts and _size(best & lines) < _NEARLY_EQUAL * _size(lines):
        raise UnclearOriginError(f"it has text from both {found[0]} and {parts[0]}")
    return OldPlace(found[0])


def _folder_origin(
    checkout: Checkout, source: Path, moves: dict[Path, Path], stayed: frozenset[Path]
) -> OldPlace:
    folders = _old_folders(source, moves)
    common = Path(os.path.commonpath(folders))
    pages = set(_pages(checkout.copy, common))
    is_whole = common in folders or pages.isdisjoint(stayed)
    if len(folders) > 1 and not (is_whole and pages.issuperset(moves.values())):
        named = " and ".join(f"{folder}/" for folder in sorted(folders)[:2])
        raise UnclearOriginError(f"it has pages from both {named}")
    return OldPlace(common, stayed)


def _matches(new: dict[Path, _Lines], gone: dict[Path, _Lines]) -> dict[Path, list[Path]]:
    """For each new page that has any, the similar old pages, best match first."""
    pages_with = defaultdict(list)
    paths = list(gone)
    for number, lines in enumerate(gone.values()):
        for line in lines:
            pages_with[line].append(number)
    sizes = [_size(lines) for lines in gone.values()]
    matches = {}
    for page, lines in new.items():
        shared: Counter[int] = Counter()
        for line in lines:
            # A line that very many pages hold, such as a fence, does not tell them apart.
            if len(pages_with[line]) <= _MAX_PAGES_PER_LINE:
                for number in pages_with[line]:
                    shared[number] += len(line)
        size = _size(lines)
        ranked = sorted(
            (-_common_suffix_length(page, paths[n]), -count / max(size, sizes[n]), paths[n])
            for n, count in shared.items()
            if count >= _SIMILAR * min(size, sizes[n])
        )
        if ranked:
            matches[page] = [path for *_, path in ranked]
    return matches


def _reject_deleted(checkout: Checkout, gone: dict[Path, _Lines]) -> None:
    """Raise if one of these pages has been deleted, and not just moved to some other place."""
    listed = git(checkout.top, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    names, before = {path.name for path in gone}, set(checkout.files)
    added = [p for p in map(Path, listed.split("\0")) if p.name in names and p not in before]
    moved = _matches({path: _lines(checkout.top / path) for path in added}, gone)
    found = {path for paths in moved.values() for path in paths}
    for path in gone:
        deleted = path not in found and not (checkout.top / path).exists()
        if deleted and _is_documentation(checkout.copy / path):
            raise UnclearOriginError(f"{path} is gone, and may have been part of it")


def _is_page(path: Path) -> bool:
    return suffix_of(path.name) in page_suffixes()


def _is_news(path: Path) -> bool:
    """Each release gathers such notes into the changelog, and deletes them."""
    reasons = [folder_reason(each, ()) for each in path.parts[:-1]]
    return CHANGELOG in (*reasons, file_reason(path.name, ()))


def _is_documentation(path: Path) -> bool:
    try:
        return bool(read_file(path).entries)
    except InputError:
        return False


def _is_gone(checkout: Checkout, path: Path, source: Path) -> bool:
    """A page also counts as gone if only a link or a redirect notice was left in its place."""
    now = checkout.top / path
    is_moved = not now.is_file() or now.resolve().is_relative_to(checkout.top / source)
    return is_moved or _is_rewritten(checkout, path)


def _is_rewritten(checkout: Checkout, path: Path) -> bool:
    then = _lines(checkout.copy / path)
    return _size(then & _lines(checkout.top / path)) < _SIMILAR * _size(then)


def _pages(top: Path, folder: Path) -> list[Path]:
    tree = DiskTree(top / folder)
    pages = PageFinder(tree, tree.start, []).pages()
    return [(tree.root / page).relative_to(top) for page in pages]


def _lines(path: Path) -> _Lines:
    if not path.is_file():
        return frozenset()
    try:
        with path.open("rb") as stream:
            return frozenset(map(bytes.strip, stream.read(MAX_SOURCE_BYTES).splitlines())) - {b""}
    except OSError:
        return frozenset()


def _size(lines: Iterable[bytes]) -> int:
    return sum(map(len, lines))


def _common_suffix_length(one: Path, other: Path) -> int:
    pairs = zip(reversed(one.parts), reversed(other.parts), strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
