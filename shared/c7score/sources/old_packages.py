"""A repository's own packages as they were at a revision, wherever they lay then."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from c7score.errors import InputError
from c7score.packages.environments import upward
from c7score.packages.model import Language, Package
from c7score.packages.modules import canonical, modules_in
from c7score.packages.projects import MANIFESTS, own_packages
from c7score.packages.python_projects import written_version
from c7score.sources.checkouts import Checkout, try_git

_INSTALLED = frozenset({"site-packages", "dist-packages", "node_modules"})


def packages_at(checkout: Checkout, current: Sequence[Package], revision: str) -> list[Package]:
    own = [each for each in current if _is_own(checkout, each)]
    projects = _projects(checkout) if own else {}
    found = []
    for package in current:
        if package not in own:
            found.append(package)
            continue
        checkout.require(package.root.relative_to(checkout.top).is_relative_to)
        found += [
            replace(
                old, dependencies=package.dependencies, origin=f"{package.origin} at {revision}"
            )
            for old in _then(checkout, package, projects)
        ]
    return list({(each.name, each.root): each for each in found}.values())


def _is_own(checkout: Checkout, package: Package) -> bool:
    if not package.root.is_relative_to(checkout.top):
        return False
    if not _INSTALLED.isdisjoint(package.root.relative_to(checkout.top).parts):
        return False
    top = upward(package.root)[-1]
    if top != checkout.top and not checkout.is_submodule(top.relative_to(checkout.top)):
        return False
    # Code that is not ignored counts though it is not added yet, as after a plain `mv`.
    is_python = package.language is Language.PYTHON
    file = package.modules[0].replace(".", "/") if is_python else "package.json"
    return try_git(package.root, "check-ignore", "--", f"./{file}") is None


def _projects(checkout: Checkout) -> dict[Path, list[Package]]:
    """The packages of each project at the revision, by its folder in today's work tree."""
    manifests = (each for each in checkout.files if each.name in MANIFESTS)
    found = {}
    for folder in sorted({each.parent for each in manifests if _INSTALLED.isdisjoint(each.parts)}):
        with suppress(InputError):  # It may be a template, or a fixture that is broken on purpose.
            found[checkout.top / folder] = own_packages(checkout.copy / folder)
    return found


def _then(
    checkout: Checkout, package: Package, projects: dict[Path, list[Package]]
) -> list[Package]:
    def distance(folder: Path) -> tuple[bool, int]:
        steps = Path(os.path.relpath(package.root, folder)).parts
        return ".." in steps, len(steps)

    home = next((up for up in upward(package.root) if _holds(up, package)), None)
    for folder in sorted(projects, key=lambda each: (each != home, distance(each))):
        old = [each for each in projects[folder] if each.language is package.language]
        same = [each for each in old if _is_same(each, package)]
        # In its own folder, it may have had another name. A copy that is still elsewhere is not it.
        if old and (folder == home or (same and not _holds(folder, package))):
            return old
    return list(_without_manifest(checkout, package))


def _is_same(one: Package, other: Package) -> bool:
    shares_module = not set(one.modules).isdisjoint(other.modules)
    is_named_alike = canonical(one.name) == canonical(other.name)
    return one.language is other.language and (is_named_alike or shares_module)


def _holds(folder: Path, package: Package) -> bool:
    try:
        return any(_is_same(each, package) for each in own_packages(folder))
    except InputError:
        return False


def _without_manifest(checkout: Checkout, package: Package) -> Iterator[Package]:
    """Its modules may be older than its manifest, or it may have none."""
    if package.language is not Language.PYTHON:
        return
    place = package.root.relative_to(checkout.top)
    tails = [Path(*name.split("."), "__init__.py").parts for name in package.modules]
    moved = [
        file.parents[len(tail) - 1]
        for tail in tails
        for file in checkout.files
        if file.parts[-len(tail) :] == tail and not (checkout.top / file).exists()
    ]
    for folder in (place, *sorted(moved, key=lambda each: len(each.parts))):
        root = checkout.copy / folder
        if modules := [each for name in package.modules for each in modules_in(root, name)]:
            version = written_version(root, modules[0])
            yield replace(package, root=root, modules=tuple(modules), version=version)
            return
