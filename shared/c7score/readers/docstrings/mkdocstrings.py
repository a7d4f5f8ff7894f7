"""What mkdocstrings' Python handler shows of an object, given its options."""

import re
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from textwrap import dedent

from c7score.readers.docstrings.objects import Expansion, Members, is_public
from c7score.readers.docstrings.settings import Options, handler_options, mkdocs_options, read_yaml
from c7score.readers.includes import Includes
from c7score.readers.parts import Part

_DEFAULT_FILTERS = ["!^_[^_]"]
_MAX_FILTERS, _MAX_FILTER = 50, 200
_GROUP = re.compile(r"([^()|]*+)\((?:\?:)?([^()]*+)\)([^()|]*+)")
_WILDCARDS = {".*": "*", ".+": "?*", ".": "?", "[^": "[!", r"\.": ".", r"\w+": "?*", r"\w*": "*"}
_WILDCARD = re.compile("|".join(map(re.escape, _WILDCARDS)))


def expand(name: str, written: str, line: int, includes: Includes) -> Iterator[Part]:
    fields = read_yaml(dedent(written.expandtabs(4))) if written.strip() else {}
    if fields is None:
        includes.warn(line, f"the options of {name[:200]} were not applied. Make them valid YAML.")
    elif fields.get("handler", "python") != "python":
        includes.warn(line, f"{name[:200]} was not read: only Python's docstrings are.")
        return
    expansion = Expansion(includes, line, is_markdown=True)
    if found := expansion.lookup.find(name):
        options = mkdocs_options(includes.origin()) | handler_options(fields)
        yield from expansion.document(name, found, _members(options))
    else:
        expansion.report_missing(name)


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
