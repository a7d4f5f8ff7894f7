"""Refuse an output that cannot be written or would replace an input, before any work is done."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from c7score.errors import InputError
from c7score.runtime.atomic import is_stream
from c7score.text.decoding import decode
from c7score.text.own_files import PROBE, REPORT, own_kind

if TYPE_CHECKING:
    from c7score.pipeline.opening import PackageChoice

_CODE = re.compile(r".*\.(?:pyi?|[cm]?[jt]sx?)|tsconfig.*\.json")
_SETTINGS = (".env", "c7score.toml", "context7.json", ".gitignore")


def check_outputs(
    outputs: Iterable[Path | None], *inputs: Path | str | None, package: "PackageChoice" = None
) -> None:
    """None among `outputs` is standard output. `inputs` are what the command was told to read."""
    named = [_path(each) for each in inputs if each]
    given = {_identity(each) for each in [*named, *([Path(package)] if package else [])]}
    written: dict[object, Path] = {}
    for output in outputs:
        path = output or Path("/dev/stdout")
        identity = _identity(path)
        # Several reports may go to one stream, but in one file the last would replace the rest.
        if identity in written and not (is_stream(path) and is_stream(written[identity])):
            raise InputError(
                f"two outputs would go to one file: {written[identity]} and {path}. "
                "Give each its own."
            )
        written[identity] = path
        if output is None:
            continue
        if os.path.isdir(output):  # noqa: PTH112 (Path.is_dir can raise)
            raise InputError(f"the output {output} is a folder. Give a file's name.")
        is_file = not is_stream(output) or os.path.isfile(output)  # noqa: PTH113
        if (is_file and identity in given) or _is_implied_input(output, named, package):
            raise InputError(f"the output {output} is one of the inputs. Give another name.")
        if not os.path.isdir(output.parent):  # noqa: PTH112
            raise InputError(f"the output {output}: the folder {output.parent} does not exist.")


def start_of(path: Path) -> str:
    """The start of a regular file's text, or nothing."""
    with suppress(OSError, InputError):
        if not is_stream(path):
            with path.open("rb") as stream:
                return decode(stream.read(PROBE), str(path))
    return ""


def _path(argument: Path | str) -> Path:
    return Path("/dev/stdin" if argument == "-" else os.path.expanduser(argument))  # noqa: PTH111


def _identity(path: Path) -> object:
    """The same for every name of a file, links of both kinds included."""
    try:
        status = path.stat()
    except OSError:
        return os.path.realpath(path)
    return status.st_dev, status.st_ino


def _is_implied_input(output: Path, named: list[Path], package: "PackageChoice") -> bool:
    """Finding every input means reading the docs, so it is done only if something could be lost."""
    if is_stream(output) or not os.path.isfile(output):  # noqa: PTH113
        return False
    text = start_of(output)
    is_blank = not output.stat().st_size and not _CODE.fullmatch(output.resolve().name)
    if is_blank or own_kind(text) == REPORT:
        return False
    return _identity(output) in map(_identity, _implied_inputs(named, package, text))


def _implied_inputs(named: list[Path], package: "PackageChoice", text: str) -> Iterator[Path]:
    """`text` is the output's. It decides whether a name such as notes.txt is that of a page."""
    from c7score.pipeline.opening import find_packages
    from c7score.settings import Settings
    from c7score.sources.files import files_read
    from c7score.sources.selection import is_page_file

    settings = Settings.load()
    yield from _project_files(Path.cwd())
    yield from settings.questions_dir.glob("*.txt")
    if settings.google_credentials:
        yield Path(settings.google_credentials.get_secret_value())
    package = settings.package if package is None else package
    if package:
        yield Path(package)
    for source in (each for each in named if os.path.isdir(each) or not is_stream(each)):  # noqa: PTH112
        yield from _project_files(source)
        yield from (each for each in _files_in(source) if is_page_file(each.name, text))
        # An input that cannot be read ends the run with its own error, before anything is written.
        with suppress(InputError):
            yield from files_read(source)
        with suppress(InputError), ExitStack() as stack:
            for found in find_packages(package, source, stack):
                yield from _project_files(found.root)
                for each in _files_in(found.root):
                    top = each.relative_to(found.root).parts[0]
                    if top in found.modules or _CODE.fullmatch(each.name):
                        yield each


def _project_files(start: Path) -> Iterator[Path]:
    from c7score.languages.table import manifest_names

    place = Path(os.path.realpath(start))
    return (up / name for up in (place, *place.parents) for name in (*_SETTINGS, *manifest_names()))


def _files_in(folder: Path) -> Iterator[Path]:
    return (Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
