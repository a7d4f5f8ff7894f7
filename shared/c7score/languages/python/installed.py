"""Python packages that are not projects: installed ones, wheels, and code with no manifest."""

import csv
import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from importlib.metadata import PathDistribution
from pathlib import Path

from c7score.errors import InputError
from c7score.languages.manifests import (
    children,
    is_file,
    is_folder,
    read_text,
    real,
    shown,
    text,
    texts,
    upward,
)
from c7score.languages.model import NoCodeError, Package, canonical
from c7score.languages.python.environments import (
    editable_folder,
    path_lines,
    python_sites,
    search_path,
    sites_of,
)
from c7score.languages.python.manifests import scripts_in
from c7score.languages.python.modules import (
    SOURCE_SUFFIXES,
    has_init,
    is_library,
    modules_in,
    modules_of,
)
from c7score.languages.python.projects import read_project, read_workspace, written_version


class Distribution(PathDistribution):
    def __init__(self, info: Path) -> None:
        """`info` is its .dist-info or .egg-info folder."""
        super().__init__(info)
        self.info, self.key = info, canonical(info.stem.partition("-")[0])

    def read_text(self, filename: str | os.PathLike[str]) -> str:
        """Unlike the base class, this limits the size and reads other encodings than UTF-8."""
        content = read_text(self.info / filename)
        # The base class cannot parse a RECORD with blank lines.
        return re.sub(r"[\r\n]+", "\n", content) if filename == "RECORD" else content

    @property
    def version(self) -> str:
        return text(self.metadata.json, "version")

    @property
    def parts(self) -> list[str]:
        """What it requires under its own name, as `fastmcp` does `fastmcp-slim`."""
        names = (
            re.split(r"[^\w.-]", each)[0] for each in self.requires or () if "extra ==" not in each
        )
        return [each for each in dict.fromkeys(names) if canonical(each).startswith(f"{self.key}_")]

    @property
    def modules(self) -> list[str]:
        # The files of an .egg-info are its sources, and not what was installed.
        with suppress(csv.Error, TypeError, ValueError, OSError):
            if self.info.suffix == ".dist-info" and (files := self.files):
                return modules_of(map(str, files))
        names = self.read_text("top_level.txt").split()
        return [each for name in names for each in modules_in(self.info.parent, name)]

    def package(self, modules: list[str]) -> Package:
        site, name = self.info.parent, text(self.metadata.json, "name") or self.key
        kept = [each for each in modules if is_library(each) or canonical(each) == self.key]
        ordered = sorted(
            kept or modules, key=lambda each: (canonical(each) != self.key, each[0] == "_")
        )
        found = Package("python", name, self.version, site, tuple(ordered), (site,), shown(site))
        scripts = scripts_in(self.read_text("entry_points.txt"))
        extras = texts(self.metadata.json, "provides_extra")
        # Old metadata names an extra only in the markers of its requirements.
        extras += re.findall(r"""extra == ["']([\w.-]+)""", " ".join(self.requires or ()))
        return replace(found, scripts=tuple(scripts.items()), extras=tuple(dict.fromkeys(extras)))


def _distributions(site: Path) -> list[Distribution]:
    folders = (each for each in children(site) if each.suffix in (".dist-info", ".egg-info"))
    return [Distribution(each) for each in folders if is_folder(each)]


def find(name: str, sites: Iterable[Path]) -> list[Package]:
    """By the name of its distribution, or else by the name that it is imported by."""
    for folders in map(search_path, sites):
        for site in folders:
            if found := _by_distribution(name, site) or _by_import(name, site):
                return [replace(each, dependencies=folders) for each in found]
    return []


def read_wheel(folder: Path, name: str) -> list[Package]:
    wheel = next(
        (each for each in _distributions(folder) if each.info.suffix == ".dist-info"), None
    )
    if wheel is None:
        return []
    for kind in ("purelib", "platlib"):
        for each in children(wheel.info.with_suffix(".data") / kind):
            if not (folder / each.name).exists():
                each.rename(folder / each.name)
    if modules := modules_in(folder):
        return [wheel.package(modules)]
    remedy = f"Give the wheel of {' or '.join(wheel.parts)}, which it requires, or install it"
    error = NoCodeError(
        f"{name} holds no Python modules. {remedy if wheel.parts else 'Install it'} "
        "and give its name."
    )
    # `pip download` leaves the wheels that it requires beside it.
    error.parts = tuple(f"{canonical(part)}-{wheel.version}-*.whl" for part in wheel.parts)
    raise error


def read_bare_code(path: Path, near: Sequence[Path]) -> list[Package]:
    """A module, a package's own folder, an environment with one package, or a folder of modules."""
    if is_file(path):
        return _module(path.with_suffix(""), near) if path.suffix in SOURCE_SUFFIXES else []
    if has_init(path):
        return _module(path, near)
    known = [each for site in sites_of(path) or (path,) for each in _distributions(site)]
    if len(known) > 1:
        raise InputError(
            f"{shown(path)} holds {len(known)} installed packages. Give the folder of the one "
            f"that the docs are about, as in {shown(known[0].info.parent)}/NAME."
        )
    if known and known[0].modules:
        return [replace(known[0].package(known[0].modules), dependencies=python_sites(near))]
    for root in (path / "src", path):
        modules = tuple(each for each in modules_in(root) if is_library(each) and "." not in each)
        if modules:
            version, sites = written_version(root, modules[0]), python_sites([path])
            name = modules[0] if len(modules) == 1 else path.name
            return [Package("python", name, version, root, modules, sites, shown(path))]
    return []


def _module(path: Path, near: Sequence[Path]) -> list[Package]:
    """A package's own folder, or a single file without its suffix."""
    while has_init(path.parent) and path.parent != path:
        path = path.parent
    root = real(path.parent)
    for folder in upward(root):
        with suppress(InputError):
            found = read_workspace(folder, [])
            if owners := [
                each for each in found if each.root == root and path.name in each.modules
            ]:
                return owners
    found = _by_import(path.name, root)
    if not found:
        raise InputError(
            f"{shown(path)} cannot be imported: {path.name!r} is no name for a module."
        )
    if _distributions(root):
        return found
    return [replace(each, dependencies=python_sites([root, *near])) for each in found]


def _by_import(name: str, site: Path) -> list[Package]:
    modules = modules_in(site, name)
    if not modules:
        return _editable_by_import(name, site)
    known = sorted(_distributions(site), key=lambda each: each.key != canonical(name))
    owned = ((each, each.modules) for each in known)
    for owner, its in owned:
        if any(f"{name}.".startswith(f"{each}.") for each in its):
            return [owner.package(its)]
    version = written_version(site, modules[0])
    return [Package("python", name, version, site, tuple(modules), (site,), shown(site))]


def _by_distribution(name: str, site: Path) -> list[Package]:
    found = next((each for each in _distributions(site) if each.key == canonical(name)), None)
    if found is None:
        return []
    if editable := _editable(found):
        return [
            replace(each, version=each.version or found.version, dependencies=(site,))
            for each in editable
        ]
    if modules := found.modules:
        return [found.package(modules)]
    files = (site / each for each in re.findall(r"^[^/,\n]+\.pth", found.read_text("RECORD"), re.M))
    for root in path_lines(files):
        if modules := modules_in(root):
            return [replace(found.package(modules), root=root, origin=shown(root))]
    parts = [package for part in found.parts for package in _by_distribution(part, site)]
    if parts and all(each.root == site for each in parts):
        return [found.package(sorted({module for each in parts for module in each.modules}))]
    return parts


def _editable_by_import(name: str, site: Path) -> list[Package]:
    for distribution in _distributions(site):
        with suppress(InputError):  # Another project's broken manifest is no concern of ours.
            if any(name in each.modules for each in _editable(distribution)):
                return _by_distribution(distribution.key, site)
    return []


def _editable(distribution: Distribution) -> list[Package]:
    folder = editable_folder(distribution.info)
    return read_project(folder) if folder else []
