"""Tell the code of a block that runs from its comments and strings."""

import re
from collections.abc import Callable, Iterator

_STRING = r"""
    ("{3}|'{3}).*?(?:\1|\Z) | "(?:[^"\\\n]|\\.)*+" | '(?:[^'\\\n]|\\.)*+' | `[^`]*+`
"""
_COMMENT = r"""
    (?:^[ \t]*+(?:\#(?![!\[]|include|define|[\w-]++[ ]*+\{)|//|--[ ])|(?<=\s)(?:\#|//)[ ])[^\n]*+
    | (?<![\w./*])/\*(?!/).{0,4000}?\*/ | <!--.{0,4000}?-->
"""
_TOKEN = re.compile(f"{_STRING}|(?P<comment>{_COMMENT})", re.VERBOSE | re.DOTALL | re.MULTILINE)
_PYTHON = frozenset({"python", "python3", "py", "pycon"})
_ROOT_PROMPTS = frozenset({"console", "shell-session"})
_CODE_MARK = re.compile(r"\w[(\[]|[={<]|\w\.\w|\s--?\w|^\s*+(?:import|from|\$)\s|^\w++ install ")
_SENTENCE = re.compile(r"^\s*+[A-Z][a-z]*+,? [a-z`]|(?:(?<!\S)[^\W\d_]++ ){5}")


def is_code(quote: str) -> bool:
    """Whether it reads as code, and not as a sentence or a comment."""
    rest = _TOKEN.sub(lambda token: "" if token["comment"] else '""', quote)
    return bool(_CODE_MARK.search(rest)) and not _SENTENCE.search(rest)


def without_comments(code: str, language: str = "") -> str:
    """Spaces take their place, so everything else keeps its offset."""
    return replace_strings_and_comments(
        code, language, lambda text, is_comment: " " * len(text) if is_comment else text
    )


def replace_strings_and_comments(
    code: str, language: str, replace: Callable[[str, bool], str]
) -> str:
    """`replace` takes the text of each, and whether it is a comment."""
    pieces, done = [], 0
    for token in _tokens(code, language):
        pieces += [code[done : token.start()], replace(token[0], bool(token["comment"]))]
        done = token.end()
    return "".join(pieces) + code[done:]


def is_live(code: str, language: str, start: int, end: int) -> bool:
    """Whether any of this part of the code is outside its comments and strings."""
    blanked = replace_strings_and_comments(code, language, lambda text, _: " " * len(text))
    return bool(blanked[start:end].strip())


def _tokens(code: str, language: str) -> Iterator[re.Match[str]]:
    language = language.lower()
    for token in _TOKEN.finditer(code):
        divides = language in _PYTHON and token[0].lstrip().startswith("//")
        is_prompt = language in _ROOT_PROMPTS and token[0].startswith("#") and "$ " not in code
        if not (divides or is_prompt):
            yield token
