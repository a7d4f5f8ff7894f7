"""What Sphinx's autodoc and autosummary show of an object, given their options."""

import re
from collections.abc import Mapping
from functools import lru_cache

from c7score.readers.docstrings.members import Members
from c7score.readers.parts import DocstringRequest

_DEFAULTS = re.compile(r"^autodoc_default_(?:options|flags)\b[^=\n]*+=([^\]})]*+)", re.MULTILINE)
_DEFAULT = re.compile(r"""["']?([a-z][\w-]*+)["']?(?:\s*+[:=]\s*+(?:["']([^"']*+)["']|(\w++)))?""")
_CONSTRUCTOR = re.compile(
    r"""^autoclass_content *+= *+["'](?:both|init)|^napoleon_include_init_with_doc *+= *+True""",
    re.MULTILINE,
)


def chosen_members(request: DocstringRequest, conf: str) -> Members:
    """`conf` is the text of `conf.py`, which is never run."""
    defaults, options = _default_options(conf), request.options
    if request.directive == "autosummary":
        if options.keys() & {"recursive", "template"}:
            defaults = {"members": "", **defaults}
        return _members({**defaults, "class-doc-from": "both"}, "recursive" in options)
    merged = {key: value for key, value in defaults.items() if f"no-{key}" not in options}
    for key, value in options.items():
        merged[key] = f"{merged.get(key, '')},{value[1:]}" if value.startswith("+") else value
    if request.directive == "autodoc2-object":
        merged["members"] = ""
    return _members(merged)


@lru_cache(maxsize=4)
def _default_options(text: str) -> Mapping[str, str]:
    text = re.sub(r"#[^\n]*+", "", text)
    defaults = _DEFAULTS.search(text)
    found = _DEFAULT.findall(defaults[1]) if defaults else []
    options = {name.replace("_", "-"): value for name, value, word in found if word != "False"}
    return options | ({"class-doc-from": "both"} if _CONSTRUCTOR.search(text) else {})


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
