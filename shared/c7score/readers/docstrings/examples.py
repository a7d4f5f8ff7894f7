"""Tell Python from prose in an example section that has no code markup.

It does not use `ast`, since a broken example must be read as code too.
"""

import re
from collections.abc import Iterator
from itertools import groupby

from c7score.code.lexer import Dialect, replace_tokens
from c7score.text.lines import indent_of

_MARKUP = re.compile(r"^ *+(?:```|~~~|>>>|\.\. )|::$")
_STATEMENT = re.compile(
    r"import [\w.]|from [\w.]++ import |@\w|(?:await|assert|raise|del|return|yield) ++[\w(\[\"]"
    r"|[\w.]++(?:\[[^]]*+\][\w.]*+)*+(?:\(|(?:, *+[\w.]++)*+ *+(?:[-+*/|&]|//)?=)"
    r"|\w++: [\w.]++(?:\[.*\])?(?: \| \w++)*+ = "
)
_COMPOUND = re.compile(
    r"(?:async )?(?:def \w++[(\[]|(?:with|for .+ in) .*[:(\[,\\]$)"
    r"|(?:class|if|elif|while|match|except) .*[:(\[,\\]$|(?:try|else|except|finally):$"
)
_KEYWORD = "and|as|assert|async|await|class|def|del|elif|else|except|for|from|if|import|in|is|"
_KEYWORD += "lambda|match|not|or|raise|return|while|with|yield"
_WORD = rf"(?!(?:{_KEYWORD})\b)[^\W\d]\w*+"
_SENTENCE = re.compile(rf"\b{_WORD} ++{_WORD}|\) ++{_WORD}|[^\W\d]\.$|\)\.$|[?!]$")
_MAX_LINE = 500


def code_ranges(lines: list[str]) -> Iterator[tuple[int, int]]:
    """The start and end of each run of paragraphs that are Python, up to the first markup."""
    run: tuple[int, int] | None = None
    comments: int | None = None
    depth = strings = 0
    for start, end in _paragraphs(lines):
        own = lines[start:end]
        written = [line for line in own if not line.lstrip().startswith("#")]
        is_open = run is not None and (depth > 0 or strings % 2 == 1)
        if not is_open and any(map(_MARKUP.search, own)):
            break
        continues = run is not None and (is_open or indent_of(own[0]) > indent_of(lines[run[0]]))
        if not (written or run):
            comments = start if comments is None else comments
            continue
        if continues or not written or _is_python(written):
            run = (run[0] if run else start if comments is None else comments, end)
            text = "\n".join(own)
            bare = _without_text(text)
            strings += text.count('"""') + text.count("'''")
            depth += sum(map(bare.count, "([{")) - sum(map(bare.count, ")]}"))
        elif run:
            yield run
            run, depth, strings = None, 0, 0
        comments = None
    if run:
        yield run


def _paragraphs(lines: list[str]) -> Iterator[tuple[int, int]]:
    for has_text, group in groupby(range(len(lines)), lambda at: bool(lines[at].strip())):
        if has_text:
            places = list(group)
            yield places[0], places[-1] + 1


def _is_python(lines: list[str]) -> bool:
    """By its first line, without the strings and the comment."""
    first = _without_text(lines[0].strip()[:_MAX_LINE]).rstrip()
    if _SENTENCE.search(first):
        return False
    has_body = len(lines) > 1 and indent_of(lines[1]) > indent_of(lines[0])
    is_definition = first.startswith(("def ", "async def ", "class "))
    return bool(_STATEMENT.match(first) or ((has_body or is_definition) and _COMPOUND.match(first)))


def _without_text(code: str) -> str:
    return replace_tokens(code, Dialect.PYTHON, lambda token: "" if token.is_comment else '""')
