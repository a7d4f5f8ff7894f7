"""Rewrite a block as a module that asks ty about each attribute, call and import on its own line.

Before the statement `app.run(port=80)` come, for its attribute and then for its call:

    _probe_1 = app            _probe_2 = app.run
    _describe(_probe_1)       _describe(_probe_2)
    _probe_1.run              _probe_2(port=80)
    _probe_1.c7score_canary

So each of ty's messages belongs to one known use, and only a literal argument's type raises one.
If ty accepts the made-up attribute too, its silence on the real one proves nothing. A loop, an
index or `len` is asked about as the attributes that it needs, such as `__len__`.
"""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field

from c7score.languages.outcomes import DEPRECATED
from c7score.languages.python.operations import Operation, operations
from c7score.languages.python.units import Unit
from c7score.languages.python.walking import bindings, children, dotted, root_of
from c7score.snippets.violations import Use

SUPPORT = "c7score_support"
CANARY = "c7score_canary"
_COMMON_BUILTINS = {"print", "len", "str", "int", "dict", "list", "open", "range", "super"}
_DISPLAYS: dict[type, str] = {ast.List: "[]", ast.Dict: "{}"}
_TESTS = {"isinstance", "hasattr", "issubclass", "callable"}


@dataclass(eq=False)
class Probe:
    unit: Unit
    node: ast.Attribute | ast.Call | ast.alias
    module: str = ""
    """For `from module import name`."""
    line: int = 0
    """That of an import's module."""
    type: str = ""
    """That of the attribute's owner or of what is called, as ty writes it."""
    errors: list[tuple[str, str]] = field(default_factory=list)
    """Each of ty's rules that the use breaks, and the message."""
    is_open: bool = True
    """ty takes any attribute of the owner: its type or a base is unknown, or it has a hook."""
    operation: Operation | None = None
    """What the example does with the owner, if the attribute is not written out."""
    refused: dict[int, str] = field(default_factory=dict)
    """The type that ty expected in place of a literal, by its place among all the arguments."""

    @property
    def use(self) -> Use:
        node = self.node.func if isinstance(self.node, ast.Call) else self.node
        if isinstance(node, ast.alias):
            return Use(node.lineno, node.name)
        name = node.attr if isinstance(node, ast.Attribute) else getattr(node, "id", "this call")
        return Use(node.end_lineno or node.lineno, name)

    def has(self, *rules: str) -> bool:
        return any(rule in rules for rule, _ in self.errors)

    def resolve(self) -> None:
        self.unit.verdict.resolved.add(self.use)

    def give_up(self, reason: str) -> None:
        self.unit.verdict.unresolved.add(self.use)
        self.unit.verdict.reason = self.unit.verdict.reason or reason

    def report(
        self,
        rule: str,
        message: str,
        suggestion: str = "",
        *,
        line: int = 0,
        remedy: str = "",
        is_inferred: bool = False,
        has_second_sign: bool = False,
    ) -> None:
        self.resolve()
        found = self.unit.example.violation(rule, line or self.use.line, message, suggestion)
        found = found._replace(remedy=remedy)
        self.unit.verdict.violations.append(
            found._replace(use=self.use, is_inferred=is_inferred, has_second_sign=has_second_sign)
        )

    def report_deprecated(self, name: str) -> None:
        self.report(DEPRECATED, f"`{name}` is deprecated")


def support_module(class_names: set[str]) -> str:
    """ty writes a class's full path only where a message holds two classes of that name.

    `_describe` takes only a final class, whose type argument lists dummy classes that are named
    like the library's. So every call of it is an error, whose message gives the argument's type
    with the full path of each library class. With a union of them, ty would try each on every call.
    """
    names = sorted(class_names | {"_Dummy"})
    return "\n".join(
        [
            "import builtins as _builtins, typing as _typing",
            *(f"class {name}: ..." for name in names),
            "@_typing.final\nclass _Listing[_Names]: ...",
            "_unknown: _typing.Any",
            f"def _describe(value: _Listing[_builtins.tuple[{', '.join(names)}]]) -> None: ...",
        ]
    )


def write_module(unit: Unit, probes: list[Probe] | None) -> str:
    """The block's module. Its probes are added to `probes`, and numbered by their place there.

    With None, it has no probes, and is there only for others to import.
    """
    writer = _Writer(
        unit,
        [] if probes is None else probes,
        _COMMON_BUILTINS - unit.imports.keys(),
        probes is not None,
    )
    body = writer.rewrite(unit.tree.body)
    head = [f"from {SUPPORT} import _describe, _unknown", *unit.prelude]
    return "\n".join([*head, ast.unparse(ast.Module(body, []))]) + "\n"


@dataclass
class _Writer:
    unit: Unit
    probes: list[Probe]
    builtins: set[str]
    is_asking: bool

    def rewrite(self, body: list[ast.stmt], depth: int = 0) -> list[ast.stmt]:
        written: list[ast.stmt] = []
        for statement in body:
            if self.is_asking and (asked := f"\n{'    ' * depth}".join(self._ask(statement))):
                written.append(_verbatim(asked))
            # ty is silent about whatever follows `raise` or a call such as `sys.exit()`.
            ends = depth == 0 and isinstance(statement, ast.Raise | ast.Return | ast.Assert)
            if ends or isinstance(statement, ast.Expr) or _imports_future(statement):
                is_elision = isinstance(getattr(statement, "value", None), ast.Constant)
                written.append(statement if is_elision and not ends else ast.Pass())
                continue
            if isinstance(statement, ast.While):
                statement.test = ast.Name("_unknown")
            parts = [*getattr(statement, "handlers", ()), *getattr(statement, "cases", ())]
            for part in (statement, *parts):
                below = depth + (2 if isinstance(part, ast.match_case) else 1)
                for name in ("body", "orelse", "finalbody"):
                    if inner := getattr(part, name, None):
                        setattr(part, name, self.rewrite(inner, below))
            if isinstance(statement, ast.If) and statement.orelse:
                statement.orelse.append(ast.Pass())  # As `elif`, it would lose a level of depth.
            if isinstance(statement, ast.ClassDef) and statement.decorator_list:
                _forget_decorated(statement)
            written.append(statement)
        return written

    def _ask(self, statement: ast.stmt) -> Iterator[str]:
        if isinstance(statement, ast.Import):
            self.probes += [Probe(self.unit, each, line=each.lineno) for each in statement.names]
        elif isinstance(statement, ast.ImportFrom) and statement.module and not statement.level:
            for each in statement.names:
                name = self._add(Probe(self.unit, each, statement.module, statement.lineno))
                if each.name != "*":
                    yield f"from {statement.module} import {each.name} as {name}"
        else:
            nodes = list(_expressions(statement))
            unsure = _local_names(nodes)
            for node in reversed(nodes):
                if isinstance(node, ast.Call):
                    yield from self._use(node, node.func, _arguments(node), unsure)
                elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load):
                    yield from self._use(node, node.value, f".{node.attr}", unsure)
                for value, operation in operations(node):
                    yield from self._operation(value, operation, unsure)

    def _operation(self, value: ast.expr, operation: Operation, unsure: set[str]) -> Iterator[str]:
        # Most of these are annotations, such as `Optional[int]`.
        if dotted(value, self.unit.imports) or ast.unparse(value) in self.unit.undefined:
            return
        node = ast.copy_location(ast.Attribute(value, operation.methods[0]), value)
        for line in self._use(node, value, f".{node.attr}", unsure):
            self.probes[-1].operation = operation
            yield line
            if line.endswith(CANARY):
                yield from (line.removesuffix(CANARY) + each for each in operation.methods[1:])

    def _use(
        self, node: ast.Attribute | ast.Call, subject: ast.expr, use: str, unsure: set[str]
    ) -> Iterator[str]:
        if isinstance(subject, ast.Name) and subject.id in self.builtins:
            return
        root = root_of(subject)
        if isinstance(root, ast.Name) and root.id not in unsure:
            name = self._add(Probe(self.unit, node))
            yield from (f"{name} = {ast.unparse(subject)}", f"_describe({name})", name + use)
            if isinstance(node, ast.Attribute):
                yield f"{name}.{CANARY}"

    def _add(self, probe: Probe) -> str:
        self.probes.append(probe)
        return f"_probe_{len(self.probes) - 1}"


def _forget_decorated(owner: ast.ClassDef) -> None:
    """A class's decorator may replace what the decorators of its methods left there."""
    for each in owner.body:
        if isinstance(each, ast.FunctionDef | ast.AsyncFunctionDef) and each.decorator_list:
            each.decorator_list.insert(0, ast.Name("_unknown"))


def _verbatim(text: str) -> ast.stmt:
    """A statement that `ast.unparse` writes as it is."""
    return ast.Expr(ast.Name(text))


def _expressions(statement: ast.stmt) -> Iterator[ast.AST]:
    """A statement's own nodes, without those of its body. Outer ones come first."""
    pending: list[ast.AST] = [statement]
    while pending:
        yield (node := pending.pop())
        pending += [each for each in children(node) if not isinstance(each, ast.stmt)]


def _local_names(nodes: list[ast.AST]) -> set[str]:
    """The names that mean something else within the statement than just before it."""
    binders: list[ast.AST] = []
    found = set()
    for node in nodes:
        match node:
            case ast.Lambda(target) | ast.comprehension(target) | ast.NamedExpr(target):
                binders += ast.walk(target)
            case ast.withitem(_, ast.expr() as target):
                binders += ast.walk(target)
            case ast.Call(ast.Name(test), [tested, *_]) if test in _TESTS:
                found |= {each.id for each in ast.walk(tested) if isinstance(each, ast.Name)}
    return found | {name for node in binders for name, _ in bindings(node)}


def _arguments(call: ast.Call) -> str:
    written = ["*_unknown" if isinstance(e, ast.Starred) else _value(e) for e in call.args]
    written += [f"{e.arg}={_value(e.value)}" if e.arg else "**_unknown" for e in call.keywords]
    return f"({', '.join(written)})"


def _value(node: ast.expr) -> str:
    """With no comma, so that commas tell which argument one of ty's columns is in."""
    if isinstance(node, ast.Constant) and isinstance(node.value, str | bytes | int | float):
        return ast.unparse(node).replace(",", r"\x2c")
    return _DISPLAYS.get(type(node), "_unknown")


def _imports_future(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.ImportFrom) and statement.module == "__future__"
