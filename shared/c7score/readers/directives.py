"""Sphinx's directives, which mean the same in reStructuredText and in MyST."""

import re
from collections.abc import Callable, Iterator
from textwrap import dedent

from c7score.readers.includes import Includes, language_of
from c7score.readers.parts import (
    PLAIN,
    Code,
    DocstringRequest,
    Failure,
    Part,
    SphinxSetup,
    Text,
    code,
    included,
    included_code,
    labelled,
)

Parse = Callable[[str, int, Includes], Iterator[Part]]
"""Reads text that starts at a given line, in the markup of the page."""

_CODE = frozenset({"code", "code-block", "sourcecode", "code-cell", "code-tab", "prompt"})
_PYTHON = frozenset({"doctest", "testcode", "ipython", "jupyter-execute", "plot"})
_NOT_TEXT = frozenset(
    {"toctree", "raw", "image", "math", "mermaid", "graphviz", "contents", "index", "meta"}
    | {"testsetup", "testcleanup", "testoutput"}
    | {"highlight", "bibliography", "role", "raw-cell", "tabularcolumns", "default-role"}
)
_CONTAINERS = frozenset({"tab", "tab-item", "group-tab", "dropdown", "admonition", "topic"})
# Their argument sets up the page. Any other directive's may name what it describes, as in
# `py:data`, `option`, or one that a project defines for its settings.
_LAYOUT = re.compile(
    r"version\w++|deprecated|only|ifconfig|container|div|rst-class|cssclass|figure|\w++-table|table"
    r"|grid.*+|card.*+|tab.*+|button.*+|default-domain|\w++author|unicode|replace|include|youtube"
)
_AUTODOC = re.compile(
    r"auto(?:module|class|exception|function|decorator|method|attribute|property|data|type"
    r"|interface|enum|flag|protocol|namedtuple|typeddict|pydantic_\w++|doc2-object)"
)
_CLASSES = frozenset({"class", "exception", "autoclass", "autoexception"})
_HOLDS_CODE = re.compile(
    r"include|literal|snippet|(?<!uni)code(?!author)|(?<![a-z])(?:exec|source|listing)"
    r"|^(?:auto(?!link|section)|doxygen|argparse|click$|program-output|command-output|js:auto)"
)
_SOURCE_FILE = re.compile(r"[\w./-]+\.(?:py|[jt]sx?|rs|go|c|cpp|java|sh|rst|md|ipynb|ya?ml|toml)")
_CONTINUED = re.compile(r"(?:[ \t]++[^\s:][^\n]*+(?:\n|\Z))++")
# Projects define directives of their own to run their examples.
_PROGRAM = re.compile(r"\s*+(?:@[\w.]++[(\n]|import [\w.]++\n|from [\w.]++ import |def \w++\()")
_OPTION = re.compile(r"[ \t]*+:([\w-]++):(?: ([^\n]*+))?(?:\n|\Z)")
_YAML_OPTIONS = re.compile(r"---\n(.*?)^---(?:\n|\Z)", re.DOTALL | re.MULTILINE)
_YAML_OPTION = re.compile(r"^([\w-]++): *+(.*+)", re.MULTILINE)


def read_directive(
    name: str, argument: str, body: str, line: int, includes: Includes, parse: Parse, language: str
) -> Iterator[Part]:
    """`body` starts on the line after `line`. `language` is the page's default for code."""
    name = name.removeprefix("py:")
    is_autodoc = bool(_AUTODOC.fullmatch(name))
    options, start = _options(body, is_autodoc)
    first = line + 1 + body.count("\n", 0, start)
    body = dedent(body[start:])
    settings = " ".join(f":{key}: {value}".strip() for key, value in options.items())
    content = parse(body, first, includes) if body.strip() else iter(())
    is_literal = name == "literalinclude" or (name == "plot" and argument and not body.strip())
    if is_literal or (name == "include" and options.keys() & {"code", "literal"}):
        if (source := includes.code(argument, options, line)) and source.text:
            tag = options.get("language") or options.get("code") or language_of(argument)
            yield included_code(tag, source, info=settings)
    elif name in ("include", "mdinclude"):
        # In angle brackets are the character tables that ship with docutils.
        if not argument.startswith("<") and (page := includes.page(argument, options, line)):
            yield from included(parse(page[0].text, 1, page[1]), page[0], line)
    elif is_autodoc or name in ("module", "currentmodule", "autosummary"):
        yield DocstringRequest(name, argument, options, body, line)
        yield from _autodoc_text(name, argument, content, line) if is_autodoc else ()
    elif tag := _language(name, argument, body, language):
        if body.strip():
            yield code(tag, body, first, info=f"{argument} {settings}".strip())
    elif name in _NOT_TEXT:
        yield from _for_tests(name, body.strip(), line)
    else:
        yield from _prose(name, argument, content, line, includes)


def _for_tests(name: str, body: str, line: int) -> Iterator[Part]:
    if name == "testsetup" and body:
        yield SphinxSetup(body, line)
    elif name == "testoutput" and body.startswith("Traceback"):
        yield Failure(body.rpartition("\n")[2], line)


def _language(name: str, argument: str, body: str, default: str) -> str:
    """Empty if the directive's body is not code."""
    if name in _CODE:
        return argument.partition(" ")[0] or default
    if name in _PYTHON or (name not in _NOT_TEXT and _PROGRAM.match(body)):
        return "python"
    return PLAIN if name == "parsed-literal" else ""


def _prose(
    name: str, argument: str, content: Iterator[Part], line: int, includes: Includes
) -> Iterator[Part]:
    is_object = name not in _CONTAINERS and not _LAYOUT.fullmatch(name)
    if " " in argument or "(" in argument or (argument and is_object):
        yield Text(argument, line)
    parts = list(_with_owner(name, argument, content))
    names_a_file = is_object and not parts and _SOURCE_FILE.fullmatch(argument)
    has_code = any(isinstance(part, Code) for part in parts)
    if (_HOLDS_CODE.search(name) or names_a_file) and not has_code:
        cause = "so the text or code that it stands for was not read"
        includes.warn(line, f"the directive {name[:80]!r} is not understood, {cause}.")
    yield from labelled(parts, argument if name in _CONTAINERS else "")


def _autodoc_text(name: str, argument: str, content: Iterator[Part], line: int) -> Iterator[Part]:
    """What the page itself says: a signature, and the directive's body."""
    if "(" in argument:
        yield Text(argument, line)
    yield from _with_owner(name, argument, content)


def _with_owner(name: str, argument: str, parts: Iterator[Part]) -> Iterator[Part]:
    """Within a class's directive, others may name its members without the class."""
    for part in parts:
        if name in _CLASSES and isinstance(part, DocstringRequest) and not part.owner:
            yield part._replace(owner=argument.partition("(")[0].strip())
        else:
            yield part


def _options(body: str, may_wrap: bool) -> tuple[dict[str, str], int]:
    if block := _YAML_OPTIONS.match(body):
        return dict(_YAML_OPTION.findall(block[1])), block.end()
    options, start = {}, 0
    while option := _OPTION.match(body, start):
        options[option[1]], start = (option[2] or "").strip(), option.end()
        if may_wrap and (more := _CONTINUED.match(body, start)):
            options[option[1]], start = f"{options[option[1]]} {more[0]}".strip(), more.end()
    return options, start
