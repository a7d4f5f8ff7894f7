"""The packages in a project's folder, with those of its workspace."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from c7score.errors import InputError
from c7score.languages.javascript import projects as npm_projects
from c7score.languages.manifests import members, read_json
from c7score.languages.model import Package
from c7score.languages.python import manifests as python_manifests
from c7score.languages.python.manifests import read_manifest
from c7score.languages.python.projects import python_packages

MANIFESTS = (*python_manifests.MANIFESTS, "package.json")
# Members of a workspace that lie in these use the library, and are no part of it.
USERS = frozenset(
    {"example", "examples", "test", "tests", "fixtures", "e2e", "playground", "templates"}
    | {"docs", "website", "demo", "demos", "benchmarks"}
)


def project_packages(folder: Path, problems: list[InputError]) -> list[Package]:
    """A manifest that cannot be read is added to `problems`, and hides no other."""
    python = _each([folder], partial(_python_workspace, problems=problems), problems)
    return python + _each([folder], partial(_npm_workspace, problems=problems), problems)


def own_packages(folder: Path) -> list[Package]:
    """Without the workspace's members, and whether or not it looks like a library."""
    npm = npm_projects.npm_package(folder, read_json(folder / "package.json"))
    return [*_python(folder), *filter(None, [npm])]


def _each(
    folders: Iterable[Path], read: Callable[[Path], list[Package]], problems: list[InputError]
) -> list[Package]:
    found = []
    for folder in folders:
        try:
            found += read(folder)
        except InputError as error:
            problems.append(error)
    return found


def _members(folder: Path, patterns: list[str], excluded: list[str]) -> list[Path]:
    found = members(folder, patterns, excluded)
    return [each for each in found if USERS.isdisjoint(each.relative_to(folder).parts)]


def _python(folder: Path) -> list[Package]:
    return python_packages(folder, read_manifest(folder))


def _python_workspace(folder: Path, problems: list[InputError]) -> list[Package]:
    manifest = read_manifest(folder)
    inside = _members(folder, manifest.members, manifest.excluded_members)
    return python_packages(folder, manifest) + _each(inside, _python, problems)


def _npm_workspace(folder: Path, problems: list[InputError]) -> list[Package]:
    private: list[Package] = []

    def read(member: Path) -> list[Package]:
        manifest = read_json(member / "package.json")
        package = npm_projects.npm_package(member, manifest)
        if package is None or not npm_projects.is_importable(member, manifest):
            return []
        if npm_projects.is_private(manifest) and not (member == folder and manifest.get("exports")):
            private.append(package)
            return []
        return [package]

    patterns = npm_projects.workspace_patterns(folder, read_json(folder / "package.json"))
    excluded = [each[1:] for each in patterns if each.startswith("!")]
    public = _each([folder, *_members(folder, patterns, excluded)], read, problems)
    return public or private
