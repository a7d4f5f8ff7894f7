"""The set-up that a Sphinx site declares for all its examples. `conf.py` is never run."""

import ast
import posixpath
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from textwrap import dedent

from c7score.errors import InputError
from c7score.readers.python.source import Source
from c7score.snippets.model import Setup
from c7score.sources.including import Files
from c7score.sources.trees import path_from_root

_SETTING = "doctest_global_setup"


def global_setup(files: Files, pages: Iterable[str]) -> tuple[Setup, ...]:
    """From the `conf.py` with this setting that is above the most pages, and nearest to them."""
    folders = Counter(up for page in pages for up in path_from_root(posixpath.dirname(page)))
    for folder in sorted(folders, key=lambda each: (-folders[each], -len(each), each)):
        path, data = posixpath.join(folder, "conf.py"), b""
        # What `files` reads is uploaded too, and another conf.py may hold an application's secrets.
        with suppress(InputError):
            data = files.tree.read(path) if files.tree.is_file(path) else b""
        if _SETTING.encode() in data:
            code = dedent(_assigned(files.python.nearest_text(path, "conf.py"))).strip()
            return (Setup("python", code),) if code else ()
    return ()


def _assigned(conf: str) -> str:
    for node in reversed(Source(conf).tree.body):
        match node:
            case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)) if name == _SETTING:
                return _string(node.value)
    return ""


def _string(node: ast.expr | None) -> str:
    match node:
        case ast.Call(ast.Name("dedent") | ast.Attribute(attr="dedent"), [argument]):
            return _string(argument)
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""
