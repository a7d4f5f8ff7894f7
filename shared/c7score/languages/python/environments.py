"""Find site-packages from folders alone: no interpreter is started."""

import os
import site
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from c7score.errors import InputError
from c7score.languages.manifests import (
    at,
    existing,
    is_file,
    is_folder,
    read_json,
    read_text,
    real,
    text,
    upward,
)

_VENV_NAMES = (".venv", "venv", "env", ".env", ".pixi/envs/default")


def project_sites(starts: Sequence[Path]) -> tuple[Path, ...]:
    """The site-packages of the active environment, then of those in or above these folders."""
    names = (*filter(None, [os.environ.get("UV_PROJECT_ENVIRONMENT")]), *_VENV_NAMES)
    near = (folder / name for start in starts for folder in upward(start) for name in names)
    prefixes = [
        *(each for each in _variable("VIRTUAL_ENV") if not _is_the_hooks(each)),
        *(each for each in near if is_file(each / "pyvenv.cfg") or is_folder(each / "conda-meta")),
        # Conda's base is often active without being meant.
        *_variable("CONDA_PREFIX"),
    ]
    return existing(folder for prefix in prefixes for folder in sites_of(prefix))


def own_sites() -> tuple[Path, ...]:
    user = [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
    added = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    return existing(Path(each) for each in (*added, *user, *site.getsitepackages()) if each)


def python_sites(starts: Sequence[Path]) -> tuple[Path, ...]:
    sites = dict.fromkeys((*project_sites(starts), *own_sites()))
    return existing(folder for each in sites for folder in search_path(each))


def search_path(packages: Path) -> tuple[Path, ...]:
    """A site-packages folder, and those that its .pth files and editable installs add."""
    added = path_lines(sorted(packages.glob("[!.]*.pth")))
    for record in sorted(packages.glob("*.dist-info/direct_url.json")):
        # Without a path line, an import hook leads to the project.
        project = editable_folder(record.parent)
        if project and not any(each.is_relative_to(project) for each in added):
            added += (project / "src", project)
    return existing([packages, *added])


def path_lines(files: Iterable[Path]) -> tuple[Path, ...]:
    """The folders that .pth files name. A comment or an `import` line names none."""
    folders = []
    for file in files:
        with suppress(InputError):
            lines = map(str.rstrip, read_text(file).splitlines())
            folders += [file.parent / line for line in lines if line]
    return existing(folders)


def editable_folder(info: Path) -> Path | None:
    with suppress(InputError, ValueError):
        source = read_json(info / "direct_url.json")
        if at(source, "dir_info", "editable") is True:
            from urllib.request import url2pathname  # Slow to import.

            return real(Path(url2pathname(urlsplit(text(source, "url")).path)))
    return None


def sites_of(prefix: Path) -> tuple[Path, ...]:
    return existing([*sorted(prefix.glob("lib*/*/site-packages")), prefix / "Lib/site-packages"])


def _is_the_hooks(prefix: Path) -> bool:
    """pre-commit activates the environment that it made for c7score."""
    return "PRE_COMMIT" in os.environ and prefix.resolve() == Path(sys.prefix).resolve()


def _variable(name: str) -> list[Path]:
    return [Path(os.environ[name])] if os.environ.get(name) else []
