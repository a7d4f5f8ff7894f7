"""Find the package that a wrong name in the library's own npm scope was meant to be."""

import re
from difflib import SequenceMatcher

from c7score.languages.javascript.layout import Layout
from c7score.languages.javascript.workspace import Workspace
from c7score.languages.manifests import read_text

_SCOPED = re.compile(r"(@[\w.~-]+/)[\w.~-]+")
_LIKENESS = 0.85


def meant_member(workspace: Workspace, module: str) -> str:
    """Other repositories publish in the same scope, so the name must be nearly a member's."""
    name = _SCOPED.match(module)
    if not name or workspace.is_installed(name[0]):
        return ""
    scope = [each for each in workspace.layouts if each.name.startswith(name[1])]
    alike = [each.name for each in scope if _is_slip(name[0], each.name)]
    return alike[0] if alike and not any(_is_named_near(each, name[0]) for each in scope) else ""


def _is_slip(written: str, real: str) -> bool:
    """The same words in another order, or one that is misspelt: `preact` is not `react`."""
    ours, theirs = (set(re.split(r"[-_./]", each)) for each in (written, real))
    if len(ours - theirs) != 1 or len(theirs - ours) != 1:
        return ours == theirs
    (wrong,), (right,) = ours - theirs, theirs - ours
    is_spelt_alike = wrong[:1] == right[:1] and f"{wrong}{right}".isalpha()
    return is_spelt_alike and SequenceMatcher(None, wrong, right).ratio() >= _LIKENESS


def _is_named_near(layout: Layout, name: str) -> bool:
    """As a dependency, or as a member that is private or was not chosen."""
    root = layout.root
    folders = (root, *root.parents[:2], *root.parent.iterdir())
    return any(f'"{name}"' in read_text(each / "package.json") for each in folders)
