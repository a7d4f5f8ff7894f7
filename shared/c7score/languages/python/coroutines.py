"""Coroutines of the library that are used as if they had been awaited."""

import ast
import re
from collections.abc import Mapping

from griffe import Function

from c7score.languages.python.attributes import PLACEHOLDER
from c7score.languages.python.calls import callee, is_named_twice
from c7score.languages.python.library import LibraryIndex
from c7score.languages.python.probes import Probe
from c7score.languages.python.signatures import is_plain
from c7score.languages.python.subjects import last_value

# An abstract `async def` that returns an asynchronous iterator stands for a generator.
_COROUTINE = re.compile(r"(?:types\.)?CoroutineType\[Any, Any, (?![\w.]*Async(?:Iter|Gen)).*\]")


def report_unawaited(
    library: LibraryIndex, probe: Probe, node: ast.Attribute, probes: Mapping[ast.AST, Probe]
) -> bool:
    if not (_COROUTINE.fullmatch(probe.type) and probe.has("missing-attribute")):
        return False
    value = node.value
    call = last_value(probe.unit, value) if isinstance(value, ast.Name) else value
    if not (isinstance(call, ast.Call) and call in probes) or PLACEHOLDER.match(node.attr):
        return False
    called = callee(library, probes[call], call, probes.get(call.func))
    if not (isinstance(called, Function) and library.owns(called.path) and is_plain(called)):
        return False
    if "async" not in called.labels or _may_be_made_blocking(library):
        return False
    done = f"cannot be {probe.operation.wording}" if probe.operation else f"has no `{node.attr}`"
    message = f"`{called.name}()` returns a coroutine, which {done}"
    # Code with no `async` or `await` at all may show a blocking library with the same names.
    is_async = any(isinstance(e, ast.Await | ast.AsyncFunctionDef) for e in probe.unit.nodes)
    is_likely = is_async and is_named_twice(probes[call], call)
    probe.report("missing-await", message, has_second_sign=is_likely)
    return True


def _may_be_made_blocking(library: LibraryIndex) -> bool:
    """Some libraries replace each coroutine function with one that waits for the result."""
    return any("iscoroutinefunction" in e and "setattr(" in e for e in library.texts.values())
