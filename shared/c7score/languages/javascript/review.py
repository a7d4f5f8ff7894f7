"""What the checks of names and of calls share."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass

from c7score.languages.javascript import names
from c7score.languages.javascript.compiler import Program
from c7score.languages.javascript.exports import Exports
from c7score.languages.javascript.pages import Unit
from c7score.languages.javascript.shapes import Shape, Shapes
from c7score.languages.javascript.tree import Kind, Node
from c7score.languages.javascript.workspace import Workspace
from c7score.snippets.violations import Violation


@dataclass
class Context:
    program: Program
    workspace: Workspace
    exports: Exports
    shapes: Shapes


class Review:
    """One unit, and what is needed to judge the compiler's complaints about it."""

    def __init__(self, context: Context, unit: Unit) -> None:
        self.program, self.workspace = context.program, context.workspace
        self.exports, self.shapes, self.unit = context.exports, context.shapes, unit
        tree = self.program.tree(unit.file)
        self.nodes = [node for node in tree.values() if node.end <= len(unit.code)]
        self.words = {node.end: node for node in self.nodes if node.text}
        self.incomplete = False
        """A missing dependency prevented a verdict."""

    def lacks(self, shape: Shape, name: str) -> bool:
        if name in shape.members or name in self.unit.page.declared:
            return False
        if shape.owner and shape.owner.may_have(name):
            return False
        self.incomplete |= shape.incomplete
        return not shape.incomplete

    def at(self, position: int, rule: str, message: str, suggestion: str = "") -> Violation:
        line = self.unit.code.count("\n", 0, position) + 1
        return self.unit.fragment.example.violation(rule, line, message, suggestion)


def label_of(node: Node) -> str:
    if node.kind in (Kind.ACCESS, Kind.QUALIFIED_NAME) and node.children[0].text:
        return f"{node.children[0].text}.{node.children[-1].text}"
    while node.kind == Kind.CALL and not names.required(node):
        node = node.children[0]
    last = node.children[-1].text if node.kind == Kind.ACCESS else ""
    return node.text or names.required(node) or last or "this value"


def nearest(name: str, candidates: Iterable[str]) -> str:
    known = {each.lower(): each for each in candidates if not each.startswith("_")}
    found = difflib.get_close_matches(name.lower(), known, 1, 0.7)
    return known[found[0]] if found else ""
