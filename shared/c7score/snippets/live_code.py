"""Tell the code of a block that runs from its comments and strings."""

import re
from collections.abc import Iterator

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
    comments = (token for token in _tokens(code, language) if token["comment"])
    return _blanked(code, (token.span() for token in comments))


def string_spans(code: str, language: str) -> Iterator[tuple[int, int]]:
    return (token.span() for token in _tokens(code, language) if not token["comment"])


def is_live(code: str, language: str, start: int, end: int) -> bool:
    """Whether any of this part of the code is outside its comments and strings."""
    spans = (token.span() for token in _tokens(code, language))
    return bool(_blanked(code, spans)[start:end].strip())


def _tokens(code: str, language: str) -> Iterator[re.Match[str]]:
    language = language.lower()
    for token in _TOKEN.finditer(code):
        divides = language in _PYTHON and token[0].lstrip().startswith("//")
        is_prompt = language in _ROOT_PROMPTS and token[0].startswith("#") and "$ " not in code
        if not (divides or is_prompt):
            yield token


def _blanked(code: str, spans: Iterator[tuple[int, int]]) -> str:
    pieces: list[str] = []
    done = 0
    for start, end in spans:
        pieces += code[done:start], " " * (end - start)
        done = end
    return "".join(pieces) + code[done:]
