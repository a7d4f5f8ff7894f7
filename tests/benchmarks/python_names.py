"""Find where examples use a release's names, by text and introspection, without the checker.

Run as a program, with the release on its path: it imports that, and runs no example.
Input: the modules, and each page's blocks. Output: the place of each use.
"""

import importlib
import inspect
import json
import re
import sys
import warnings
from contextlib import suppress
from functools import cache

_IMPORT = re.compile(r"from ([\w.]+) import (?:\(([^)]*)\)|([^\n#]*))")
_IMPORTED = re.compile(r"(\w+)(?: as (\w+))?")
_ASSIGNMENT = re.compile(r"\b(\w+) = ([\w.]+)\(")
_SUBCLASS = re.compile(r"class (\w+)\(([\w.]+)\)")
_CHAIN = re.compile(r"(?<![\w.])[A-Za-z_]\w*(?:\.\w+)*")
_TEXT = re.compile(r"""#.*|(?s:"{3}.*?"{3}|'{3}.*?'{3})|"(?:\\.|[^"\n])*"|'(?:\\.|[^'\n])*'""")
_KEYWORD = re.compile(r"[][(){}]|(\w+)=(?!=)")
source = cache(inspect.getsource)
_PROXIES = {"request": "Request", "current_app": "Flask", "session": "sessions.SessionMixin"}


def bare(code):
    """Blank out strings, comments and a session's output, and keep every offset."""
    if ">>> " in code:
        code = re.sub(r"(?m)^(?! *(?:>>>|\.\.\.) ).*", lambda each: " " * len(each[0]), code)
    return _TEXT.sub(lambda each: re.sub(r".", " ", each[0]), code)


def member(owner, name):
    if inspect.ismodule(owner):
        if owner.__name__ == "flask" and name in _PROXIES:
            return follow({"flask": owner}, f"flask.{_PROXIES[name]}")
        if name not in vars(owner):
            with suppress(ImportError):
                return importlib.import_module(f"{owner.__name__}.{name}")
    with suppress(AttributeError, RuntimeError):
        return getattr(owner, name)
    for each in owner.__mro__ if inspect.isclass(owner) else ():
        with suppress(OSError, TypeError):
            if re.search(rf"self\.{name}\b[^=\n(]* = ", source(each)):
                return True
    return None


def follow(names, path):
    first, *rest = path.split(".")
    found = names.get(first)
    for name in rest:
        found = None if found is None else member(found, name)
    return found


def learn(names, code, modules):
    """An instance, and an example's subclass, stand for the library's class."""
    for module, enclosed, plain in _IMPORT.findall(code):
        for name, alias in _IMPORTED.findall(enclosed or plain):
            names[alias or name] = follow(modules, f"{module}.{name}")
    for name, path in (*_SUBCLASS.findall(code), *_ASSIGNMENT.findall(code)):
        if inspect.isclass(found := follow(names, path)):
            names[name] = found


def keywords(called, code, start):
    """Each named parameter that the call passes, and whether another name would be refused."""
    functions = [called]
    if inspect.isclass(called):
        functions = [vars(each)["__init__"] for each in called.__mro__ if "__init__" in vars(each)]
    named, refuses = set(), False
    for function in filter(inspect.isroutine, functions):
        parameters = inspect.signature(function).parameters.values()
        named |= {each.name for each in parameters}
        refuses = all(each.kind is not each.VAR_KEYWORD for each in parameters)
        if refuses or "super().__init__(" not in source(function):
            break
        if "**additional_metadata" in str(inspect.signature(function)):
            break
    depth = 0
    for found in _KEYWORD.finditer(code, start):
        if not found[1] and not (depth := depth + (1 if found[0] in "([{" else -1)):
            return
        if depth == 1 and found[1] in named:
            yield ("keyword" if refuses else "accepted keyword"), *found.span(1)


def uses(code, names, modules):
    for statement in _IMPORT.finditer(code):
        group = 2 if statement[2] else 3
        for name in _IMPORTED.finditer(code, *statement.span(group)):
            if follow(modules, f"{statement[1]}.{name[1]}") is not None:
                yield "import", *name.span(1)
    for chain in _CHAIN.finditer(re.sub(r"(?:from|import) .*", lambda m: " " * len(m[0]), code)):
        first, *rest = chain[0].split(".")
        owner, at = names.get(first), chain.start() + len(first)
        for name in rest:
            is_api = inspect.ismodule(owner) or inspect.isclass(owner)
            owner, at = member(owner, name) if is_api else None, at + 1 + len(name)
            if owner is not None and not re.match(r" ?=[^=]", code[at:]):
                yield "attribute", at - len(name), at
        if callable(owner) and code[chain.end() : chain.end() + 1] == "(":
            with suppress(ValueError, TypeError, OSError):
                yield from keywords(owner, code, chain.end())


def main():
    warnings.simplefilter("ignore")
    given = json.load(sys.stdin)
    modules = {name: importlib.import_module(name) for name in given["modules"]}
    blocks = [(page, bare(code)) for page, code in given["blocks"]]
    # Blocks that leave out their imports count too, so names are first learnt from all pages.
    everywhere = dict(modules)
    for _, code in blocks:
        known = {name: each for name, each in everywhere.items() if each is not None}
        learn(everywhere, code, modules)
        everywhere |= known
    pages, found = {}, []
    for number, (page, code) in enumerate(blocks):
        learn(names := pages.setdefault(page, dict(everywhere)), code, modules)
        found += [(number, *use) for use in uses(code, names, modules)]
    json.dump(found, sys.stdout)


if __name__ == "__main__":
    main()
