"""Sphinx's directives, which mean the same in reStructuredText and in MyST."""

import re
from collections.abc import Callable, Iterator

from c7score.snippets.includes import Includes, language_of
from c7score.snippets.parts import Failure, Part, Text, code, included, included_code, labelled
from c7score.text.indentation import dedent

Parse = Callable[[str, int, Includes], Iterator[Part]]
"""Reads text that starts at a given line, in the markup of the page."""

CODE = frozenset({"code", "code-block", "sourcecode", "code-cell", "code-tab", "prompt"})
_PYTHON = frozenset({"doctest", "testcode", "ipython", "jupyter-execute", "plot"})
NOT_TEXT = frozenset(
    {"toctree", "raw", "image", "math", "mermaid", "graphviz", "contents", "index", "meta"}
    | {"autosummary", "testsetup", "testcleanup", "testoutput", "currentmodule", "module"}
    | {"highlight", "bibliography", "role", "raw-cell", "tabularcolumns", "default-role"}
)
_CONTAINERS = frozenset({"tab", "tab-item", "group-tab", "dropdown", "admonition", "topic"})
# Projects define directives of their own to run their examples.
_PROGRAM = re.compile(r"\s*+(?:@[\w.]++[(\n]|import [\w.]++\n|from [\w.]++ import |def \w++\()")
_OPTION = re.compile(r"[ \t]*+:([\w-]++):(?: ([^\n]*+))?(?:\n|\Z)")
_YAML_OPTIONS = re.compile(r"---\n(.*?)^---(?:\n|\Z)", re.DOTALL | re.MULTILINE)
_YAML_OPTION = re.compile(r"^([\w-]++): *+(.*+)", re.MULTILINE)


def read_directive(
    name: str, argument: str, body: str, line: int, includes: Includes, parse: Parse, language: str
) -> Iterator[Part]:
    """`body` starts on the line after `line`. `language` is the page's default for code."""
    options, start = _options(body)
    first = line + 1 + body.count("\n", 0, start)
    body = dedent(body[start:])
    settings = " ".join(f":{key}: {value}".strip() for key, value in options.items())
    if name == "literalinclude" or (name == "include" and options.keys() & {"code", "literal"}):
        if (source := includes.code(argument, options, line)) and source.text:
            tag = options.get("language") or options.get("code") or language_of(argument)
            yield included_code(tag, source, info=settings)
    elif name in ("include", "mdinclude"):
        # In angle brackets are the character tables that ship with docutils.
        if not argument.startswith("<") and (page := includes.page(argument, options, line)):
            yield from included(parse(page[0].text, 1, page[1]), page[0], line)
    elif name in CODE or name in _PYTHON or (name not in NOT_TEXT and _PROGRAM.match(body)):
        tag = (argument.partition(" ")[0] or language) if name in CODE else "python"
        if body.strip():
            yield code(tag, body, first, info=f"{argument} {settings}".strip())
    elif name == "testoutput" and body.lstrip().startswith("Traceback"):
        yield Failure(body.strip().rpartition("\n")[2], line)
    elif name not in NOT_TEXT:
        if " " in argument or "(" in argument:
            yield Text(argument, line)
        parts = parse(body, first, includes) if body.strip() else ()
        yield from labelled(parts, argument if name in _CONTAINERS else "")


def _options(body: str) -> tuple[dict[str, str], int]:
    if block := _YAML_OPTIONS.match(body):
        return dict(_YAML_OPTION.findall(block[1])), block.end()
    options, start = {}, 0
    while option := _OPTION.match(body, start):
        options[option[1]], start = (option[2] or "").strip(), option.end()
    return options, start
