"""Where packages are installed, told from folders alone: no interpreter is started."""

import os
import site
from collections.abc import Iterable
from pathlib import Path

from c7score.languages.manifests import is_file, is_folder, real

_VENV_NAMES = (".venv", "venv", "env", ".env", ".pixi/envs/default")
_LEVELS_WITHOUT_GIT = 4


def upward(start: Path) -> list[Path]:
    """The folder and those above it, up to the top of its repository, or a few if it has none."""
    place = real(start)
    folders = [place, *place.parents] if is_folder(place) else list(place.parents)
    for level, folder in enumerate(folders):
        if os.path.lexists(folder / ".git"):
            return folders[: level + 1]
    return folders[:_LEVELS_WITHOUT_GIT]


def project_sites(*starts: Path) -> tuple[Path, ...]:
    """The site-packages of the active environment, then of those in or above these folders."""
    names = (*filter(None, [os.environ.get("UV_PROJECT_ENVIRONMENT")]), *_VENV_NAMES)
    near = (folder / name for start in starts for folder in upward(start) for name in names)
    prefixes = [
        *_variable("VIRTUAL_ENV"),
        *(each for each in near if is_file(each / "pyvenv.cfg") or is_folder(each / "conda-meta")),
        # Conda's base is often active without being meant.
        *_variable("CONDA_PREFIX"),
    ]
    return _existing(folder for prefix in prefixes for folder in sites_of(prefix))


def own_sites() -> tuple[Path, ...]:
    user = [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
    added = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    return _existing(Path(each) for each in (*added, *user, *site.getsitepackages()) if each)


def python_sites(*starts: Path) -> tuple[Path, ...]:
    return tuple(dict.fromkeys((*project_sites(*starts), *own_sites())))


def sites_of(prefix: Path) -> tuple[Path, ...]:
    return _existing([*sorted(prefix.glob("lib*/*/site-packages")), prefix / "Lib/site-packages"])


def node_modules(*starts: Path) -> tuple[Path, ...]:
    """Nearest first, as Node looks for them."""
    places = (real(start) for start in starts)
    return _existing(up / "node_modules" for place in places for up in (place, *place.parents))


def _variable(name: str) -> list[Path]:
    return [Path(os.environ[name])] if os.environ.get(name) else []


def _existing(folders: Iterable[Path]) -> tuple[Path, ...]:
    return tuple(dict.fromkeys(real(folder) for folder in folders if is_folder(folder)))
