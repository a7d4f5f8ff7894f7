"""Folders that tools make. They hold no documentation, so they are left out without a word."""

import posixpath
import re

from c7score.sources.trees import Tree

_NAMES = re.compile(
    r"node_modules|site-packages|__pycache__|_build"
    r"|\.(?:git|hg|svn|jj|c7score|venv|tox|nox|eggs|pixi|conda|direnv|hypothesis|ipynb_checkpoints"
    r"|.*cache|yarn|pnpm-store|npm|next|nuxt|output|svelte-kit|astro|docusaurus|vitepress|vuepress"
    r"|turbo|vercel|netlify|changeset|terraform|gradle|build|dart_tool|bundle|doctrees|quarto"
    r"|idea|vscode)",
    re.IGNORECASE,
)
_MARKS = ("pyvenv.cfg", "conda-meta/history", "CACHEDIR.TAG")
_TEMPLATE = re.compile(
    r"(?:^|/)\.git(?:hub|lab|ea)/(?:issue|pull_request|merge_request|discussion)_template", re.I
)


def is_tool_folder(tree: Tree, path: str) -> bool:
    """A virtual environment is known by its files: `api/venv` may be about one."""
    name = posixpath.basename(path)
    if _NAMES.fullmatch(name):
        return True
    is_suspect = name.startswith(".") or "env" in name.lower()
    return is_suspect and any(tree.is_file(f"{path}/{mark}") for mark in _MARKS)


def is_template(page: str) -> bool:
    """Whether it is the form for a new issue or pull request."""
    return bool(_TEMPLATE.search(page))
