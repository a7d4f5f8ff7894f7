"""Gather the claims of one section."""

import ast
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial

from c7score.languages.prose.claims import Claim, Form, Parameter
from c7score.languages.prose.paragraphs import Paragraph
from c7score.languages.prose.parameters import bulleted, listed, stated_defaults, tabled
from c7score.languages.prose.references import (
    DOCSTRING,
    NAME,
    Scope,
    directives,
    dotted,
    references,
)
from c7score.languages.prose.signatures import parameters_in, ways_to_list
from c7score.snippets.model import Block, Snippet

_HEADING = re.compile(rf"(?:`|\*\*)?(?:(?:class|def|async|await|new) )*+({NAME})(\(.*|`|\*\*|)")
_CALLED = re.compile(r"(\w++)\(")
_LONGEST_SKETCH = 3000
_DEF = re.compile(r"(?:async )?def (\w++)\(")


def claims_of(snippet: Snippet, found: list[Paragraph], scope: Scope) -> Iterator[Claim]:
    """`scope` carries over from the section before."""
    if _is_docstring(snippet):
        module, _, name = snippet.title.rpartition(".")
        scope = Scope(module, [(-1, DOCSTRING, name)])
    real = cache(partial(_real_parameters, snippet))
    owners = []
    for paragraph in found:
        yield from directives(paragraph, scope)
        owners.append(scope.subject)
        yield from references(paragraph, scope.prefixes)
    yield from _of_the_section(snippet, found)
    lists: dict[tuple[str, str, tuple[str, ...]], list[Parameter]] = defaultdict(list)
    for at, parameter in listed(found) if any(owners) else ():
        owner = owners[at]
        if owner and not (owner[0] == DOCSTRING and (parameter.name, parameter.default) in real()):
            lists[owner].append(parameter)
    for (kind, name, prefixes), items in lists.items():
        yield Claim(Form.LIST, name, 0, "", prefixes, tuple(items), True, kind)
    if (heading := _HEADING.fullmatch(snippet.title)) and heading[2].startswith("("):
        given = parameters_in(heading[2][1:], snippet.line)
        labels = tuple(each._replace(is_positional=not each.default) for each in given)
        yield Claim(Form.SKETCH, dotted(heading[1]), snippet.line, heading[1], (), labels, True)
    for block in snippet.blocks:
        yield from _sketch(snippet, block)


def _real_parameters(docstring: Snippet) -> set[tuple[str, str]]:
    """Its section opens with the real signature, which settles most items of its list."""
    real = parameters_in(docstring.description.partition("\n")[0].partition("(")[2], 0)
    return ways_to_list(real)


def _is_docstring(snippet: Snippet) -> bool:
    return snippet.path.endswith((".py", ".pyi")) and bool(re.fullmatch(NAME, snippet.title))


def _of_the_section(snippet: Snippet, found: list[Paragraph]) -> Iterator[Claim]:
    """A table, a list or a sentence is about a function that the section names or calls."""
    groups = [each for each in bulleted(found) if each[1:]]
    groups += (tabled(each) for each in found if "|" in each.text)
    groups += ([one] for each in found if "efault" in each.text for one in stated_defaults(each))
    for parameters in filter(None, groups):
        headings = map(_HEADING.fullmatch, (snippet.title, *snippet.headings[-1:]))
        names = [each[1].rpartition(".")[2] for each in headings if each]
        names += _CALLED.findall(snippet.text)
        yield Claim(Form.NEARBY, "", 0, "", tuple(dict.fromkeys(names)), tuple(parameters))


def _sketch(snippet: Snippet, block: Block) -> Iterator[Claim]:
    path, line = snippet.place(block, 1)
    code = block.code.strip()
    if not (found := _DEF.match(code)) or path != snippet.path or len(code) > _LONGEST_SKETCH:
        return
    header = re.sub(r":\s*+(?:\.\.\.)?$", "", code)
    # With no annotation and no default, it is more likely a callback for readers to write.
    if re.search("[:=]", header) and not found[1].startswith("_") and _is_header(header):
        parameters = parameters_in(code[found.end() :], line)
        yield Claim(Form.SKETCH, found[1], line, found[1], (), parameters, True)


def _is_header(code: str) -> bool:
    with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
        [function] = ast.parse(f"{code}: ...").body
        return ast.unparse(getattr(function, "body", [])[0]) == "..."
    return False
