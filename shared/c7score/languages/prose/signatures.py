"""Read the parameters out of a call or a signature, as docs write them."""

import re
from collections.abc import Iterable, Iterator

from c7score.languages.prose.claims import Parameter

_TOKEN = re.compile(r""""[^"\n]*+"|'[^'\n]*+'|\[\s*+,|[][(){},]|[^][(){},"']++|.""", re.DOTALL)
_LAMBDA = re.compile(r"\blambda\b[\w\s,*]*+:")
_PARAMETER = re.compile(
    r"[\s\\]*+([A-Za-z_]\w*+)\s*+(?::[^=]++)?(?:=(?!=)\s*+(.*?))?\s*+", re.DOTALL
)


def parameters_in(text: str, line: int) -> tuple[Parameter, ...]:
    """`text` starts after the opening bracket. Those with stars are left out."""
    found: list[Parameter] = []
    text = _LAMBDA.sub(lambda each: each[0].replace(",", " "), text)
    for start, piece in _pieces(text):
        if piece.strip() == "/":
            found = [each._replace(is_positional=True) for each in found]
        elif (named := _PARAMETER.fullmatch(piece)) and named[1] not in ("self", "cls"):
            at = line + text.count("\n", 0, start + named.start(1))
            # As in `Kiln([options])`, or a class with its base.
            is_label = not named[2] and (text.endswith("[", 0, start) or named[1][0].isupper())
            written = " ".join(piece[named.start(1) :].split())
            found.append(Parameter(named[1], at, written, named[2] or "", is_label))
    return tuple(found)


def ways_to_list(real: Iterable[Parameter]) -> set[tuple[str, str]]:
    """Each name, with its default and with none."""
    return {(each.name, default) for each in real for default in ("", each.default)}


def _pieces(text: str) -> Iterator[tuple[int, str]]:
    """Square brackets that only mark parameters as optional part them, as commas do."""
    start, depth = 0, 0
    for token in _TOKEN.finditer(text):
        mark = token[0]
        is_optional = mark[0] == "[" and (mark != "[" or not text[start : token.start()].strip())
        if not depth and (mark in (",", "]", ")") or is_optional):
            yield start, text[start : token.start()]
            start = token.end()
            if mark == ")":
                return
        else:
            depth += (mark[0] in "[({") - (mark in "])}")
