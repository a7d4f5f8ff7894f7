"""Questions as a list or one a line. A line that could be read in two ways is an error."""

import logging
import re
from itertools import takewhile
from typing import NamedTuple

from c7score.errors import InputError
from c7score.text.escaping import one_line
from c7score.text.tables import HEADER_ROWS

MARKER = re.compile(
    r"(?:(?:Q(?:uestion)? ?|\()?(?:200|[01]?\d?\d)(?:[.):](?:\s+|(?=[^\W\d])|$)| - |、)"
    r"|Q(?:uestion)?:\s*(?=\S)|[-*+•◦▪\u2013]\s+)"
    r"(?:\[[ xX]\]\s+)?",
    re.IGNORECASE,
)
QUESTION_WORD = re.compile(
    r"(?:how|what|why|when|where|which|who|can|could|do|does|is|are|should|will|show)\b",
    re.IGNORECASE,
)
QUESTION_MARKS = ("?", "\uff1f", '?"')
SENTENCE_ENDS = (*QUESTION_MARKS, ".", "!", "。")
_COLONS = (":", "\uff1a")
_LABEL = re.compile(r"(?:\w+ )?question:?|(?:questions|query|queries|prompts?):?", re.I)
_ABOUT_QUESTIONS = re.compile(rf"^(?:{_LABEL.pattern})$|^questions |\b(?:questions|faq):?$", re.I)
_UNDERLINE = re.compile(r"[-=]{3,}")
_ASKING_HEADING = re.compile(r"#{2,} .*\?")
_OTHER_FIELD = re.compile(r"(?:A(?:nswer)? ?\d*:|- question:) ")
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')
_UNCLEAR_CELL = "could be a heading or a question. Put the heading 'question' above the questions."
_HEADING_WORDS, _TITLE_WORDS = 3, 2
_SHOWN = 60


class _Line(NamedTuple):
    number: int
    text: str
    indent: int = 0


def reads_as_question(line: str) -> bool:
    return any(mark in line for mark in QUESTION_MARKS) or bool(QUESTION_WORD.match(line))


def without_marker(line: str) -> str:
    return line[found.end() :] if (found := MARKER.match(line)) else line


def bad_line(name: str, number: int, text: str, cause: str) -> InputError:
    shown = one_line(text[:_SHOWN]) + "..." * (len(text) > _SHOWN)
    return InputError(f'{name}, line {number} ("{shown}"), {cause}')


def from_lines(body: list[str], written: list[str], name: str) -> list[str]:
    """`body` is the `written` lines with their comments blanked."""
    lines = [
        _Line(number, raw.strip(), len(raw) - len(raw.lstrip()))
        for number, raw in enumerate(body, 1)
        if raw.strip()
    ]
    _check_no_answers(written, name)
    below = dict(enumerate(map(str.strip, written)))
    lines = [
        line
        for line in lines
        if _is_sentence(line.text)
        or MARKER.match(line.text)
        or not _UNDERLINE.fullmatch(below.get(line.number, ""))
    ]
    if any(MARKER.match(line.text) for line in lines):
        return _from_list(lines, name)
    return _without_headings(lines, name)


def _check_no_answers(written: list[str], name: str) -> None:
    """The answers of an FAQ, and the other fields of YAML, would pass for questions."""
    lines = [(number, line.strip()) for number, line in enumerate(written, 1) if line.strip()]
    for (number, line), (_, after) in zip(lines, [*lines[1:], (0, "")], strict=False):
        if _ASKING_HEADING.fullmatch(line) and (after.startswith("##") or "?" not in after):
            cause = "is a heading, and those are left out. Write the questions alone, one a line."
            raise bad_line(name, number, line, cause)
        if _OTHER_FIELD.match(line):
            cause = "is an answer or a field of YAML. Write the questions alone, one a line."
            raise bad_line(name, number, line, cause)


def _from_list(lines: list[_Line], name: str) -> list[str]:
    """A marker starts a question. Any other line continues it, or is a heading or a question."""
    questions: list[str] = []
    item: _Line | None = None  # the question that the next line may continue
    previous = 0
    for line, after in zip(lines, [*lines[1:], _Line(0, "")], strict=True):
        text = without_marker(line.text)
        is_deeper = item is not None and line.indent > item.indent
        is_next, previous = line.number == previous + 1, line.number
        is_marked = text != line.text
        has_subitems = MARKER.match(after.text) and after.indent > line.indent and "?" in after.text
        is_question = questions and reads_as_question(text) and not text.endswith(_COLONS)
        if item and (is_next or is_deeper) and _continues_item(questions[-1], line, is_deeper):
            questions[-1] += " " + text
        elif is_marked and has_subitems and not _is_sentence(text):
            item = None
        elif is_marked or is_question:
            questions.append(text)
            item = line
        elif reads_as_question(text) or (questions and not _is_heading(line, after, is_next)):
            raise _ambiguous(line, name)
        else:
            item = None
    return questions


def _is_heading(line: _Line, after: _Line, is_next: bool) -> bool:
    """Whether an unmarked line within a list is the heading of the items below it."""
    is_set_off = line.text.endswith(_COLONS) or not is_next
    return is_set_off and bool(MARKER.match(after.text)) and not _is_sentence(line.text)


def _continues_item(question: str, line: _Line, is_deeper: bool) -> bool:
    text, finished = without_marker(line.text), question.endswith(SENTENCE_ENDS)
    if text != line.text:
        is_detail = is_deeper and not line.text[0].isalnum() and not reads_as_question(text)
        return is_detail and (finished or question.endswith(_COLONS) or text[:1].islower())
    is_statement = text.endswith(SENTENCE_ENDS) and not reads_as_question(text)
    return is_deeper or not finished or is_statement


def _unwrap(lines: list[_Line]) -> list[_Line]:
    """Join a line to the next only when it stops in mid-sentence and the next starts no new one."""
    is_punctuated = any(line.text.endswith(SENTENCE_ENDS) for line in lines)
    joined: list[_Line] = []
    previous = -1
    for line in lines:
        text = found[1].replace('""', '"') if (found := _QUOTED.fullmatch(line.text)) else line.text
        start = joined[-1].text if line.number == previous + 1 else ""
        unfinished = start and text and not start.endswith((*SENTENCE_ENDS, *_COLONS))
        if unfinished and is_punctuated and _continues_sentence(start, text):
            joined[-1] = joined[-1]._replace(text=f"{start} {text}")
        else:
            joined.append(line._replace(text=text))
        previous = line.number
    return joined


def _continues_sentence(start: str, line: str) -> bool:
    if QUESTION_WORD.match(line):
        return line[0].islower() and start[0].isupper()
    if QUESTION_WORD.match(start):
        return not line[0].isupper() or line.endswith(QUESTION_MARKS)
    return not line[0].isupper() and line.endswith(SENTENCE_ENDS)


def _without_headings(lines: list[_Line], name: str) -> list[str]:
    """A heading ends in a colon, or is a first line that alone does not read as a question."""
    questions = []
    filled, lines = {line.number for line in lines}, _unwrap(lines)
    # What stands above a column's heading is a title.
    top = list(takewhile(lambda line: not _is_sentence(line.text), lines[:HEADER_ROWS]))
    lines = lines[next((at for at, line in enumerate(top) if _LABEL.fullmatch(line.text)), 0) :]
    others = [line for line in lines[1:] if not line.text.endswith(_COLONS)]
    has_title = bool(others) and all(_is_sentence(line.text) for line in others)
    for index, line in enumerate(lines):
        text, is_last = line.text, index == len(lines) - 1
        is_label = not _is_sentence(text) and bool(_ABOUT_QUESTIONS.search(text))
        if text.endswith(_COLONS):
            starts_group = line.number - 1 not in filled and len(text.split()) <= _HEADING_WORDS
            is_heading = is_label or (starts_group and not is_last and not _is_sentence(text))
        elif index == 0 and not _is_sentence(text) and (has_title or is_label):
            # A blank line sets a title off, unless one follows every question.
            is_spaced = all(each.number - 1 not in filled for each in others)
            is_set_off = line.number + 1 not in filled and not is_spaced
            is_heading = is_label or is_set_off or len(text.split()) <= _TITLE_WORDS
            if is_heading and not is_label:
                logging.getLogger("c7score").info('%s: "%s" is read as its title.', name, text)
        else:
            questions.append(text)
            continue
        if not is_heading:
            raise _ambiguous(line, name)
    return questions


def without_first_heading(cells: list[tuple[int, str]], name: str) -> list[str]:
    """For a column, by line, whose first cell may be a title or a heading in the user's words."""
    (number, first), *rest = cells or [(0, "")]
    texts = [text for _, text in rest]
    if _is_sentence(first) or not texts or not all(map(_is_sentence, texts)):
        return [first, *texts]
    if not _ABOUT_QUESTIONS.search(first):
        raise bad_line(name, number, first, _UNCLEAR_CELL)
    return texts


def _is_sentence(text: str) -> bool:
    return reads_as_question(text) or text.endswith(SENTENCE_ENDS)


def _ambiguous(line: _Line, name: str) -> InputError:
    colon = "ends in a colon, so it " * line.text.endswith(_COLONS)
    cause = (
        f"{colon}could be a heading or a question. "
        'Start a heading with "# ", or number every question.'
    )
    return bad_line(name, line.number, line.text, cause)
