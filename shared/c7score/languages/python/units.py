"""Parse a Python example that may have prompts, output and elisions. Lines keep their numbers."""

import ast
import re
import textwrap
import warnings
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from keyword import iskeyword

from c7score.code.python_source import statements
from c7score.code.python_versions import oldest_syntax
from c7score.code.tags import NO_LANGUAGE
from c7score.languages.examples import Example
from c7score.languages.outcomes import Verdict
from c7score.languages.python.walking import walk

PREFIX = "c7score_block_"
_PROMPT = re.compile(r"\s*(?:>>>|In \[\d*\]:)(?: |$)")
_CONTINUATION = re.compile(r"\s*\.{3,}:?(?: |$)")
_SHELL = re.compile(r"^([ \t]*)(?:[%!]{1,2}[a-z]|\$ |pip3? install |uv (?:add|pip) ).*", re.M)
_SCRIPT = re.compile(r"^\s*(?://|(?:const|let|var|func|export) [\w{[])|;\s*$|=>", re.MULTILINE)
_ELISION = re.compile(r"\.\.\.|…")
_ELIDED_ARGUMENT = re.compile(r"(?<=[,(])(\s*)(?:\.\.\.|…)(?=\s*[,)])|^([ \t]+)\.\.\.(?=,?$)", re.M)
_ELIDED_ITEM = re.compile(r"^[ \t]++\.\.\.$", re.MULTILINE)
_BINDING = re.compile(
    r"\A\s*+([\w, ()*]++)(?::[^=\n]++)?=(?!=)|^[ \t]*+(\w++) = |\b(?:as|def|class) (\w++)"
    r"|\A\s*+(?:async )?for ([\w, ()*]+?) in\b",
    re.MULTILINE,
)
_PARAMETER = re.compile(r"[(,]\s*+\**+(\w++)")
_MAX_REPAIRS = 12
_MAX_DEPTH = 100
_MAX_LENGTH = 200_000


@dataclass(eq=False)
class Page:
    name: str
    """Its blocks' modules start with it."""
    units: list["Unit"] = field(default_factory=list)
    assigned: set[str] = field(default_factory=set)
    """The attributes that its examples set on any object that may be the library's."""
    assigned_anywhere: set[str] = field(default_factory=set)
    """The attributes that it uses, and that any page sets so."""
    attributes: set[str] = field(default_factory=set)
    """All that they set, and what its classes define."""
    methods: set[str] = field(default_factory=set)
    """Those that its subclasses define."""
    strings: set[str] = field(default_factory=set)
    meanings: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """All that its examples bind each name to, as in `Unit.bound`."""
    sketches: set[str] = field(default_factory=set)
    """The classes of which it may show only a part."""
    subclasses: dict[str, list["Unit"]] = field(default_factory=dict)
    """The blocks that define a class of each name, if it has a base."""


@dataclass(eq=False)
class Unit:
    """An example that parses, and will be given to ty as a module."""

    example: Example
    number: int
    """Its place among the page's units."""
    page: Page
    tree: ast.Module
    lines: list[str]
    is_whole: bool
    """Whether every statement could be read."""
    is_tagged: bool
    verdict: Verdict = field(default_factory=Verdict)
    bound: dict[str, str] = field(default_factory=dict)
    """The names that it leaves for other blocks, each with the path that it imports, if any."""
    starred: set[str] = field(default_factory=set)
    """Those of them that a star imports from the library."""
    used: set[str] = field(default_factory=set)
    """The names that it reads before it has bound them."""
    imports: dict[str, str] = field(default_factory=dict)
    """The dotted path of each name that is nothing but an import."""
    prelude: list[str] = field(default_factory=list)
    """The statements that supply the names that it uses and does not define."""
    undefined: set[str] = field(default_factory=set)
    is_guessing: bool = False
    """One of those names is inferred, or comes from a block that is guessing."""
    depth: int = 0
    """The length of the longest chain of blocks that it builds on."""
    milestone: str = ""
    """The module of the last block on that chain that has ty work out those before it."""
    definitions: set[str] = field(default_factory=set)
    """The paths of the library's definitions that it uses."""
    doubtful: set[str] = field(default_factory=set)
    """The supplied objects whose names the docs also give to other things."""
    missing: str = ""
    """A module that its verdict needs, and that cannot be read."""

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return walk(self.tree)

    @property
    def module(self) -> str:
        return f"{PREFIX}{self.page.name}_{self.number}"


def read(example: Example, page: Page) -> Unit | None:
    """The example's statements, or None if it is not Python."""
    tagged = example.tag not in {*NO_LANGUAGE, "console"}
    if len(example.code) > _MAX_LENGTH:
        return None
    lines = re.split(r"\r?\n", example.code.replace("\f", " "))
    if any(map(_PROMPT.match, lines)):
        lines, tagged = _typed_lines(lines), True
    elif not tagged and (example.tag == "console" or _SCRIPT.search(example.code)):
        return None
    code = oldest_syntax(textwrap.dedent("\n".join(lines).replace("\r", " ")))
    tree, whole = _repaired(code)
    if tree is None and tagged:
        tree = parse(_stand_in(code, opens=False))
    if tree is None or not tree.body:
        return None
    unit = Unit(example, len(page.units), page, tree, lines, whole, tagged)
    return None if len(unit.nodes) >= _MAX_DEPTH - 1 and _too_deep(tree) else unit


def parse(code: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(code, feature_version=(3, 11))


def _typed_lines(lines: list[str]) -> list[str]:
    """What was typed at the prompts. Code above the first prompt is kept, and output is not."""
    first = next(at for at, line in enumerate(lines) if _PROMPT.match(line))
    typed, typing = textwrap.dedent("\n".join(lines[:first])).split("\n")[:first], False
    for line in lines[first:]:
        prompt = _PROMPT.match(line) or (_CONTINUATION.match(line) if typing else None)
        typing = bool(prompt)
        typed.append(line[prompt.end() :] if prompt else "")
    return typed


def _repaired(code: str) -> tuple[ast.Module | None, bool]:
    whole = True
    for attempt in range(_MAX_REPAIRS):
        try:
            return parse(code), whole
        except SyntaxError as error:
            if attempt == 0:
                code = _SHELL.sub(r"\1pass", code)
            elif "forgot a comma" in error.msg and _ELIDED_ITEM.search(code):
                code = _ELIDED_ITEM.sub(r"\g<0>,", code)
            elif "positional argument follows" in error.msg and _ELIDED_ARGUMENT.search(code):
                code = _ELIDED_ARGUMENT.sub(r"\1\2**_", code)
            else:
                code, harmless = _without_error(code, error)
                whole &= harmless
        except (ValueError, RecursionError, MemoryError):
            break
    return None, False


def _without_error(code: str, error: SyntaxError) -> tuple[str, bool]:
    """Supply a missing body, or drop the statement at fault. Say whether nothing was lost."""
    lines, found = code.split("\n"), list(statements(code))
    if head := re.search(r"expected an indented block.* line (\d+)", error.msg):
        last = next((each.line_at() for each in found if each.line_at() >= int(head[1])), 1)
        lines[last - 1] = lines[last - 1].partition(" #")[0] + " ..."
        return "\n".join(lines), True
    before = [each for each in found if each.line <= (error.lineno or 1)]
    if not before:
        return "", False
    faulty = before[-1]
    span = slice(faulty.line - 1, faulty.line_at())
    if faulty.text.startswith("@") and faulty is found[-1] and not faulty.unclosed:
        return f"{code}\n{' ' * faulty.indent}def _(): ...", True
    if error.msg == "unexpected indent" and len(before) > 1:
        # A method or a branch, shown without the line that opens it.
        rest = found[len(before) :]
        end = next((each.line - 1 for each in rest if each.indent < faulty.indent), len(lines))
        part = textwrap.dedent("\n".join(lines[span.start : end]))
        lines[span.start : end] = textwrap.indent(part, " " * before[-2].indent).split("\n")
        if "\n".join(lines) != code:
            return "\n".join(lines), True
    filler = _stand_in("\n".join(lines[span]), opens=faulty.text.endswith(":"))
    lines[span] = [" " * faulty.indent + filler, *[""] * (span.stop - span.start - 1)]
    return "\n".join(lines), bool(_ELISION.match(faulty.text))


def _stand_in(lost: str, *, opens: bool) -> str:
    """A statement for code that does not parse. It makes the names that the code binds unknown."""
    targets = ["".join(each) for each in _BINDING.findall(lost)]
    if opens and re.match(r"\s*(?:async )?def ", lost):
        targets += _PARAMETER.findall(lost)
    # With an open bracket, it is a call such as `connect(host=...`.
    plain = " ".join(each for each in targets if each.count("(") == each.count(")"))
    words = dict.fromkeys(re.findall(r"\w+", plain))
    names = [each for each in words if each.isidentifier() and not iskeyword(each)]
    if not names:
        return "if _:" if opens else "pass"
    if opens:
        return f"with {', '.join(f'_unknown as {name}' for name in names)}:"
    return " = ".join([*names, "_unknown"])


def _too_deep(tree: ast.AST) -> bool:
    """Whether walking it could exhaust the stack."""
    level = [tree]
    for _ in range(_MAX_DEPTH):
        if not (level := [child for node in level for child in ast.iter_child_nodes(node)]):
            return False
    return True
