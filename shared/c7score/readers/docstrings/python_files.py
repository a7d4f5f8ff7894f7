"""A Python file as a page: the docstrings of its public objects."""

import posixpath
from collections.abc import Iterator

from c7score.readers.docstrings.members import is_public
from c7score.readers.docstrings.pages import SUFFIX, may_be_namespace
from c7score.readers.docstrings.styles import object_section
from c7score.readers.formats import PageFormat
from c7score.readers.includes import Includes
from c7score.readers.parts import Heading, Part
from c7score.readers.python.repository import PythonSources, folders_above


def read_python(text: str, path: str, includes: Includes) -> Iterator[Part]:
    """Directives in the docstrings are not expanded, as each object is read from its own file."""
    module = includes.python.read_module(text, includes.path)
    dotted, imported_by, is_private = _place_in_package(includes.python, includes.path)
    yield Heading(0, dotted, 1)
    listed = set(module.exported or ())
    waiting = [
        (name, definition)
        for name, definition in reversed(module.top.members.items())
        if is_public(name) and (name in imported_by or name in listed or not (listed or is_private))
    ]
    if not is_private:
        waiting.append(("", module.top))
    while waiting:
        name, definition = waiting.pop()
        if definition.is_documented:
            owner = imported_by.get(name.partition(".")[0], dotted)
            title = ".".join(filter(None, (owner, name))) or "Package"
            yield object_section(title, definition, False, includes)
        if definition.kind == "class":
            waiting += [
                (f"{name}.{key}"[:300], member)
                for key, member in reversed(definition.members.items())
                if is_public(key) or key in ("__init__", "__call__")
            ]


FORMAT = PageFormat("Python", (SUFFIX,), read_python)


def _place_in_package(sources: PythonSources, path: str) -> tuple[str, dict[str, str], bool]:
    """Its dotted name, the names that the packages above it import, and whether it is private.

    Each imported name comes with its owner: a private module's objects are known by the name of
    the nearest public package that imports them.
    """
    folder, file = posixpath.split(path)
    stem = posixpath.splitext(file)[0]
    packages = _packages(sources, folder)
    names = [posixpath.basename(each) for each in packages if each]
    names += [] if stem == "__init__" else [stem]
    private = [at for at, name in enumerate(names) if name.startswith("_") and packages]
    public = names[: min(private, default=None)]
    imported_by: dict[str, str] = {}
    is_starred = False
    for depth, above in enumerate(packages, 0 if "" in packages else 1):
        if _is_package(sources, above) and (package := sources.module(above)):
            owner = ".".join(public[:depth] if private else public)
            imported = {each.rpartition(".")[2]: owner for each in package.imports.values()}
            imported_by = imported_by | imported if depth <= len(public) else imported | imported_by
            is_starred |= any(each.rpartition(".")[2] in names[depth:] for each in package.stars)
    return ".".join(public), imported_by, bool(private) and not is_starred


def _packages(sources: PythonSources, folder: str) -> list[str]:
    """From the top package down to the folder. Namespace packages may lie between."""
    above = folders_above(folder)
    count = 0
    for at, each in enumerate(above, 1):
        if _is_package(sources, each):
            count = at
        elif not may_be_namespace(each):
            break
    return above[:count][::-1]


def _is_package(sources: PythonSources, folder: str) -> bool:
    return sources.is_file(posixpath.join(folder, "__init__.py"))
