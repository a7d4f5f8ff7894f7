"""Packages as they were at a revision, wherever they lay then."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from c7score.baselines.checkouts import Checkout, git, try_git
from c7score.errors import InputError
from c7score.languages.environments import upward
from c7score.languages.javascript.projects import is_importable, is_private
from c7score.languages.manifests import is_file, read_json
from c7score.languages.model import Language, Package
from c7score.languages.projects import MANIFESTS, USERS, own_packages
from c7score.languages.python.modules import canonical, has_init, modules_in
from c7score.languages.python.projects import written_version

_INSTALLED = frozenset({"site-packages", "dist-packages", "node_modules"})
_ARCHIVES = (".whl", ".tgz", ".tar.gz", ".zip")
_PINS = re.compile(
    r"(?:requirements|constraints).*\.(?:txt|in)$|[.-]lock(?:\.json|\.yaml)?$|pylock.*\.toml$"
    r"|Pipfile$|environment\.ya?ml$"
)


def packages_at(checkout: Checkout, current: Sequence[Package], revision: str) -> list[Package]:
    projects = _projects(checkout) if current else {}
    found = []
    for package in current:
        if _is_own(checkout, package):
            checkout.require(package.root.relative_to(checkout.top).is_relative_to)
            then = _then(checkout, package, projects)
        else:
            then = _built_from(checkout, package, projects)
            if not (then or _may_have_changed(checkout, package)):
                found.append(package)
        origin = f"{package.origin} at {revision}"
        found += (replace(old, dependencies=package.dependencies, origin=origin) for old in then)
    return list({(each.name, each.root): each for each in found}.values())


def _built_from(
    checkout: Checkout, package: Package, projects: dict[Path, list[Package]]
) -> list[Package]:
    """The project that an archive or an installed package is a build of, as it was."""
    found = []
    for folder, packages in projects.items():
        place = folder.relative_to(checkout.top)
        old = [each for each in packages if each.language is package.language]
        is_source = any(_is_same(each, package) for each in old) or _holds(folder, package)
        if old and is_source and USERS.isdisjoint(place.parts):
            # The top of a workspace, or a site, may have the name of the library.
            is_private_npm = False
            if package.language is Language.JAVASCRIPT:
                manifest = read_json(old[0].root / "package.json")
                if not is_importable(old[0].root, manifest):
                    continue
                is_private_npm = is_private(manifest)
            is_renamed = canonical(old[0].name) != canonical(package.name)
            found.append(((is_private_npm, is_renamed, len(place.parts)), old))
    if found:
        return min(found, key=lambda each: each[0])[1]
    roots = (each for each in _module_roots(checkout, package) if USERS.isdisjoint(each.parts))
    return list(_without_manifest(checkout, package, roots))


def _may_have_changed(checkout: Checkout, package: Package) -> bool:
    """Whether the change touches a file that says which release of an outside package is used."""
    today = git(checkout.top, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    files = {*checkout.files, *map(Path, today.split("\0"))}
    pins = [each for each in files if each.name in MANIFESTS or _PINS.search(each.as_posix())]
    pins = [each for each in pins if _INSTALLED.isdisjoint(each.parts)]
    name = canonical(package.name.removeprefix("@"))
    pins += (each for each in checkout.files if each.name.endswith(_ARCHIVES))
    for pin in pins:
        sides = (checkout.copy / pin, checkout.top / pin)
        old, new = (each.read_bytes() if is_file(each) else b"" for each in sides)
        if old != new and name in canonical(pin.name + (old + new).decode("latin-1")):
            return True
    return bool(checkout.missing)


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
    moved = _module_roots(checkout, package, gone=True)
    place = package.root.relative_to(checkout.top)
    return list(_without_manifest(checkout, package, [place, *moved]))


def _is_same(one: Package, other: Package) -> bool:
    shares_module = not set(one.modules).isdisjoint(other.modules)
    is_named_alike = canonical(one.name) == canonical(other.name)
    return one.language is other.language and (is_named_alike or shares_module)


def _holds(folder: Path, package: Package) -> bool:
    try:
        return any(_is_same(each, package) for each in own_packages(folder))
    except InputError:
        return False


def _module_roots(checkout: Checkout, package: Package, gone: bool = False) -> list[Path]:
    """The folders that held its Python modules, or with `gone` those that no longer do."""
    tails = [Path(*name.split("."), "__init__.py").parts for name in package.modules]
    roots = [
        file.parents[len(tail) - 1]
        for tail in tails
        for file in checkout.files
        if file.parts[-len(tail) :] == tail and not (gone and (checkout.top / file).exists())
    ]
    # Inside another package, it is only a namesake.
    tops = (each for each in roots if not has_init(checkout.copy / each))
    return sorted(tops, key=lambda each: len(each.parts))


def _without_manifest(
    checkout: Checkout, package: Package, roots: Iterable[Path]
) -> Iterator[Package]:
    """Its modules may be older than its manifest, or it may have none."""
    for folder in roots if package.language is Language.PYTHON else ():
        root = checkout.copy / folder
        if modules := [each for name in package.modules for each in modules_in(root, name)]:
            version = written_version(root, modules[0])
            yield replace(package, root=root, modules=tuple(modules), version=version)
            return
