"""Tell the code of a block that runs from its comments and strings."""

import re
from collections.abc import Callable

from c7score.code.lexer import Dialect, Token, replace_tokens

_PYTHON = frozenset({"python", "python3", "py", "pycon"})
_ROOT_PROMPTS = frozenset({"console", "shell-session"})
_CODE_MARK = re.compile(r"\w[(\[]|[={<]|\w\.\w|\s--?\w|^\s*+(?:import|from|\$)\s|^\w++ install ")
_SENTENCE = re.compile(r"^\s*+[A-Z][a-z]*+,? [a-z`]|(?:(?<!\S)[^\W\d_]++ ){5}")


def is_code(quote: str) -> bool:
    """Whether it reads as code, and not as a sentence or a comment."""
    rest = replace_tokens(quote, Dialect.CAUTIOUS, lambda token: "" if token.is_comment else '""')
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
    floor_divides = language.lower() in _PYTHON
    has_root_prompts = language.lower() in _ROOT_PROMPTS and "$ " not in code

    def replace_token(token: Token) -> str:
        is_division = floor_divides and token.text.lstrip().startswith("//")
        is_prompt = has_root_prompts and token.text.startswith("#")
        return token.text if is_division or is_prompt else replace(token.text, token.is_comment)

    return replace_tokens(code, Dialect.CAUTIOUS, replace_token)


def is_live(code: str, language: str, start: int, end: int) -> bool:
    """Whether any of this part of the code is outside its comments and strings."""
    blanked = replace_strings_and_comments(code, language, lambda text, _: " " * len(text))
    return bool(blanked[start:end].strip())
