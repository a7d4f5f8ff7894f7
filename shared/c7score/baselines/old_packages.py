"""Packages as they were at a revision, wherever they lay then."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from c7score.baselines.checkouts import Checkout, git, try_git
from c7score.errors import InputError
from c7score.languages.manifests import USER_FOLDERS, is_file, upward
from c7score.languages.model import Package, canonical
from c7score.languages.table import (
    archive_suffixes,
    language_named,
    languages,
    manifest_names,
    own_packages,
)


def packages_at(checkout: Checkout, current: Sequence[Package], revision: str) -> list[Package]:
    projects = _projects(checkout) if current else {}
    found = []
    for package in current:
        if _is_own(checkout, package):
            checkout.require(package.root.relative_to(checkout.top).is_relative_to)
            before = _at_revision(checkout, package, projects)
        else:
            before = _built_from(checkout, package, projects)
            if not (before or _may_have_changed(checkout, package)):
                found.append(package)
        origin = f"{package.origin} at {revision}"
        found += (replace(old, dependencies=package.dependencies, origin=origin) for old in before)
    return list({(each.name, each.root): each for each in found}.values())


def _built_from(
    checkout: Checkout, package: Package, projects: dict[Path, list[Package]]
) -> list[Package]:
    """The project that an archive or an installed package is a build of, as it was."""
    found = []
    for folder, packages in projects.items():
        place = folder.relative_to(checkout.top)
        old = [each for each in packages if each.language == package.language]
        is_source = any(_is_same(each, package) for each in old) or _holds(folder, package)
        # The top of a workspace, or a site, may have the name of the library.
        if old and is_source and old[0].is_importable and USER_FOLDERS.isdisjoint(place.parts):
            is_renamed = canonical(old[0].name) != canonical(package.name)
            found.append(((old[0].is_private, is_renamed, len(place.parts)), old))
    if found:
        return min(found, key=lambda each: each[0])[1]
    roots = language_named(package.language).find_bare_roots(package, checkout.copy, checkout.files)
    return _without_manifest(
        checkout, package, (r for r in roots if USER_FOLDERS.isdisjoint(r.parts))
    )


def _may_have_changed(checkout: Checkout, package: Package) -> bool:
    """Whether the change touches a file that says which release of an outside package is used."""
    today = git(checkout.top, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    files = {*checkout.files, *map(Path, today.split("\0"))}
    manifests, archives = manifest_names(), archive_suffixes()
    pins = [each for each in files if each.name in manifests]
    for pattern in filter(None, (language.lock_files for language in languages())):
        pins += (each for each in files if pattern.search(each.as_posix()))
    pins = [each for each in pins if not _is_installed(each)]
    name = canonical(package.name.removeprefix("@"))
    pins += (each for each in checkout.files if each.name.endswith(archives))
    for pin in pins:
        sides = (checkout.copy / pin, checkout.top / pin)
        old, new = (each.read_bytes() if is_file(each) else b"" for each in sides)
        if old != new and name in canonical(pin.name + (old + new).decode("latin-1")):
            return True
    return bool(checkout.missing)


def _is_own(checkout: Checkout, package: Package) -> bool:
    if not package.root.is_relative_to(checkout.top):
        return False
    if _is_installed(package.root.relative_to(checkout.top)):
        return False
    top = upward(package.root)[-1]
    if top != checkout.top and not checkout.is_submodule(top.relative_to(checkout.top)):
        return False
    # Code that is not ignored counts though it is not added yet, as after a plain `mv`.
    language = language_named(package.language)
    file = language.main_path(package) if language.main_path else language.manifests[0]
    return try_git(package.root, "check-ignore", "--", f"./{file}") is None


def _is_installed(path: Path) -> bool:
    return any(name in path.parts for each in languages() for name in each.install_folders)


def _projects(checkout: Checkout) -> dict[Path, list[Package]]:
    """The packages of each project at the revision, by its folder in today's work tree."""
    names = manifest_names()
    manifests = (each for each in checkout.files if each.name in names)
    found = {}
    for folder in sorted({each.parent for each in manifests if not _is_installed(each)}):
        with suppress(InputError):  # It may be a template, or a fixture that is broken on purpose.
            found[checkout.top / folder] = own_packages(checkout.copy / folder)
    return found


def _at_revision(
    checkout: Checkout, package: Package, projects: dict[Path, list[Package]]
) -> list[Package]:
    def distance(folder: Path) -> tuple[bool, int]:
        steps = Path(os.path.relpath(package.root, folder)).parts
        return ".." in steps, len(steps)

    home = next((up for up in upward(package.root) if _holds(up, package)), None)
    for folder in sorted(projects, key=lambda each: (each != home, distance(each))):
        old = [each for each in projects[folder] if each.language == package.language]
        same = [each for each in old if _is_same(each, package)]
        # It may have been renamed in place. If it moved, the old folder no longer holds it.
        if old and (folder == home or (same and not _holds(folder, package))):
            return old
    gone = (each for each in checkout.files if not os.path.lexists(checkout.top / each))
    moved = language_named(package.language).find_bare_roots(package, checkout.copy, gone)
    place = package.root.relative_to(checkout.top)
    return _without_manifest(checkout, package, [place, *moved])


def _is_same(one: Package, other: Package) -> bool:
    shares_module = not set(one.modules).isdisjoint(other.modules)
    is_named_alike = canonical(one.name) == canonical(other.name)
    return one.language == other.language and (is_named_alike or shares_module)


def _holds(folder: Path, package: Package) -> bool:
    try:
        return any(_is_same(each, package) for each in own_packages(folder))
    except InputError:
        return False


def _without_manifest(checkout: Checkout, package: Package, roots: Iterable[Path]) -> list[Package]:
    """Its modules may be older than its manifest, or it may have none."""
    read = language_named(package.language).read_bare_root
    return next(filter(None, (read(package, checkout.copy / root) for root in roots)), [])
