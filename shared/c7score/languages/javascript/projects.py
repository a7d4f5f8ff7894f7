"""What package.json says of a package, and of the workspace that it heads."""

from pathlib import Path
from typing import Any

from c7score.errors import InputError
from c7score.languages.environments import node_modules
from c7score.languages.manifests import at, is_file, read_json, read_text, shown, text, texts
from c7score.languages.model import Language, Package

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


def npm_package(folder: Path, manifest: dict[str, Any]) -> Package | None:
    name = text(manifest, "name")
    if not name:
        return None
    version, origin = text(manifest, "version"), shown(folder / "package.json")
    dependencies, is_project = node_modules(folder), "node_modules" not in folder.parts
    return Package(
        Language.JAVASCRIPT, name, version, folder, (name,), dependencies, origin, is_project
    )


def is_private(manifest: dict[str, Any]) -> bool:
    return manifest.get("private") in (True, "true")


def is_importable(folder: Path, manifest: dict[str, Any]) -> bool:
    """`private` does not tell: some libraries are private, and publish a folder that they build."""
    if any(manifest.get(key) for key in ("exports", "types", "typings", "module")):
        return True
    groups = (manifest.get("dependencies"), manifest.get("devDependencies"))
    is_site = any(at(group, name) for group in groups for name in _SITE_BUILDERS)
    if is_site and is_private(manifest):
        return False
    # `npm init` writes "index.js", whether or not there is one.
    if text(manifest, "main") not in ("", "index.js"):
        return True
    files = ("index.js",) if is_private(manifest) or is_site else _INDEX_FILES
    return any(is_file(folder / file) for file in files)


def workspace_patterns(folder: Path, manifest: dict[str, Any]) -> list[str]:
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
