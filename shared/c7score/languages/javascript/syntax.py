"""Keep the compiler's parse errors that show a slip in code, and not a fragment or a signature."""

import re

from c7score.code.syntax.mistakes import Mistake
from c7score.code.tags import NO_LANGUAGE
from c7score.languages.javascript.compiler import Json
from c7score.languages.javascript.fragments import ELIDED, Fragment
from c7score.languages.javascript.review import Review

_SLIP = re.compile(r"'(?:[,()]|from)' expected\.|Unterminated .*|Expected corresponding JSX .*")
_COMMA = "',' expected."
_KEY = re.compile(r"""(?:[\w$]++|"[^"\n]*+"|'[^'\n]*+') ?:""")
# These go on with a type, a default value, an optional part or an elision.
_NOTATION = re.compile(rf"[:?=<\[|]|\.(?!\.\.\w)|{ELIDED}|\s*+\Z")
_MARKUP = re.compile(r"\A\s*+<|\[!code |\{%|^[-+>] ", re.MULTILINE)
_TYPE = re.compile(r": ?(?:string|number|boolean|any)\b[^\n]*+\s*+\Z")
# Where a value or a module is due, a quote cannot be an apostrophe.
_OPEN_QUOTE = re.compile(
    r"""(?:[^'"`/]|'[^']*+'|"[^"]*+")*?(?:\w\(|[,:=] |\bfrom )(?:'[^']*+|"[^"]*+)"""
)
_BEFORE_MODULE = re.compile(r"""\w++(?= ['"][^'"\n]++['"];?$)""", re.MULTILINE)
_ASSIGNMENT_IN_OBJECT = 1312


def syntax_error(fragment: Fragment) -> Mistake | None:
    """Text that is not meant as a program upsets the parser many times, and a slip only once."""
    example, code, errors = fragment.example, fragment.code, fragment.errors
    if not errors or example.tag in NO_LANGUAGE or example.snippet.cut_off or _MARKUP.search(code):
        return None
    text, at = errors[0]["text"], errors[0]["pos"]
    before = code[:at]
    line = before.count("\n") + 1
    if slip := _plain_slip(code, text, at):
        return Mistake(slip, line)
    if not _SLIP.fullmatch(text) or _NOTATION.match(code, at) or before.rstrip().endswith(ELIDED):
        return None
    start = before.rpartition("\n")[2].strip()
    if text == _COMMA and not start and _KEY.match(code, at):
        # The members of a type need no commas.
        return (
            None if _TYPE.search(before) else Mistake("a comma is missing before this line", line)
        )
    # Two words in a row are prose, a placeholder, or a parameter after its type.
    if len(errors) > 1 or (start[-1:].isalpha() and code[at].isalpha()):
        return None
    found = code[at : errors[0]["end"]][:40]
    if text.startswith("'"):
        return Mistake(f"expected {text.partition(' ')[0]}, found '{found}'", line)
    return Mistake(text[0].lower() + text[1:].rstrip("."), line)


def _plain_slip(code: str, text: str, at: int) -> str:
    """All before the first error parses, so these are slips however the parser fares after them."""
    start, rest = code[:at].rpartition("\n")[2], code[at:].partition("\n")[0]
    if text == "Unterminated string literal." and _OPEN_QUOTE.fullmatch(start + rest):
        return "unterminated string literal"
    if start.startswith(("import ", "}")) and text in ("'from' expected.", "'=' expected."):
        word = _BEFORE_MODULE.match(rest)
        return f"expected 'from', found '{word[0]}'" if word else ""
    if start.rstrip().endswith(",") and rest.startswith(",") and text.endswith("expected."):
        return "a comma is doubled"
    if text == "'=>' expected." and rest.startswith("{") and " = " in start:
        return "expected '=>', found '{'"
    # A fragment that closes an earlier bracket is indented, or does so on a line of its own.
    is_whole = not code.lstrip("\n")[0].isspace() and text.startswith(("';'", "Declaration"))
    if is_whole and start.endswith(")") and rest.startswith(")"):
        return "')' closes nothing"
    return ""


def assignment_in_object(review: Review, diagnostics: list[Json]) -> Mistake | None:
    """`{ unit = "c" }` parses, as it may be a pattern. Outside a program, it gives a default."""
    for each in diagnostics if any(review.unit.own.values()) else ():
        if each["code"] == _ASSIGNMENT_IN_OBJECT:
            line = review.unit.code.count("\n", 0, each["pos"]) + 1
            return Mistake("expected ':', found '='", line)
    return None
