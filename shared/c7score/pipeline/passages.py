"""The paragraph or code block around a quote: its hash, its use on the page, and its line."""

import re
from collections.abc import Iterator
from enum import StrEnum

from c7score.model import digest
from c7score.packages.intent import in_a_guide, is_diff, is_labelled_or_fails, wrong_lines
from c7score.results import Part
from c7score.snippets.live_code import is_live, string_spans
from c7score.snippets.quote_index import LETTER, Passage, Place
from c7score.text.masking import mask

_HASH_LENGTH = 10
_NOT_CODE = frozenset({"text", "txt", "none", "plain", "plaintext", "output", "markdown", "md"})
_LOOSE_SPACE = re.compile(rf"(?<!{LETTER}) | (?!{LETTER})")
_SHOWN_LINES, _SHOWN_LENGTH = 20, 2000
_WORDS_TO_FIND = 6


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
    return Use.UPGRADE_GUIDE if in_a_guide(part.snippet) or is_diff(block) else Use.EXAMPLE


def is_example(part: Passage) -> bool:
    """Whether the quote is live code there, and not wrong on purpose."""
    return (
        part.language is not None
        and part.language.lower() not in _NOT_CODE
        and is_live(part.text, part.language, part.start, part.end)
        and use_of(part) is Use.EXAMPLE
    )


def place_hash(place: Place) -> str:
    """One hash for each passage. A block that is labelled wrong, though unedited, has another."""
    return " ".join(passage_hash(each, use_of(each)) for each in place)


def passage_hash(passage: Passage, use: Use) -> str:
    """Keys store this, so a change to it makes every pinned answer `changed`."""
    if passage.language is None:
        return digest(_unwrapped(passage.text))[:_HASH_LENGTH]
    code, language = passage.text, passage.language.lower()
    strings = [code[start:end] for start, end in string_spans(code, language)]
    one_line = [each for each in strings if "\n" not in each]
    return digest(language, use, _unwrapped(code), one_line, _nesting(code))[:_HASH_LENGTH]


def _unwrapped(text: str) -> str:
    """White space is kept only where it parts two words."""
    return _LOOSE_SPACE.sub("", " ".join(text.split()))


def _nesting(code: str) -> list[int]:
    """Where the indentation opens and closes a level outside brackets, as it does in Python."""
    marks, levels = [], list[int]()
    for offset, indent in _statements(code):
        while levels and indent < levels[-1]:
            levels.pop()
            marks.append(-offset)
        if not levels or indent > levels[-1]:
            levels.append(indent)
            marks.append(offset)
    return marks


def _statements(code: str) -> Iterator[tuple[int, int]]:
    """For each line that starts outside brackets: the characters above it, and its indentation."""
    depth = offset = 0
    for written in filter(str.strip, code.split("\n")):
        line = re.sub(r"^\s*+(?:>>>|\.\.\.) ", "", written)
        if depth <= 0 and not line.lstrip().startswith("."):
            yield offset, len(line) - len(line.lstrip())
        depth += sum(map(line.count, "([{")) - sum(map(line.count, ")]}"))
        offset += len("".join(written.split()))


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
    # Prose has lost its markup, so its first words are looked for in the source.
    words = re.findall(r"[^\W_]+", passage.text[at:])
    for count in range(_WORDS_TO_FIND, 0, -1):
        if found := re.search(r"[\W_]+".join(words[:count]), section.raw):
            return section.path, section.line - section.lead + section.raw.count(
                "\n", 0, found.start()
            )
    return section.path, section.line
