"""Find the pinned TypeScript compiler: in a folder, in the user's cache, or by one download."""

import base64
import hashlib
import os
import platform
import shutil
import subprocess
import sys
import tarfile
import tempfile
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from c7score.errors import InputError, ServiceError
from c7score.runtime.children import child
from c7score.runtime.scratch import check_room

VERSION = "7.1.2"
# Never read from .env or a settings file: those come with a repository, and this names a program.
VARIABLE = "C7SCORE_TYPESCRIPT_DIR"
_SECONDS = 120
_SHA512 = {
    "darwin-arm64": (
        "ROVgh8dtipoZEPF/9iT0KXjmSYYqEvJkE0lZ04hCOXuJM7aaZk/cqorkjTTxTg5flNNmgTkinIMKLso7xsqQAA=="
    ),
    "darwin-x64": (
        "M6lYqP/RRk/R7qhC1/1w529Ta9j+xPmPC07VVqJffPRDcSeV6gapFu3z6kpjv8pt5D3ukjjonG7OZ+6laa4A9Q=="
    ),
    "linux-arm64": (
        "zq0kYEeJC23DfgGqh8muxOJEAhNxbWpsHpjz1iSex7sO7mX5tGZsLPmIGQO7IkJPQYNLxSQRX4FHpvH094uT1w=="
    ),
    "linux-x64": (
        "LSv/JtN5OWFCbptROBUlqgGaYF1f7oF8jDCvrZiGIUQJZZEfCWI6QPVzV3L/o8at0PavPSzrjVhfUPdpJvg0cg=="
    ),
    "win32-arm64": (
        "rX04yghyJ/j+MHeTZ4tF+UEGxJd5ou3vN8/MhEP1HyiGwxDx+di6AWv7jfQppBW5L31d9eIraIgkI64SDwYiFA=="
    ),
    "win32-x64": (
        "SNVdGaIOq1Ju3DwgbFp6ZgO3mLjR2Glav8VZkTVcfl3yrVVnU5XXKHLHzSNuuQzh/eB72A/+ekqeJ3vr8ofvgQ=="
    ),
}


def compiler_folder() -> Path:
    """Where the compiler is looked for. It may not be there yet."""
    if given := os.environ.get(VARIABLE, "").strip():
        return Path(given).absolute()
    return user_cache_path("c7score") / f"typescript-{VERSION}-{_this_platform()}"


def find_compiler() -> Path:
    """Return the executable, asking npm for it only if it is not on this machine."""
    folder, target = compiler_folder(), _this_platform()
    if found := _executable(folder):
        return found
    if os.environ.get(VARIABLE, "").strip():
        raise InputError(f"{VARIABLE} is {folder}, which has no lib/tsc. {_manually(target)}")
    if not folder.exists():
        download(target, folder)
    if found := _executable(folder):
        return found
    raise InputError(f"{folder} is damaged. Delete it to download the TypeScript compiler again.")


def download(target: str, folder: Path) -> None:
    """Put the compiler for a platform such as `linux-x64` in a new folder, whole or not at all."""
    # Outside any project, so that only the user's own npm settings apply.
    with tempfile.TemporaryDirectory(prefix="c7score-") as scratch:
        archive = _pack(target, Path(scratch))
        try:
            folder.parent.mkdir(parents=True, exist_ok=True)
            with (
                tempfile.TemporaryDirectory(dir=folder.parent) as staging,
                tarfile.open(archive) as tar,
            ):
                tar.extraction_filter = getattr(tarfile, "data_filter", None)
                tar.extractall(staging)
                Path(staging, "package").rename(folder)
        except OSError as error:
            # Another run may have got there first.
            if not _executable(folder):
                raise _failure(target, f"{folder} cannot be written: {error.strerror}") from error


def _pack(target: str, scratch: Path) -> Path:
    if target not in _SHA512:
        raise _failure(target, f"no build is pinned for {target}")
    if not (npm := shutil.which("npm")):
        raise _failure(target, "npm is not installed")
    # npm looks upwards for a project, and would read the .npmrc of one that it found.
    (scratch / "package.json").write_text("{}")
    flags = ["--silent", "--ignore-scripts", "--no-update-notifier", "--fetch-retries=0"]
    # Node keeps a cache of its own in the temporary folder.
    environment = os.environ | {"TMPDIR": str(scratch)}
    quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    archive = None
    with (
        suppress(subprocess.TimeoutExpired, OSError),
        child([npm, "pack", _spec(target), *flags], cwd=scratch, env=environment, **quiet) as pack,
    ):
        archive = None if pack.wait(_SECONDS) else next(scratch.glob("*.tgz"), None)
    if not archive:
        check_room(scratch)
        raise _failure(target, "`npm pack` failed")
    if hashlib.sha512(archive.read_bytes()).digest() != base64.b64decode(_SHA512[target]):
        raise _failure(target, "npm gave a file that does not match the pinned hash")
    return archive


def _executable(folder: Path) -> Path | None:
    name = "tsc.exe" if sys.platform == "win32" else "tsc"
    places = (folder / "lib" / name, folder / "package" / "lib" / name, folder / name)
    return next(filter(os.path.isfile, places), None)


def _this_platform() -> str:
    machine = platform.machine().lower()
    names = {"x86_64": "x64", "amd64": "x64", "aarch64": "arm64"}
    return f"{sys.platform}-{names.get(machine, machine)}"


def _spec(target: str) -> str:
    return f"@typescript/typescript-{target}@{VERSION}"


def _manually(target: str) -> str:
    return (
        f"To install it by hand, unpack the npm package {_spec(target)}, "
        f"and set {VARIABLE} to its folder."
    )


def _failure(target: str, cause: str) -> ServiceError:
    return ServiceError(
        f"the TypeScript compiler could not be downloaded ({cause}). With npm and a connection, "
        f"run `c7score model --typescript`. {_manually(target)}"
    )
