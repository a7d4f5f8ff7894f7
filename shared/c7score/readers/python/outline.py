"""Read the outline of a Python file.

griffe finds the definitions, and imports nothing. Its own objects keep neither the text as it was
written nor a documented definition that a later one replaces, so an extension records these.
"""

import ast
import re
import warnings
from itertools import pairwise
from pathlib import Path
from typing import Any

import griffe

from c7score.code.griffe_guard import NoInnerDecorators
from c7score.readers.python.modules import Definition, Kind, Module
from c7score.readers.python.source import FUNCTIONS, Source, last_line

_DOTTED = re.compile(r"[^\W\d][\w.]*+")
_ANNOTATED = re.compile(r"(?:\w++\.)?Annotated\[")
_DOC = re.compile(r"(?:\w++\.)?Doc\(")
_EXPORTS = re.compile(r"\s*+__all__")
_COMPUTED = re.compile(r"\bfor\b|\.__all__")
_STARS = {griffe.ParameterKind.var_positional: "*", griffe.ParameterKind.var_keyword: "**"}
_MAX_VALUE, _MAX_SIGNATURE = 80, 4000


def read_outline(text: str, path: str) -> Module:
    source = Source(text)
    module = Module(source, path)
    extensions = griffe.Extensions(NoInnerDecorators(), _Outline(module, source))
    visitor = griffe.Visitor("module", Path("module.py"), "", extensions)
    try:
        with warnings.catch_warnings(action="ignore"), griffe.logger.disable():
            visitor.visit(source.tree)
    except (RecursionError, LookupError, TypeError, griffe.GriffeError):
        module.unread_from = 1
    return module


class _Outline(griffe.Extension):
    def __init__(self, module: Module, source: Source) -> None:
        self._module, self._source = module, source
        self._scopes: dict[griffe.Object | None, Definition] = {}
        self._attributes: dict[ast.AST, Definition] = {}
        self._next: dict[ast.AST, ast.stmt] = {}

    def on_module_instance(self, *, node: Any, mod: griffe.Module, **_: Any) -> None:
        self._scopes[mod] = self._module.top
        self._read_docstring(self._module.top, next(iter(node.body), None))
        self._read_block(node)

    def on_class_instance(self, *, node: Any, cls: griffe.Class, **_: Any) -> None:
        self._scopes[cls] = made = self._define(node, cls, "class")
        bases = (_DOTTED.match(self._source.one_line(base)) for base in node.bases)
        made.bases = [base[0] for base in bases if base]

    def on_function_instance(self, *, node: Any, func: griffe.Object, **_: Any) -> None:
        made = self._define(node, func, "function")
        made.is_overload = any(
            self._source.one_line(each).endswith("overload") for each in node.decorator_list
        )
        written = self._parameters(made, node.args)
        is_method = func.parent is not func.module and written[:1] in (["self"], ["cls"])
        returns = f" -> {self._source.bracketed(node.returns)}" if node.returns else ""
        made.signature = f"({', '.join(written[is_method:])}){returns}"[:_MAX_SIGNATURE]
        if func.path == "module.__getattr__":
            self._read_lazy_names(node)

    def on_attribute_node(self, *, node: Any, **_: Any) -> None:
        # griffe searches all of the parent's statements for the next one, in quadratic time.
        node.parent = ast.Module([node], [])

    def on_attribute_instance(self, *, node: Any, attr: griffe.Object, **_: Any) -> None:
        if isinstance(node, FUNCTIONS):  # A property.
            self.on_function_instance(node=node, func=attr)
        elif attr.name != "__all__" and (scope := self._scopes.get(attr.parent)):
            known = scope.members.get(attr.name)
            if not known or (known.kind == "attribute" and not known.doc):
                # The names of `a = b = 1` share one definition.
                self._attributes[node] = self._attributes.get(node) or self._attribute(node)
                scope.members[attr.name] = self._attributes[node]

    def on_type_alias_instance(self, *, node: Any, type_alias: griffe.Object, **_: Any) -> None:
        self.on_attribute_instance(node=node, attr=type_alias)

    def _read_block(self, block: ast.AST, is_local: bool = False) -> None:
        """Read the imports and exports, and note which statement follows which."""
        for name in ("body", "handlers", "orelse", "finalbody", "cases"):
            statements = getattr(block, name, ())
            self._next.update(pairwise(statements))
            for each in statements:
                if isinstance(each, ast.Import | ast.ImportFrom) and not is_local:
                    self._read_import(each)
                elif isinstance(each, ast.Assign | ast.AnnAssign | ast.AugAssign | ast.Expr):
                    self._read_exports(each)
                elif not isinstance(each, FUNCTIONS) or each.name == "__init__":
                    self._read_block(each, is_local or isinstance(each, FUNCTIONS))

    def _define(self, node: Any, found: griffe.Object, kind: Kind) -> Definition:
        header = self._source.between(self._source.start(node), self._source.start(node.body[0]))
        last = node.lineno + header.count("\n", 0, header.rfind(":"))
        made = Definition(self._module, kind, node.lineno, last)
        self._read_docstring(made, node.body[0])
        members = self._scopes[found.parent].members if found.parent in self._scopes else {}
        known = members.get(found.name)
        # A property's setter, or a fallback under `else`, does not replace what is documented.
        if not (known and known.doc and not known.is_overload):
            members[found.name] = made
            made.doc = made.doc or (known.doc if known else None)
        return made

    def _parameters(self, function: Definition, arguments: ast.arguments) -> list[str]:
        written = []
        for name, annotation, kind, default in griffe.get_parameters(arguments):
            text = _STARS.get(kind, "") + name
            if isinstance(annotation, ast.expr):
                text += f": {self._annotation(function, text, annotation)}"
            if isinstance(default, ast.expr):
                text += (" = " if annotation else "=") + self._source.bracketed(default)
            written.append(text)
        if arguments.kwonlyargs and not arguments.vararg:
            written.insert(len(arguments.posonlyargs) + len(arguments.args), "*")
        if arguments.posonlyargs:
            written.insert(len(arguments.posonlyargs), "/")
        return written

    def _annotation(self, function: Definition, name: str, node: ast.expr) -> str:
        """Of `Annotated[int, Doc("...")]` it gives the type, and keeps the text."""
        written = self._source.bracketed(node)
        match node:
            case ast.Subscript(slice=ast.Tuple([first, *others])) if _ANNOTATED.match(written):
                for each in others:
                    match each:
                        case ast.Call(args=[text]) if _DOC.match(self._source.one_line(each)):
                            if doc := self._source.docstring(text):
                                function.parameters.append((name, doc))
                return self._source.one_line(first)
        return written

    def _attribute(self, node: Any) -> Definition:
        source = self._source
        made = Definition(self._module, "attribute", node.lineno, last_line(node))
        target: Any = next(ast.iter_child_nodes(node))
        annotation = getattr(node, "annotation", None)
        made.signature = f": {source.bracketed(annotation)}"[:_MAX_SIGNATURE] if annotation else ""
        # What a constructor assigns to `self.name` means nothing outside it.
        if node.value and isinstance(target, ast.Name):
            rest = source.between(source.end(annotation or target), source.end(node))
            value = rest.partition("=")[2]
            if len(value) < _MAX_VALUE:
                made.signature += f" = {' '.join(value.split())}"
            if isinstance(node.value, ast.Name | ast.Attribute):
                made.alias = source.one_line(node.value)
        if comment := source.doc_comment(node):
            made.doc, made.first = comment, min(comment.line, made.first)
        self._read_docstring(made, self._next.get(node))
        return made

    def _read_docstring(self, made: Definition, statement: ast.stmt | None) -> None:
        if isinstance(statement, ast.Expr) and (doc := self._source.docstring(statement.value)):
            made.doc, made.last = doc, last_line(statement)

    def _read_import(self, node: ast.Import | ast.ImportFrom) -> None:
        """The first import of a name counts: a later one is usually a fallback."""
        imports = self._module.imports
        for each in node.names:
            if isinstance(node, ast.Import):
                top = each.name.partition(".")[0]
                imports.setdefault(each.asname or top, each.name if each.asname else top)
                continue
            origin = "." * node.level + (node.module or "")
            if each.name == "*":
                self._module.stars.append(origin)
            else:
                dot = "." if node.module else ""
                imports.setdefault(each.asname or each.name, origin + dot + each.name)

    def _read_lazy_names(self, function: ast.AST) -> None:
        """A module's `__getattr__` may import a name when it is asked for, and return it."""
        imports, nodes = self._module.imports, list(ast.walk(function))
        for node in nodes:
            if isinstance(node, ast.Import | ast.ImportFrom):
                self._read_import(node)
        for node in nodes:
            match node:
                case ast.If(
                    test=ast.Compare(ops=[ast.Eq()], comparators=[ast.Constant(str(asked))]),
                    body=[*_, ast.Return(ast.Name(returned))],
                ) if returned in imports:
                    imports.setdefault(asked, imports[returned])

    def _read_exports(self, node: ast.stmt) -> None:
        """A computed `__all__` counts as none. griffe would not see `append` and `extend`."""
        module = self._module
        if not _EXPORTS.match(module.lines[node.lineno - 1]):
            return
        if _COMPUTED.search(self._source.one_line(node)):
            module.exported = None
        elif module.exported is not None or not isinstance(node, ast.Expr):
            strings = (each for each in ast.walk(node) if isinstance(each, ast.Constant))
            module.exported = module.exported or []
            module.exported += (each.value for each in strings if isinstance(each.value, str))
