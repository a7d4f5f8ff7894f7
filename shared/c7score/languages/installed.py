"""Installed packages, read where they lie."""

import csv
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from email.message import Message
from email.parser import HeaderParser
from functools import cached_property
from pathlib import Path
from urllib.parse import urlsplit

from c7score.errors import InputError
from c7score.languages.javascript.projects import npm_package
from c7score.languages.manifests import (
    at,
    children,
    is_file,
    is_folder,
    read_json,
    read_text,
    real,
    shown,
    text,
)
from c7score.languages.model import Language, Package
from c7score.languages.projects import own_packages
from c7score.languages.python.modules import canonical, is_library, modules_in, modules_of
from c7score.languages.python.projects import written_version

_NPM_NAME = re.compile(r"(@[\w.~-]+/)?\w[\w.~-]*")


@dataclass(frozen=True)
class Distribution:
    info: Path
    """Its .dist-info or .egg-info folder."""

    @cached_property
    def metadata(self) -> Message:
        written = read_text(self.info / "METADATA") or read_text(self.info / "PKG-INFO")
        return HeaderParser().parsestr(written.partition("\n\n")[0])

    @property
    def key(self) -> str:
        return canonical(self.info.stem.partition("-")[0])

    @property
    def name(self) -> str:
        return str(self.metadata.get("Name", self.key)).strip()

    @property
    def version(self) -> str:
        return str(self.metadata.get("Version", "")).strip()

    @property
    def parts(self) -> list[str]:
        """What it requires under its own name, as `fastmcp` does `fastmcp-slim`."""
        lines = [str(each) for each in self.metadata.get_all("Requires-Dist", [])]
        names = (re.split(r"[^\w.-]", each)[0] for each in lines if "extra ==" not in each)
        return [each for each in dict.fromkeys(names) if canonical(each).startswith(f"{self.key}_")]

    @property
    def modules(self) -> list[str]:
        try:
            rows = list(csv.reader(read_text(self.info / "RECORD").splitlines()))
        except csv.Error:
            rows = []
        listed = [] if rows else read_text(self.info / "top_level.txt").split()
        found = modules_of(row[0] for row in rows if row)
        return found or [each for name in listed for each in modules_in(self.info.parent, name)]

    def package(self, modules: list[str]) -> Package:
        site = self.info.parent
        kept = [each for each in modules if is_library(each) or canonical(each) == self.key]
        ordered = sorted(
            kept or modules, key=lambda each: (canonical(each) != self.key, each[0] == "_")
        )
        return Package(
            Language.PYTHON, self.name, self.version, site, tuple(ordered), (site,), shown(site)
        )


def distributions(site: Path) -> list[Distribution]:
    folders = (each for each in children(site) if each.suffix in (".dist-info", ".egg-info"))
    return [Distribution(each) for each in folders if is_folder(each)]


def installed_python(name: str, sites: Iterable[Path]) -> list[Package]:
    """By the name of its distribution, or else by the name that it is imported by."""
    for site in sites:
        if found := _by_distribution(name, site) or by_import(name, site):
            return found
    return []


def by_import(name: str, site: Path) -> list[Package]:
    modules = modules_in(site, name)
    if not modules:
        return _editable_by_import(name, site)
    known = sorted(distributions(site), key=lambda each: each.key != canonical(name))
    owned = ((each, each.modules) for each in known)
    for owner, its in owned:
        if any(f"{name}.".startswith(f"{each}.") for each in its):
            return [owner.package(its)]
    version = written_version(site, modules[0])
    return [Package(Language.PYTHON, name, version, site, tuple(modules), (site,), shown(site))]


def installed_npm(name: str, folders: Iterable[Path]) -> list[Package]:
    for folder in folders if _NPM_NAME.fullmatch(name) else ():
        if is_file(folder / name / "package.json"):
            # With pnpm this is a link, and the package's dependencies lie beside its target.
            root = real(folder / name)
            package = npm_package(root, {"name": name} | read_json(root / "package.json"))
            if package:
                modules = tuple(dict.fromkeys((*package.modules, name)))
                dependencies = tuple(dict.fromkeys((*package.dependencies, folder)))
                origin = shown(folder / name)
                return [replace(package, modules=modules, dependencies=dependencies, origin=origin)]
    return []


def _by_distribution(name: str, site: Path) -> list[Package]:
    found = next((each for each in distributions(site) if each.key == canonical(name)), None)
    if found is None:
        return []
    if editable := _editable(found):
        return [
            replace(each, version=each.version or found.version, dependencies=(site,))
            for each in editable
        ]
    if modules := found.modules:
        return [found.package(modules)]
    parts = [package for part in found.parts for package in _by_distribution(part, site)]
    if parts and all(each.root == site for each in parts):
        return [found.package(sorted({module for each in parts for module in each.modules}))]
    return parts


def _editable_by_import(name: str, site: Path) -> list[Package]:
    for distribution in distributions(site):
        with suppress(InputError):  # Another project's broken manifest is no concern of ours.
            if any(name in each.modules for each in _editable(distribution)):
                return _by_distribution(distribution.key, site)
    return []


def _editable(distribution: Distribution) -> list[Package]:
    source = read_json(distribution.info / "direct_url.json")
    if at(source, "dir_info", "editable") is not True:
        return []
    from urllib.request import url2pathname  # Slow to import.

    folder = real(Path(url2pathname(urlsplit(text(source, "url")).path)))
    return [each for each in own_packages(folder) if each.language is Language.PYTHON]
