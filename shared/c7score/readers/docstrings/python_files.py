"""A Python file as a page: the docstrings of its public objects."""

import posixpath
from collections.abc import Iterator

from c7score.readers.docstrings.pages import SUFFIX, may_be_namespace
from c7score.readers.docstrings.repository import UNREAD, Origin, folders_above
from c7score.readers.formats import PageFormat
from c7score.readers.includes import Includes
from c7score.readers.parts import Heading, Part


def read_python(text: str, path: str, includes: Includes) -> Iterator[Part]:
    from c7score.readers.docstrings.lookup import Found
    from c7score.readers.docstrings.modules import read_module
    from c7score.readers.docstrings.objects import is_public, object_parts

    origin = includes.origin()
    origin.sources.state(origin.page).is_python = True
    module = read_module(text, origin.page)
    if module.unread:
        includes.warn(module.unread, UNREAD)
    dotted, offered, is_private = _place_in_package(origin)
    yield Heading(0, dotted, 1)
    listed = set(module.exported or ())
    waiting = [
        (name, definition)
        for name, definition in reversed(module.top.members.items())
        if is_public(name) and (name in offered or name in listed or not (listed or is_private))
    ]
    if not is_private:
        waiting.append(("", module.top))
    while waiting:
        name, definition = waiting.pop()
        if definition.is_documented:
            owner = offered.get(name.partition(".")[0], dotted)
            title = ".".join(filter(None, (owner, name))) or "Package"
            yield from object_parts(title, Found(module, definition), False, includes)
        if definition.kind == "class":
            waiting += [
                (f"{name}.{key}"[:300], member)
                for key, member in reversed(definition.members.items())
                if is_public(key) or key in ("__init__", "__call__")
            ]


FORMAT = PageFormat("Python", (SUFFIX,), read_python)


def _place_in_package(origin: Origin) -> tuple[str, dict[str, str], bool]:
    """Its dotted name, the names that the packages above it import, and whether it is private.

    Each imported name comes with its owner: a private module's objects are known by the name of
    the nearest public package that offers them.
    """
    folder, file = posixpath.split(origin.page)
    stem = posixpath.splitext(file)[0]
    packages = _packages(origin, folder)
    names = [posixpath.basename(each) for each in packages if each]
    names += [] if stem == "__init__" else [stem]
    private = [at for at, name in enumerate(names) if name.startswith("_") and packages]
    public = names[: min(private, default=None)]
    offered: dict[str, str] = {}
    is_starred = False
    for depth, above in enumerate(packages, 0 if "" in packages else 1):
        if _is_package(origin, above) and (package := origin.sources.module(above)):
            owner = ".".join(public[:depth] if private else public)
            imported = {each.rpartition(".")[2]: owner for each in package.imports.values()}
            offered = offered | imported if depth <= len(public) else imported | offered
            is_starred |= any(each.rpartition(".")[2] in names[depth:] for each in package.stars)
    return ".".join(public), offered, bool(private) and not is_starred


def _packages(origin: Origin, folder: str) -> list[str]:
    """From the top package down to the folder. Namespace packages may lie between."""
    above = folders_above(folder)
    count = 0
    for at, each in enumerate(above, 1):
        if _is_package(origin, each):
            count = at
        elif not may_be_namespace(each):
            break
    return above[:count][::-1]


def _is_package(origin: Origin, folder: str) -> bool:
    return origin.sources.is_file(posixpath.join(folder, "__init__.py"))
