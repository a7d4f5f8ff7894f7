"""A Python file as a page: the docstrings of its public objects."""

import posixpath
from collections.abc import Iterator

from c7score.snippets.docstrings.pages import SUFFIX
from c7score.snippets.docstrings.repository import UNREAD, Origin, folders_above
from c7score.snippets.formats import PageFormat
from c7score.snippets.includes import Includes
from c7score.snippets.parts import Heading, Part


def read_python(text: str, path: str, includes: Includes) -> Iterator[Part]:
    from c7score.snippets.docstrings.lookup import Found
    from c7score.snippets.docstrings.modules import read_module
    from c7score.snippets.docstrings.objects import is_public, object_parts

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
            title = ".".join(filter(None, (dotted, name))) or "Package"
            yield from object_parts(title, Found(module, definition), False, includes)
        if definition.kind == "class":
            waiting += [
                (f"{name}.{key}"[:300], member)
                for key, member in reversed(definition.members.items())
                if is_public(key) or key in ("__init__", "__call__")
            ]


FORMAT = PageFormat("Python", (SUFFIX,), read_python)


def _place_in_package(origin: Origin) -> tuple[str, set[str], bool]:
    """Its dotted name, the names that the packages above it import, and whether it is private.

    A private module's objects are known by the name of the package that offers them.
    """
    sources, page = origin
    folder, file = posixpath.split(page)
    stem = posixpath.splitext(file)[0]
    names = [] if stem == "__init__" else [stem]
    offered: set[str] = set()
    in_package = is_starred = False
    for above in folders_above(folder):
        if not sources.is_file(posixpath.join(above, "__init__.py")):
            break
        in_package = True
        if package := sources.module(above):
            offered.update(each.rpartition(".")[2] for each in package.imports.values())
            is_starred |= any(each.rpartition(".")[2] in names for each in package.stars)
        if above:
            names.insert(0, posixpath.basename(above))
    private = [at for at, name in enumerate(names) if name.startswith("_") and in_package]
    return ".".join(names[: min(private, default=None)]), offered, bool(private) and not is_starred
