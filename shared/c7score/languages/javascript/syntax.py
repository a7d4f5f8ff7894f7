"""Keep the compiler's parse errors that show a slip in code, and not a fragment or a signature."""

import re

from c7score.code.syntax.mistakes import Mistake
from c7score.code.tags import NO_LANGUAGE
from c7score.languages.javascript.fragments import ELIDED, Fragment

_SLIP = re.compile(r"'(?:[,()]|from)' expected\.|Unterminated .*")
_COMMA = "',' expected."
_KEY = re.compile(r"""(?:[\w$]++|"[^"\n]*+"|'[^'\n]*+') ?:""")
# These go on with a type, a default value, an optional part or an elision.
_NOTATION = re.compile(rf"[:?=<\[|]|\.(?!\.\.\w)|{ELIDED}|\s*+\Z")
_MARKUP = re.compile(r"\A\s*+<|\[!code |\{%|^[-+] ", re.MULTILINE)


def syntax_error(fragment: Fragment) -> Mistake | None:
    """Text that is not meant as a program upsets the parser many times, and a slip only once."""
    example, code, errors = fragment.example, fragment.code, fragment.errors
    if not errors or example.tag in NO_LANGUAGE or example.snippet.cut_off or _MARKUP.search(code):
        return None
    text, at = errors[0]["text"], errors[0]["pos"]
    before = code[:at]
    if not _SLIP.fullmatch(text) or _NOTATION.match(code, at) or before.rstrip().endswith(ELIDED):
        return None
    line = before.count("\n") + 1
    if text == _COMMA and not before.rpartition("\n")[2].strip() and _KEY.match(code, at):
        return Mistake("a comma is missing before this line", line)
    if len(errors) > 1:
        return None
    found = code[at : errors[0]["end"]][:40]
    if text.startswith("'"):
        return Mistake(f"expected {text.partition(' ')[0]}, found '{found}'", line)
    return Mistake(text.lower().rstrip("."), line)
