"""Find site-packages from folders alone: no interpreter is started."""

import os
import site
import sys
from collections.abc import Sequence
from pathlib import Path

from c7score.languages.manifests import existing, is_file, is_folder, upward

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
    return tuple(dict.fromkeys((*project_sites(starts), *own_sites())))


def sites_of(prefix: Path) -> tuple[Path, ...]:
    return existing([*sorted(prefix.glob("lib*/*/site-packages")), prefix / "Lib/site-packages"])


def _is_the_hooks(prefix: Path) -> bool:
    """pre-commit activates the environment that it made for c7score."""
    return "PRE_COMMIT" in os.environ and prefix.resolve() == Path(sys.prefix).resolve()


def _variable(name: str) -> list[Path]:
    return [Path(os.environ[name])] if os.environ.get(name) else []
