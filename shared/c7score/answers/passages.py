"""The paragraph or code block around a quote: its hash, its use on the page, and its line."""

import re
from difflib import SequenceMatcher
from enum import StrEnum

from c7score.answers.quotes import LETTER, Passage, Place
from c7score.code.intent import is_diff, is_labelled_or_fails, wrong_lines
from c7score.code.kinds import is_command
from c7score.code.live_code import is_live, replace_strings_and_comments
from c7score.code.page_kinds import may_be_in_a_guide
from c7score.code.tags import NOT_CODE
from c7score.masking import mask
from c7score.model import digest
from c7score.results import Part
from c7score.snippets.model import Block

_HASH_LENGTH = 10

_LOOSE_SPACE = re.compile(rf"(?<!{LETTER}) | (?!{LETTER})")
_STYLE = re.compile(
    r"`++(?P<code>[^`]++)`++|[][*\\]|(?<!\w)_++|(?<!_)_++(?!\w)|(?<![-\w])-++(?=:? *+\|)"
)
_MARGIN = re.compile(r"[ \t]*+\n[ \t]*+")
_NEXT_COMMENT_LINE = re.compile(r"^([ \t]*+(#|//) )(.*+(?:\n[ \t]*+\2 .*+)++)", re.MULTILINE)
_WRAP = re.compile(r"(?<=[(\[{,])\s++|(?<!\s)\s++(?=[)\]}])|(?<!\s)[ \t]*+\n\s*+(?=\.\w)")
_SHELL_WRAP = re.compile(r"(?<![ \t])[ \t]++\\\n[ \t]*+")
_INDENT = re.compile(r"^\s*+(?:>>>|\.\.\.)?\s*+")
_WORD = re.compile(r"[^\W_]+")
_SHOWN_LINES, _SHOWN_LENGTH = 100, 8000
_WORDS_TO_FIND = 30


class Use(StrEnum):
    """What a page shows some code as. The values are part of stored hashes."""

    EXAMPLE = "example"
    UPGRADE_GUIDE = "guide"
    MISTAKE = "mistake"
    REMOVED = "removed"


def use_of(part: Passage) -> Use:
    if part.block is None:
        return Use.EXAMPLE
    block = part.snippet.blocks[part.block]
    first, last = (block.code.count("\n", 0, at) + 1 for at in (part.start, part.end))
    lines = block.code.split("\n")[first - 1 : last]
    if is_diff(block) and any(each.startswith("-") for each in lines):
        return Use.REMOVED
    is_marked = not wrong_lines(block.code).isdisjoint(range(first, last + 1))
    if is_marked or is_labelled_or_fails(part.snippet, part.block):
        return Use.MISTAKE
    return Use.UPGRADE_GUIDE if may_be_in_a_guide(part.snippet) or is_diff(block) else Use.EXAMPLE


def is_example(part: Passage) -> bool:
    """Whether the quote is live code there, and not wrong on purpose."""
    return (
        part.language is not None
        and part.language.lower() not in {*NOT_CODE, "markdown", "md"} - {""}
        and is_live(part.text, part.language, part.start, part.end)
        and use_of(part) is Use.EXAMPLE
    )


def place_hash(place: Place) -> str:
    """One hash for each passage. A block that is labelled wrong, though unedited, has another."""
    return " ".join(passage_hash(each, use_of(each)) for each in place)


def passage_hash(passage: Passage, use: Use) -> str:
    """Keys store this, so a change to it makes every pinned answer `changed`."""
    if passage.block is None:
        return digest(_prose_form(passage.text))[:_HASH_LENGTH]
    block = passage.snippet.blocks[passage.block]
    return digest(block.language.lower(), use, _code_form(block))[:_HASH_LENGTH]


def _prose_form(text: str) -> str:
    """Without the marks that formatters choose among, and with spaces only between words."""
    return _LOOSE_SPACE.sub("", " ".join(_STYLE.sub(lambda m: m["code"] or "", text).split()))


def _code_form(block: Block) -> list[object]:
    """Its strings, its comments, and each statement with its depth, however it is wrapped."""
    texts: list[str] = []

    def set_aside(text: str, is_comment: bool) -> str:
        texts.append(" ".join(text.split()) if is_comment else _MARGIN.sub("\n", text))
        return text[: len(text) - len(text.lstrip())] + "\0"

    code = _NEXT_COMMENT_LINE.sub(_join_comments, block.code)
    code = replace_strings_and_comments(code, block.language, set_aside)
    code = (_SHELL_WRAP if is_command(block) else _WRAP).sub(" " * is_command(block), code)
    statements, indents = [], list[int]()
    for line in filter(str.strip, code.split("\n")):
        indent = len(line) - len(_INDENT.sub("", line))
        indents = [*(each for each in indents if each < indent), indent]
        statements.append((len(indents), line.split()))
    return [texts, statements]


def _join_comments(found: re.Match[str]) -> str:
    return found[1] + found[3].replace(found[2], " ").replace("\n", " ")


def quoted(place: Place) -> str:
    return "\n".join(each.text[each.start : each.end] for each in place).strip()


def shown(place: Place, *, whole: bool) -> Part:
    """The text at a place, or the `whole` of its passages, with the line where it starts."""
    first = place[0]
    text = mask("\n\n".join(each.text for each in place) if whole else quoted(place))
    start = 0 if whole else first.start
    lines = text.split("\n")
    if len(lines) > _SHOWN_LINES or len(text) > _SHOWN_LENGTH:
        text = "\n".join(lines[:_SHOWN_LINES])[:_SHOWN_LENGTH] + "…"
    path, line = _start(first, start)
    kind = "prose" if first.block is None else "code"
    return Part(kind=kind, text=text, language=first.language or "", path=path, line=line)


def _start(passage: Passage, at: int) -> tuple[str, int]:
    section = passage.snippet
    if passage.block is not None:
        return section.place(section.blocks[passage.block], passage.text.count("\n", 0, at) + 1)
    # Prose has lost its markup, so the longest run of its first words is looked for in the source.
    words, source = (
        _WORD.findall(passage.text[at:])[:_WORDS_TO_FIND],
        list(_WORD.finditer(section.raw)),
    )
    run = SequenceMatcher(None, [each[0] for each in source], words, False).find_longest_match()
    if not run.size:
        return section.path, section.line
    start = source[max(0, run.a - run.b)].start()
    return section.path, section.line - section.lead + section.raw.count("\n", 0, start)
