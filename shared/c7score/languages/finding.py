"""Find the library that examples are checked against. Nothing of it is imported or run."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from c7score import limits
from c7score.errors import InputError, cannot_read
from c7score.languages import environments, installed
from c7score.languages.archives import NoCodeError, open_archive
from c7score.languages.manifests import children, is_file, is_folder, real, shown
from c7score.languages.model import Language, Package
from c7score.languages.projects import MANIFESTS, own_packages, project_packages
from c7score.languages.python.manifests import MANIFESTS as PYTHON_MANIFESTS
from c7score.languages.python.modules import canonical, has_init, is_library, modules_in
from c7score.languages.python.projects import written_version

_ARCHIVE_SUFFIXES = (".whl", ".tgz", ".tar.gz", ".zip")
_KINDS = "a project folder, a wheel, an npm tarball, or the name of an installed package"

_log = logging.getLogger("c7score")


@contextmanager
def open_packages(given: str | None, docs: Path | None) -> Iterator[list[Package]]:
    """Without `given`, the project that the docs lie in, if any. A workspace has several."""
    with ExitStack() as unpacked:
        if given is None:
            yield _around(docs) if docs else []
        else:
            yield _given(given, [*filter(None, [docs]), Path.cwd()], unpacked)


def _around(docs: Path) -> list[Package]:
    for folder in environments.upward(docs):
        problems: list[InputError] = []
        if found := project_packages(folder, problems):
            return _with_problems(found, problems)
        for problem in problems:
            _log.warning("%s No examples are checked against that project.", problem)
        # Past a broken Python project lies another library. A package.json may be the site's.
        if problems and any(is_file(folder / each) for each in PYTHON_MANIFESTS):
            break
    return []


def _with_problems(found: list[Package], problems: list[InputError]) -> list[Package]:
    remedy = "Fix it, or give the library's own folder with --package."
    causes = tuple(f"{str(each).rstrip('.')}. {remedy}" for each in problems)
    return [replace(each, problems=causes) for each in found]


def _given(given: str, near: list[Path], unpacked: ExitStack) -> list[Package]:
    if not given.strip() or "\0" in given:
        raise InputError(f"the package {given!r} is not {_KINDS}.")
    path = Path(given)
    if is_file(path) and path.name in MANIFESTS:
        path = path.parent
    if is_file(path) and path.suffix in (".py", ".pyi"):
        return _module(path.absolute().with_suffix(""), near)
    if is_file(path) and (path.suffix or not _named(given, near)):
        return [_with_dependencies(each, [*near, path]) for each in _archive(path, unpacked)]
    # A folder of the package's name may hold something else, such as its docs.
    found = (_folder(real(path), near) if is_folder(path) else []) or _named(given, near)
    if found:
        return found
    if is_folder(path):
        raise InputError(
            f"{given} holds no package: no pyproject.toml, setup.py or package.json there leads "
            f"to any code. Give {_KINDS}."
        )
    if given.endswith(_ARCHIVE_SUFFIXES) or ("/" in given and not given.startswith("@")):
        raise InputError(f"{given}: file not found. Give {_KINDS}.")
    raise InputError(
        f"the package {given} is not installed in a virtual environment or a node_modules here, "
        "and there is no such file. Install it, or give its folder, wheel or npm tarball."
    )


def _named(name: str, near: list[Path]) -> list[Package]:
    """Our own environment comes last: what c7score depends on is not what the user chose."""
    return (
        installed.installed_python(name, environments.project_sites(*near))
        or installed.installed_npm(name, environments.node_modules(*near))
        or _nearby_project(name, near)
        or installed.installed_python(name, environments.own_sites())
    )


def _nearby_project(name: str, near: list[Path]) -> list[Package]:
    for folder in dict.fromkeys(up for start in near for up in environments.upward(start)):
        found = project_packages(folder, [])
        if named := [p for p in found if canonical(p.name) == canonical(name) or name in p.modules]:
            return named
    return []


def _archive(path: Path, unpacked: ExitStack, is_part: bool = False) -> list[Package]:
    try:
        limits.check_package_size(path.stat().st_size, shown(path))
        return unpacked.enter_context(open_archive(path.read_bytes(), shown(path)))
    except OSError as error:
        raise cannot_read(shown(path), error) from None
    except NoCodeError as error:
        # `pip download` leaves the wheels that it requires beside it.
        starts = tuple(f"{canonical(part)}-{error.version}-" for part in error.parts)
        wheels = [each for each in children(path.parent) if each.suffix == ".whl"]
        parts = [each for each in wheels if each.name.lower().startswith(starts)]
        if not parts or is_part:
            raise
        return [package for part in parts for package in _archive(part, unpacked, is_part=True)]


def _with_dependencies(package: Package, near: list[Path]) -> Package:
    is_python = package.language is Language.PYTHON
    find = environments.python_sites if is_python else environments.node_modules
    return replace(package, dependencies=find(*near))


def _folder(folder: Path, near: list[Path]) -> list[Package]:
    problems: list[InputError] = []
    found = project_packages(folder, problems)
    if problems and not found:
        raise problems[0]
    if found := _with_problems(found, problems) or own_packages(folder):
        return found
    if has_init(folder):
        return _module(folder, near)
    sites = environments.sites_of(folder) or (folder,)
    known = [each for site in sites for each in installed.distributions(site)]
    if len(known) > 1:
        raise InputError(
            f"{shown(folder)} holds {len(known)} installed packages. Give the folder of the one "
            f"that the docs are about, as in {shown(known[0].info.parent)}/NAME."
        )
    if known and known[0].modules:
        return [_with_dependencies(known[0].package(known[0].modules), near)]
    for root in (folder / "src", folder):
        modules = [each for each in modules_in(root) if is_library(each) and "." not in each]
        if modules:
            version, sites = written_version(root, modules[0]), environments.python_sites(folder)
            name = modules[0] if len(modules) == 1 else folder.name
            return [
                Package(Language.PYTHON, name, version, root, tuple(modules), sites, shown(folder))
            ]
    return []


def _module(path: Path, near: list[Path]) -> list[Package]:
    """A package's own folder, or a single file without its suffix."""
    while has_init(path.parent) and path.parent != path:
        path = path.parent
    root = real(path.parent)
    for folder in environments.upward(root):
        found = project_packages(folder, [])
        if owners := [each for each in found if each.root == root and path.name in each.modules]:
            return owners
    found = installed.by_import(path.name, root)
    if not found:
        raise InputError(
            f"{shown(path)} cannot be imported: {path.name!r} is no name for a module."
        )
    is_installed = bool(installed.distributions(root))
    return found if is_installed else [_with_dependencies(each, [root, *near]) for each in found]
