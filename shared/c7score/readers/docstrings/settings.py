"""The options that a site sets for all its docstrings. Neither file is run."""

import posixpath
import re
from collections.abc import Callable
from typing import Any

from c7score.readers.docstrings.repository import Origin, folders_above

Options = dict[str, Any]

_MAX_YAML = 200_000
_DEFAULTS = re.compile(r"^autodoc_default_(?:options|flags)\b[^=\n]*+=([^\]})]*+)", re.MULTILINE)
_DEFAULT = re.compile(r"""["']?([a-z][\w-]*+)["']?(?:\s*+[:=]\s*+(?:["']([^"']*+)["']|(\w++)))?""")
_CONSTRUCTOR = re.compile(
    r"""^autoclass_content *+= *+["'](?:both|init)|^napoleon_include_init_with_doc *+= *+True""",
    re.MULTILINE,
)


def sphinx_options(origin: Origin) -> Options:
    return _nearest(origin, ("conf.py",), _read_conf)


def mkdocs_options(origin: Origin) -> Options:
    return _nearest(origin, ("mkdocs.yml", "mkdocs.yaml"), _read_mkdocs)


def read_yaml(text: str) -> Options | None:
    import yaml

    try:
        # The base loader builds strings, lists and mappings, and nothing else.
        fields = yaml.load(text[:_MAX_YAML], yaml.BaseLoader) or {}
    except (yaml.YAMLError, RecursionError, ValueError):
        return None
    return fields if isinstance(fields, dict) else None


def handler_options(handler: object) -> Options:
    """Early releases of mkdocstrings kept them under two other keys."""
    keys = ("selection", "rendering", "options")
    return {name: value for key in keys for name, value in _at(handler, key).items()}


def _nearest(origin: Origin, names: tuple[str, ...], read: Callable[[str], Options]) -> Options:
    sources, page = origin
    folders = folders_above(posixpath.dirname(page))
    paths = (posixpath.join(folder, name) for folder in folders for name in names)
    path = next(filter(sources.is_file, paths), None)
    if path and path not in sources.settings:
        sources.settings[path] = read(sources.text(path) or "")
    return sources.settings[path] if path else {}


def _read_conf(text: str) -> Options:
    text = re.sub(r"#[^\n]*+", "", text)
    defaults = _DEFAULTS.search(text)
    found = _DEFAULT.findall(defaults[1]) if defaults else []
    options = {name.replace("_", "-"): value for name, value, word in found if word != "False"}
    return options | ({"class-doc-from": "both"} if _CONSTRUCTOR.search(text) else {})


def _read_mkdocs(text: str) -> Options:
    plugins = (read_yaml(text) or {}).get("plugins")
    for plugin in plugins if isinstance(plugins, list) else [plugins]:
        if handler := _at(plugin, "mkdocstrings", "handlers", "python"):
            return handler_options(handler)
    return {}


def _at(value: object, *keys: str) -> Options:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}
