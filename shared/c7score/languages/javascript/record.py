"""The record of JavaScript, with TypeScript and JSX."""

import re

from c7score.languages.javascript import projects
from c7score.languages.record import Language

# It has no `affects_outcome`: its checker learns from the compiler which files count.
JAVASCRIPT = Language(
    tags=re.compile(
        r"[cm]?[jt]s|[jt]sx|javascript|typescript|es6|node|g[jt]s|angular-ts|vue|svelte"
    ),
    checker="c7score.languages.javascript.checker:check",
    shell_checker="c7score.languages.javascript.commands:check",
    prose_checker="c7score.languages.javascript.prose:check",
    manifests=("package.json",),
    suffixes=(".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".json"),
    read_project=projects.read_project,
    read_workspace=projects.read_workspace,
    is_used_for_tools=True,
    environments=projects.node_modules,
    environment_name="a node_modules",
    find_installed=projects.find_installed,
    archive_name="an npm tarball",
    archive_advice="the .tgz file that `npm pack` writes",
    archive_suffixes=(".tgz",),
    install_folders=("node_modules",),
    lock_files=re.compile(r"[.-]lock(?:\.json|\.yaml)?$"),
)
