"""Find npm packages: a project, the members of its workspace, and those that are installed."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from c7score.errors import InputError
from c7score.languages.manifests import (
    at,
    existing,
    is_file,
    members,
    read_each,
    read_json,
    read_text,
    real,
    shown,
    text,
    texts,
)
from c7score.languages.model import Package

_NAME = re.compile(r"(@[\w.~-]+/)?\w[\w.~-]*")
_SITE_BUILDERS = frozenset(
    {
        *("@docusaurus/core", "@astrojs/starlight", "@11ty/eleventy", "docsify-cli", "docus"),
        *("fumadocs-core", "gatsby", "mintlify", "next", "nextra", "nuxt", "rspress"),
        *("astro", "vitepress", "vuepress"),
    }
)
_INDEX_FILES = (
    "index.js",
    "index.d.ts",
    "index.ts",
    "src/index.ts",
    "src/index.tsx",
    "src/index.js",
)


def read_project(folder: Path) -> list[Package]:
    return _package(folder, read_json(folder / "package.json"))


def read_workspace(folder: Path, problems: list[InputError]) -> list[Package]:
    """Its published packages, or its private ones if it publishes none."""
    manifest = read_json(folder / "package.json")
    patterns = _workspace_patterns(folder, manifest)
    excluded = [each[1:] for each in patterns if each.startswith("!")]
    found = read_each([folder, *members(folder, patterns, excluded)], read_project, problems)
    found = [each for each in found if each.is_importable]
    has_exports = bool(manifest.get("exports"))
    public = [
        each for each in found if not each.is_private or (has_exports and each.root == folder)
    ]
    return public or found


def find_installed(name: str, near: Sequence[Path]) -> list[Package]:
    for folder in node_modules(near) if _NAME.fullmatch(name) else ():
        if is_file(folder / name / "package.json"):
            # With pnpm this is a link, and the package's dependencies lie beside its target.
            root = real(folder / name)
            for package in _package(root, {"name": name} | read_json(root / "package.json")):
                modules = tuple(dict.fromkeys((*package.modules, name)))
                dependencies = tuple(dict.fromkeys((*package.dependencies, folder)))
                origin = shown(folder / name)
                return [replace(package, modules=modules, dependencies=dependencies, origin=origin)]
    return []


def node_modules(starts: Sequence[Path]) -> tuple[Path, ...]:
    """Nearest first, as Node looks for them."""
    places = (real(start) for start in starts)
    return existing(up / "node_modules" for place in places for up in (place, *place.parents))


def _package(folder: Path, manifest: dict[str, Any]) -> list[Package]:
    name = text(manifest, "name")
    package = Package(
        "javascript",
        name,
        text(manifest, "version"),
        folder,
        modules=(name,),
        dependencies=node_modules([folder]),
        origin=shown(folder / "package.json"),
        is_project="node_modules" not in folder.parts,
        scripts=_scripts(name, manifest.get("bin")),
        is_private=_is_private(manifest),
        is_importable=_is_importable(folder, manifest),
    )
    return [package] if name else []


def _scripts(name: str, files: object) -> tuple[tuple[str, str], ...]:
    named = files if isinstance(files, dict) else {name.rpartition("/")[2]: files}
    return tuple((script, file) for script in named if (file := text(named, script)))


def _is_private(manifest: dict[str, Any]) -> bool:
    return manifest.get("private") in (True, "true")


def _is_importable(folder: Path, manifest: dict[str, Any]) -> bool:
    """`private` does not tell: some libraries are private, and publish a folder that they build."""
    if any(manifest.get(key) for key in ("exports", "types", "typings", "module")):
        return True
    groups = (manifest.get("dependencies"), manifest.get("devDependencies"))
    is_site = any(at(group, name) for group in groups for name in _SITE_BUILDERS)
    if is_site and _is_private(manifest):
        return False
    # `npm init` writes "index.js", whether or not there is one.
    if text(manifest, "main") not in ("", "index.js"):
        return True
    files = ("index.js",) if _is_private(manifest) or is_site else _INDEX_FILES
    return any(is_file(folder / file) for file in files)


def _workspace_patterns(folder: Path, manifest: dict[str, Any]) -> list[str]:
    """Those that start with `!` leave folders out."""
    return [
        *texts(manifest, "workspaces"),
        *texts(manifest, "workspaces", "packages"),
        *texts(_pnpm_workspace(folder / "pnpm-workspace.yaml"), "packages"),
        *texts(read_json(folder / "lerna.json"), "packages"),
    ]


def _pnpm_workspace(path: Path) -> object:
    if not is_file(path):
        return None
    import yaml

    try:
        return yaml.safe_load(read_text(path))
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        cause = " ".join(str(error).split())
        raise InputError(f"{shown(path)} is not valid YAML: {cause}") from None
