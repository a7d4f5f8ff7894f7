"""The package in a wheel, an npm tarball or a source distribution."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from c7score.errors import InputError
from c7score.languages.installed import Distribution, distributions
from c7score.languages.manifests import children, is_folder, real, shown
from c7score.languages.model import Package
from c7score.languages.projects import own_packages
from c7score.languages.python.modules import modules_in
from c7score.languages.unpacking import unpack
from c7score.runtime.scratch import explain


class NoCodeError(InputError):
    """A wheel that only requires others."""

    parts: tuple[str, ...] = ()
    version = ""


@contextmanager
def open_archive(data: bytes, name: str) -> Iterator[list[Package]]:
    """The packages have no dependencies, so the same bytes are checked alike on every machine."""
    with ExitStack() as stack:
        try:
            scratch = stack.enter_context(tempfile.TemporaryDirectory(prefix="c7score-"))
            folder = real(Path(scratch)) / "package"
            # It marks the top, above which no manifest can point.
            (folder / ".git").mkdir(parents=True)
            unpack(data, name, folder)
        except (OSError, InputError) as error:
            # The archive is not at fault if there is no room for it.
            raise explain(error.__context__) or explain(error) or error from None
        wheels = [each for each in distributions(folder) if each.info.suffix == ".dist-info"]
        found = [_wheel(wheels[0], name)] if wheels else _project(folder, name)
        yield [replace(each, dependencies=(), origin=name, is_project=False) for each in found]


def _wheel(wheel: Distribution, name: str) -> Package:
    folder = wheel.info.parent
    for kind in ("purelib", "platlib"):
        for each in children(wheel.info.with_suffix(".data") / kind):
            if not (folder / each.name).exists():
                each.rename(folder / each.name)
    if modules := modules_in(folder):
        return wheel.package(modules)
    remedy = f"Give the wheel of {' or '.join(wheel.parts)}, which it requires, or install it"
    error = NoCodeError(
        f"{name} holds no Python modules. {remedy if wheel.parts else 'Install it'} "
        "and give its name."
    )
    error.parts, error.version = tuple(wheel.parts), wheel.version
    raise error


def _project(folder: Path, name: str) -> list[Package]:
    inside = [each for each in children(folder) if each.name not in (".git", "__MACOSX")]
    top = inside[0] if len(inside) == 1 and is_folder(inside[0]) else folder
    try:
        found = own_packages(top)
    except InputError as error:
        raise InputError(f"{name}: {str(error).replace(f'{shown(top)}/', '')}") from None
    if not found:
        raise InputError(
            f"{name} holds no package: it has neither a .dist-info folder nor a package.json "
            "with a name. Give a .whl file, or the .tgz file that `npm pack` writes."
        )
    # A Python project's package.json is there for its tools.
    return [each for each in found if each.language is found[0].language]
