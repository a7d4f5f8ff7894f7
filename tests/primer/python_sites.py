"""Where a Python block uses the library, judged by names in the library's source text."""

import ast
import re
import textwrap
from collections import defaultdict

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


class PythonLibrary:
    def __init__(self, files):
        self.modules, self.names, self.definitions = set(), set(), defaultdict(list)
        for path, text in files.items():
            if path.suffix in (".py", ".pyi"):
                parts = path.with_suffix("").parts
                parts = parts[parts.index("src") + 1 :] if "src" in parts else parts
                self.modules |= {".".join(parts[: end + 1]) for end in range(len(parts))}
                for node in _parse(text.split("\n")).body:
                    self.names |= _bound([node])
                    if isinstance(node, (ast.ClassDef, *FUNCTIONS)):
                        self.definitions[node.name].append(node)

    def sites(self, code):
        """Yield the kind, line, column and name of each use."""
        lines = _without_prompts(code)
        nodes = list(ast.walk(_parse(lines)))
        imported = dict(self._imports(nodes))
        for node in nodes:
            for kind, line, offset, name in self._uses(node, nodes, imported):
                column = len(lines[line - 1].encode()[:offset].decode())
                yield (
                    kind,
                    line,
                    column + len(code.split("\n")[line - 1]) - len(lines[line - 1]),
                    name,
                )

    def _imports(self, nodes):
        for node in nodes:
            for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
                local = alias.asname or alias.name.split(".")[0]
                if _stores(nodes, local):
                    continue
                if self._is_own(node):
                    yield local, f"{node.module}.{alias.name}"
                elif isinstance(node, ast.Import) and alias.name in self.modules:
                    yield local, alias.name if alias.asname else local

    def _is_own(self, node):
        return isinstance(node, ast.ImportFrom) and not node.level and node.module in self.modules

    def _uses(self, node, nodes, imported):
        for alias in node.names if self._is_own(node) else ():
            if alias.name in self.names or f"{node.module}.{alias.name}" in self.modules:
                yield "import", alias.lineno, alias.col_offset, alias.name
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load):
            owner = self._dotted(node.value, imported)
            if node.attr in (self.names if owner in self.modules else self._members(owner)):
                yield "attribute", *_place_of(node)
        if isinstance(node, ast.Call):
            if isinstance(node.func, ast.Attribute) and isinstance(node.func.value, ast.Name):
                made_by = self._dotted(_maker(nodes, node.func.value.id), imported)
                if node.func.attr in self._members(made_by):
                    yield "method", *_place_of(node.func)
            for keyword in node.keywords:
                if keyword.arg in self._keywords(self._dotted(node.func, imported)):
                    yield "keyword", keyword.lineno, keyword.col_offset, keyword.arg

    def _dotted(self, node, imported):
        if isinstance(node, ast.Attribute):
            owner = self._dotted(node.value, imported)
            return f"{owner}.{node.attr}" if owner in self.modules else ""
        return imported.get(node.id, "") if isinstance(node, ast.Name) else ""

    def _lineage(self, dotted, seen=()):
        """Every class of that name, then its bases and metaclass."""
        name = dotted.split("[")[0].split(".")[-1]
        for node in () if name in seen else self.definitions.get(name, ()):
            if isinstance(node, ast.ClassDef):
                yield node
                for base in (*node.bases, *(keyword.value for keyword in node.keywords)):
                    yield from self._lineage(ast.unparse(base), (*seen, name))

    def _members(self, dotted):
        members = _bound(each for node in self._lineage(dotted) for each in node.body)
        return set() if members & {"__getattr__", "__getattribute__"} else members

    def _keywords(self, dotted):
        """Nothing, if any definition of that name takes **kwargs."""
        functions = []
        for node in self.definitions.get(dotted.split(".")[-1], ()):
            if isinstance(node, FUNCTIONS):
                functions.append(node)
                continue
            body = [each for owner in (node, *self._lineage(node.name)) for each in owner.body]
            functions += [each for each in body if getattr(each, "name", "") == "__init__"][:1]
        if any(function.args.kwarg for function in functions):
            return set()
        return {arg.arg for each in functions for arg in (*each.args.args, *each.args.kwonlyargs)}


def _without_prompts(code):
    """Each line loses only characters at its start, so columns can be counted from its end."""
    if re.search(r"^\s*>>> ", code, re.MULTILINE):
        found = (re.match(r"\s*(?:>>>|\.\.\.) (.*)", line) for line in code.split("\n"))
        return [each[1] if each else "" for each in found]
    return textwrap.dedent(code).split("\n")


def _parse(lines):
    """Drop the lines that do not parse, so that the rest of a faulty block is still seeded."""
    lines = list(lines)
    while True:
        try:
            return ast.parse("\n".join(lines))
        except SyntaxError as error:
            written = [n for n, line in enumerate(lines[: error.lineno]) if line]
            if not written:
                return ast.parse("")
            lines[written[-1]] = ""


def _bound(statements):
    names = set()
    for node in statements:
        if isinstance(node, (ast.ClassDef, *FUNCTIONS)):
            names.add(node.name)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        else:
            names |= _bound(ast.iter_child_nodes(node))
    return names


def _stores(nodes, name):
    """How often a block binds a name, other than by an import."""
    kinds = (ast.Name, ast.ClassDef, *FUNCTIONS)
    count = sum(isinstance(node, kinds) and name in _bound([node]) for node in nodes)
    return count + sum(isinstance(node, ast.arg) and node.arg == name for node in nodes)


def _maker(nodes, name):
    """What is called to make a variable that the block binds just once."""
    for node in nodes if _stores(nodes, name) == 1 else ():
        if isinstance(node, ast.Assign) and getattr(node.targets[0], "id", "") == name:
            return getattr(node.value, "func", None)
    return None


def _place_of(attribute):
    return attribute.end_lineno, attribute.end_col_offset - len(attribute.attr), attribute.attr
