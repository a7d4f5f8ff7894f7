"""Python's record."""

import re

from c7score.languages.python import installed, modules, projects
from c7score.languages.python.environments import own_sites, project_sites, python_sites
from c7score.languages.python.manifests import BUILD_SCRIPTS
from c7score.languages.record import Language

PYTHON = Language(
    tags=re.compile(
        r"i?py(?:thon|con|i)?[23]?(?:-?(?:repl|console))?|doctest|test(?:code|setup)|console"
    ),
    checker="c7score.languages.python.checker:check",
    shell_checker="c7score.languages.python.commands:check",
    prose_checker="c7score.languages.python.prose:check",
    manifests=("pyproject.toml", "setup.cfg", "setup.py"),
    rare_manifests=("setup.cfg",),
    suffixes=(
        *modules.SOURCE_SUFFIXES,
        "/py.typed",
        "/METADATA",
        "/entry_points.txt",
        *BUILD_SCRIPTS,
    ),
    read_project=projects.read_project,
    read_workspace=projects.read_workspace,
    read_bare_code=installed.read_bare_code,
    environments=python_sites,
    environment_name="a virtual environment",
    find_installed=lambda name, near: installed.find(name, project_sites(near)),
    find_beside_c7score=lambda name: installed.find(name, own_sites()),
    archive_name="a wheel",
    archive_advice="a .whl file",
    archive_suffixes=(".whl", ".tar.gz", ".zip"),
    compiled_suffixes=(*modules.COMPILED_SUFFIXES, ".pyx"),
    read_build=installed.read_wheel,
    install_folders=("site-packages", "dist-packages"),
    lock_files=re.compile(
        r"(?:requirements|constraints).*\.(?:txt|in)$|[.-]lock$|pylock.*\.toml$"
        r"|Pipfile$|environment\.ya?ml$"
    ),
    main_path=lambda package: package.modules[0].replace(".", "/"),
    find_bare_roots=projects.find_bare_roots,
    read_bare_root=projects.read_bare_root,
    affects_outcome=modules.may_be_imported,
)
