"""Sphinx's autodoc and autosummary directives."""

import re
from collections.abc import Iterator, Mapping

from c7score.readers.docstrings.lookup import Found
from c7score.readers.docstrings.objects import Expansion, Members
from c7score.readers.docstrings.settings import sphinx_options
from c7score.readers.includes import Includes
from c7score.readers.parts import Part, Text
from c7score.readers.rst.reader import plain

_NAME = re.compile(r"\s*+~?([\w.]*+)")


def expand(
    directive: str, argument: str, options: Mapping[str, str], line: int, includes: Includes
) -> Iterator[Part]:
    expansion = Expansion(includes, line, is_markdown=directive == "autodoc2-object")
    name = _name(argument)
    if directive == "automodule":
        expansion.state.module, found = name, expansion.lookup.find(name)
    else:
        name, found = _find(expansion, name)
    if found is None:
        expansion.report_missing(name or directive)
        return
    defaults = sphinx_options(includes.origin())
    merged = {key: value for key, value in defaults.items() if f"no-{key}" not in options}
    for key, value in options.items():
        merged[key] = f"{merged.get(key, '')},{value[1:]}" if value.startswith("+") else value
    if directive == "autodoc2-object":
        merged["members"] = ""
    yield from expansion.document(name, found, _members(merged))


def summarize(
    body: str, options: Mapping[str, str], line: int, includes: Includes
) -> Iterator[Part]:
    """With `toctree` Sphinx writes a page for each name. Without, it shows their first lines."""
    expansion = Expansion(includes, line, is_markdown=False)
    defaults = sphinx_options(includes.origin())
    if options.keys() & {"recursive", "template"}:
        defaults = {"members": "", **defaults}
    members = _members({**defaults, "class-doc-from": "both"}, "recursive" in options)
    for written in filter(None, (_name(row).strip(".") for row in body.split("\n"))):
        name, found = _find(expansion, written)
        if found is None:
            expansion.report_missing(name)
        elif "toctree" in options:
            yield from expansion.document(name, found, members)
        elif doc := found.definition.doc:
            summary = " ".join(doc.text.strip().partition("\n\n")[0].split())
            yield Text(f"`{name}`: {plain(summary)}", line)


def _name(argument: str) -> str:
    found = _NAME.match(argument.replace("::", "."))
    return found[1] if found else ""


def _find(expansion: Expansion, name: str) -> tuple[str, Found | None]:
    """A name may be given from the class around it, from the current module, or in full."""
    module, owner = expansion.state.module, expansion.state.owner
    prefixes = [(module, owner), (owner,)] if owner else []
    prefixes += [(module,), ()]
    names = [".".join(filter(None, (*prefix, name))) for prefix in prefixes]
    for each in dict.fromkeys(names):
        if found := expansion.lookup.find(each):
            return each, found
    return (name if "." in name else names[0]), None


def _members(options: Mapping[str, str], submodules: bool = False) -> Members:
    def listed(key: str) -> list[str]:
        return re.findall(r"[\w.]++", options.get(key, ""))

    named, excluded = listed("members"), set(listed("exclude-members"))
    private, special = set(listed("private-members")), set(listed("special-members"))

    def is_wanted(name: str) -> bool:
        if name in excluded or not name.startswith("_"):
            return name not in excluded
        if name.startswith("__") and name.endswith("__"):
            return name in special if special else "special-members" in options
        return name in private if private else "private-members" in options

    return Members(
        every=not named and bool(options.keys() & {"members", "inherited-members"}),
        named=tuple(name for name in named if name not in excluded),
        is_wanted=is_wanted,
        undocumented="undoc-members" in options,
        inherited="inherited-members" in options,
        imported="imported-members" in options,
        submodules=submodules,
        constructor="__init__" in special or options.get("class-doc-from") in ("both", "init"),
        follows_all="ignore-module-all" not in options,
    )
