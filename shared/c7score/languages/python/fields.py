"""The keywords that the library declares as fields: of a pydantic model, or of typed `**kwargs`.

Any word that the declaring modules quote counts too, since it may be an alias or an old name.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from griffe import Attribute, Class, ExprSubscript, Function, Object, ParameterKind

from c7score.languages.python.library import LibraryIndex, UnreadableError
from c7score.languages.python.signatures import is_plain, metaclass_path

_MODELS = {"pydantic.main.BaseModel", "pydantic.v1.main.BaseModel"}
_TAKES_OTHERS = re.compile(
    r"""def __(?:init|new)__|alias_generator|alias *= *+(?!["'])|class Config\("""
    r"""|(?:model|root)_validator\([^)]*(?:before|wrap|pre)"""
    r"""|\bextra["']? *[=:] *+(?!\S*(?:forbid|ignore))|model_config.*= *+(?!ConfigDict\(\s*\w|\{)"""
)
_QUOTED = re.compile(r"""["']([\w-]++)["']""")


class Keywords(NamedTuple):
    declared: set[str]
    tolerated: frozenset[str] = frozenset()
    """Not reported, and not offered either."""


def of_model(library: LibraryIndex, model: Class) -> Keywords | None:
    """None if it is not the library's pydantic model, or if it may take any keyword."""
    if not library.owns(model.path):
        return None
    with suppress(UnreadableError):
        classes = [*library.ancestors(model)]
        own = [each for each in classes if each.path not in _MODELS]
        if own != classes and all(_is_closed(library, each) for each in own):
            return Keywords(_fields(own), quoted_words(library, own))
    return None


def of_kwargs(library: LibraryIndex, function: Function) -> Keywords | None:
    """None unless the function takes `**kwargs: Unpack[Options]`, and all of that can be read."""
    rest = (each for each in function.parameters if each.kind is ParameterKind.var_keyword)
    typed = next((each.annotation for each in rest), None)
    if not (isinstance(typed, ExprSubscript) and typed.canonical_name == "Unpack"):
        return None
    with suppress(UnreadableError):
        options = library.resolve(getattr(typed.slice, "canonical_path", ""))
        if isinstance(options, Class) and is_plain(function) and not function.overloads:
            classes = [*library.ancestors(options)]
            if all(_is_closed(library, each) for each in classes):
                named = {each.name for each in function.parameters if each.annotation is not typed}
                quoted = quoted_words(library, [function, *classes])
                return Keywords(named | _fields(classes), quoted)
    return None


def _is_closed(library: LibraryIndex, owner: Class) -> bool:
    """Whether its fields are all in its body and its bases, and it takes nothing else."""
    paths = [getattr(each, "canonical_path", "") for each in owner.bases]
    unread = sum(not each.startswith("typing") for each in paths) - len([*library.bases(owner)])
    is_changed = owner.decorators or metaclass_path(owner) or "extra_items" in owner.keywords
    is_open = unread or is_changed or _TAKES_OTHERS.search(library.source(owner))
    return library.owns(owner.path) and not is_open


def _fields(classes: Iterable[Class]) -> set[str]:
    members = (member for each in classes for member in each.members.values())
    names = {e.name for e in members if isinstance(e, Attribute) and "property" not in e.labels}
    return names - {"model_config"}


def quoted_words(library: LibraryIndex, definitions: Iterable[Object]) -> frozenset[str]:
    modules = {each.module for each in definitions}
    return frozenset(word for each in modules for word in _QUOTED.findall(library.source(each)))
