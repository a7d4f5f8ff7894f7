"""What the checks of names and of calls share."""

import difflib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from c7score.languages.javascript import names
from c7score.languages.javascript.compiler import Program, file_of
from c7score.languages.javascript.exports import Exports
from c7score.languages.javascript.fragments import is_plain_javascript
from c7score.languages.javascript.pages import Unit
from c7score.languages.javascript.shapes import Shape, Shapes
from c7score.languages.javascript.tree import Kind, Node
from c7score.languages.javascript.workspace import Workspace
from c7score.languages.outcomes import Verdict
from c7score.snippets.violations import Use, Violation

INCOMPLETE = "a base class or a dependency of the library is missing"
_MAX_CHOICES = 12


@dataclass
class Context:
    program: Program
    workspace: Workspace
    exports: Exports
    shapes: Shapes
    missing: list[str]
    """The packages that the library's types import, and that are not installed."""


class Review:
    """One unit, and what is needed to judge the compiler's complaints about it."""

    def __init__(self, context: Context, unit: Unit, verdict: Verdict) -> None:
        self.program, self.workspace = context.program, context.workspace
        self.exports, self.shapes, self.unit = context.exports, context.shapes, unit
        tree = self.program.tree(unit.file)
        self.nodes = [node for node in tree.values() if node.end <= len(unit.code)]
        self.words = {node.end: node for node in self.nodes if node.text}
        self.verdict, self.is_plain = verdict, is_plain_javascript(unit.example)
        self.spared: set[Use] = set()
        """The names that the library's types lack, and that may be right all the same."""

    def page_nodes(self) -> Iterator[tuple[Unit, Node]]:
        for unit in self.unit.page.units:
            yield from ((unit, node) for node in self.program.tree(unit.file).values())

    def lacks(self, shape: Shape, name: str) -> bool:
        if name in shape.members or name in self.unit.page.declared:
            return False
        if shape.owner and shape.owner.may_have(name):
            return False
        if shape.incomplete:
            self.verdict.reason = INCOMPLETE
        return not shape.incomplete

    def is_heard_of(self, name: str) -> bool:
        return any(each.declares(name) for each in self.workspace.layouts)

    def may_lag(self, function: Node) -> bool:
        """Whether people wrote its types, so that its code may take more than they say."""
        files = (file_of(each["declaration"]) for each in self.shapes.overloads(function))
        return any(each and each.may_lag for each in map(self.workspace.owner, files))

    def is_only_bound(self, shape: Shape) -> bool:
        calls = (node for _, node in self.page_nodes() if node.kind in (Kind.CALL, Kind.NEW))
        return any(self.shapes.is_only_bound(shape, call) for call in calls)

    def use(self, node: Node) -> Use:
        """Of a name, or of what is called."""
        while not node.text and node.children:
            node = node.children[-1 if node.kind == Kind.ACCESS else 0]
        return Use(self._line(node.end), node.text)

    def at(
        self,
        node: Node,
        rule: str,
        message: str,
        near: str = "",
        *,
        sign: bool = False,
        place: int = 0,
    ) -> Violation:
        found = self.unit.example.violation(rule, self._line(place or node.end), message, near)
        return found._replace(use=self.use(node), has_second_sign=sign)

    def text_after(self, node: Node) -> str:
        """The rest of its line and the next. A unit's own code ends before its last comment."""
        line = self._line(node.end)
        column = node.end - self.unit.code.rfind("\n", 0, node.end) - 1
        return "\n".join(self.unit.fragment.code.split("\n")[line - 1 : line + 1])[column:]

    def _line(self, position: int) -> int:
        return self.unit.code.count("\n", 0, position) + 1


def label_of(node: Node) -> str:
    if node.kind in (Kind.ACCESS, Kind.QUALIFIED_NAME) and node.children[0].text:
        return f"{node.children[0].text}.{node.children[-1].text}"
    while node.kind == Kind.CALL and not names.required(node):
        node = node.children[0]
    last = node.children[-1].text if node.kind == Kind.ACCESS else ""
    return node.text or names.required(node) or last or "this value"


def choices(known: Sequence[str]) -> str:
    more = len(known) - _MAX_CHOICES
    *others, last = [*known[:_MAX_CHOICES], f"{more} more"] if more > 1 else known
    return f"{', '.join(others)} or {last}" if others else last


def nearest(name: str, candidates: Iterable[str]) -> str:
    known = {each.lower(): each for each in candidates if not each.startswith("_")}
    found = difflib.get_close_matches(name.lower(), known, 1, 0.7)
    return known[found[0]] if found else ""
