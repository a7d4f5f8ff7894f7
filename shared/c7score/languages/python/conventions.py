"""What a name most likely means on a page that does not say: what it does on the others."""

import ast
import builtins
from collections import Counter, defaultdict
from contextlib import suppress

from c7score.languages.python.coverage import exported_names
from c7score.languages.python.library import STANDARD, LibraryIndex, UnreadableError
from c7score.languages.python.units import Unit
from c7score.languages.python.walking import NO_IMPORT, dotted

# A name is taken to be the library's when this share of the docs' definitions of it agree.
_AGREEMENT = 0.8
_LEAST_INSTANCES = 3


def conventions(units: list[Unit], library: LibraryIndex) -> tuple[dict[str, str], dict[str, str]]:
    """What names mean throughout the docs: imports from the library, and its classes' instances."""
    offered: dict[str, str] = {}
    for module in library.modules:
        with suppress(UnreadableError):
            for name in exported_names(library, library.module(module)):
                offered.setdefault(name, f"{module}.{name}")
    meanings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for unit in units:
        for name in unit.bound.keys() - unit.starred:
            meanings[name][unit.bound[name]] += 1
    # A plain word that no example imports could as well be a variable of the reader's.
    called = (node.func for unit in units for node in unit.nodes if isinstance(node, ast.Call))
    functions = {node.id for node in called if isinstance(node, ast.Name)}
    imports = {
        name: path
        for name, path in offered.items()
        if name not in meanings and (name in functions or not name.islower() or "_" in name)
    }
    for name, votes in meanings.items():
        ours = Counter({path: count for path, count in votes.items() if library.owns(path)})
        if ours and ours.total() >= _AGREEMENT * votes.total():
            imports[name] = ours.most_common(1)[0][0]
    imports = {
        name: path
        for name, path in imports.items()
        if name not in STANDARD and name != "*" and not hasattr(builtins, name)
    } | {name: name for name in library.modules if "." not in name}
    return imports, _instances(units, library, imports)


def _instances(units: list[Unit], library: LibraryIndex, usual: dict[str, str]) -> dict[str, str]:
    """Such as `app`, where the docs keep writing `app = Flask(...)`."""
    classes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for unit in units:
        imports = usual | unit.imports
        for node in unit.nodes:
            match node:
                case ast.Assign([ast.Name(name)], ast.Call(called)):
                    path = dotted(called, imports) or NO_IMPORT
                    # A function such as `create_app()` says nothing either way.
                    if ast.unparse(called).rpartition(".")[2][:1].isupper():
                        classes[name][path if library.owns(path) else NO_IMPORT] += 1
    found = {}
    for name, votes in classes.items():
        path, count = votes.most_common(1)[0]
        if path and count >= max(_LEAST_INSTANCES, _AGREEMENT * votes.total()):
            found[name] = path
    return found
