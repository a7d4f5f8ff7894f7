"""The outline of a Python file: what it defines and imports, and where each docstring is."""

from dataclasses import dataclass, field
from typing import Literal

from c7score.readers.python.source import Docstring, Source

Kind = Literal["module", "class", "function", "attribute"]


@dataclass(eq=False)
class Definition:
    module: "Module"
    kind: Kind
    first: int
    last: int
    """The last line of its signature and docstring."""
    signature: str = ""
    """What follows its name."""
    doc: Docstring | None = None
    parameters: list[tuple[str, Docstring]] = field(default_factory=list)
    """Those that are documented in their annotation, with `Doc`."""
    members: dict[str, "Definition"] = field(default_factory=dict)
    bases: list[str] = field(default_factory=list)
    alias: str = ""
    """The dotted name that is assigned to it."""
    is_overload: bool = False

    @property
    def is_documented(self) -> bool:
        return bool(self.doc or self.parameters)


class Module:
    def __init__(self, source: Source, path: str) -> None:
        self.path, self.lines, self.unread_from = path, source.lines, source.unread_from
        self.top = Definition(self, "module", 1, 1)
        self.imports: dict[str, str] = {}
        """Each name's dotted origin, with leading dots if it is relative."""
        self.stars: list[str] = []
        self.exported: list[str] | None = None
        """Its `__all__`."""
