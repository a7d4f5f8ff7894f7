"""What mkdocstrings' Python handler shows of an object, given its options."""

import re
from collections.abc import Callable
from fnmatch import fnmatchcase
from functools import lru_cache
from textwrap import dedent
from typing import Any

from c7score.readers.docstrings.members import Members, is_public
from c7score.readers.includes import Includes
from c7score.readers.markdown.reader import read_yaml
from c7score.readers.parts import DocstringRequest

Options = dict[str, Any]

_DEFAULT_FILTERS = ["!^_[^_]"]
_MAX_FILTERS, _MAX_FILTER = 50, 200
_GROUP = re.compile(r"([^()|]*+)\((?:\?:)?([^()]*+)\)([^()|]*+)")
_WILDCARDS = {".*": "*", ".+": "?*", ".": "?", "[^": "[!", r"\.": ".", r"\w+": "?*", r"\w*": "*"}
_WILDCARD = re.compile("|".join(map(re.escape, _WILDCARDS)))


def chosen_members(request: DocstringRequest, includes: Includes) -> Members | None:
    """None if the request is for the handler of another language."""
    name, line = request.argument[:200], request.line
    fields = read_yaml(dedent(request.body.expandtabs(4)))
    if fields is None:
        includes.warn(line, f"the options of {name} were not applied. Make them valid YAML.")
    elif fields.get("handler", "python") != "python":
        includes.warn(line, f"{name} was not read: only Python's docstrings are.")
        return None
    config = includes.python.nearest_text(includes.path, "mkdocs.yml", "mkdocs.yaml")
    return _members(_default_options(config) | _handler_options(fields))


@lru_cache(maxsize=4)
def _default_options(text: str) -> Options:
    plugins = (read_yaml(text) or {}).get("plugins")
    for plugin in plugins if isinstance(plugins, list) else [plugins]:
        if handler := _at(plugin, "mkdocstrings", "handlers", "python"):
            return _handler_options(handler)
    return {}


def _handler_options(handler: object) -> Options:
    """Early releases of mkdocstrings kept them under two other keys."""
    keys = ("selection", "rendering", "options")
    return {name: value for key in keys for name, value in _at(handler, key).items()}


def _at(value: object, *keys: str) -> Options:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def _members(options: Options) -> Members:
    def is_on(key: str, default: str = "false") -> bool:
        value = options.get(key, default)
        return bool(value) and str(value).lower() not in ("false", "no", "off")

    named = options.get("members")
    is_listed = isinstance(named, list)
    return Members(
        every=not is_listed and is_on("members", "true"),
        named=tuple(map(str, named)) if isinstance(named, list) else (),
        is_wanted=_filter(options.get("filters", _DEFAULT_FILTERS)),
        undocumented=is_on("show_if_no_docstring"),
        inherited=is_on("inherited_members"),
        submodules=is_on("show_submodules"),
        constructor=is_on("merge_init_into_class"),
    )


def _filter(filters: object) -> Callable[[str], bool]:
    """The last filter that matches decides. If none excludes, a name must match one."""
    if not isinstance(filters, list):
        return is_public if filters == "public" else lambda name: True
    written = [str(each)[:_MAX_FILTER] for each in filters[:_MAX_FILTERS]]
    rules = [(not each.startswith("!"), _globs(each.removeprefix("!"))) for each in written]
    otherwise = not rules or not all(keeps for keeps, _ in rules)

    def is_wanted(name: str) -> bool:
        matching = (
            keeps for keeps, globs in rules[::-1] if any(fnmatchcase(name, g) for g in globs)
        )
        return next(matching, otherwise)

    return is_wanted


def _globs(pattern: str) -> list[str]:
    """Filters are simple regular expressions. As globs, none of them can take exponential time."""
    choices = pattern.split("|")
    if group := _GROUP.fullmatch(pattern):
        choices = [group[1] + each + group[3] for each in group[2].split("|")]
    globs = (_WILDCARD.sub(lambda found: _WILDCARDS[found[0]], each) for each in choices)
    return [f"*{each}*".removeprefix("*^").removesuffix("$*") for each in globs]
