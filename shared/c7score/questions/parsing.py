"""Read a set of questions: numbered, bulleted, one a line, JSON, or saved from a spreadsheet."""

import logging
import re
from collections.abc import Iterable
from typing import Any

from c7score.errors import InputError, LimitError
from c7score.limits import MAX_QUESTION_TEXT, MAX_QUESTIONS, MEGABYTE, check_question_count
from c7score.text.decoding import decode, find_json, parse_json, replace_surrogates, tidy
from c7score.text.indentation import dedent
from c7score.text.tables import Table, possible_tables

MAX_QUESTION_LENGTH = 2000
_MAX_LINES = MAX_QUESTIONS * 50

_MARKER = re.compile(
    r"(?:(?:Q(?:uestion)? ?|\()?(?:200|[01]?\d?\d)(?:[.):](?:\s+|(?=[^\W\d])|$)| - |、)"
    r"|Q:\s*|[-*+•◦▪\u2013]\s+)"
    r"(?:\[[ xX]\]\s+)?",
    re.IGNORECASE,
)
_COMMENT = re.compile(r"#+(?:\s|$)|[-=*_]{3,}$|sep=.$")
_TERMINAL_CODE = re.compile(r"\x1b\[[\d;]*+m|\x00")
_HEADER = re.compile(r"(?:questions?|query|queries|prompt)(?:[ _]text)?", re.IGNORECASE)
_NUMBERED_KEY = re.compile(r"(?:q|question)?[ _]?\d+", re.IGNORECASE)
_QUESTION_WORD = re.compile(
    r"(?:how|what|why|when|where|which|who|can|could|do|does|is|are|should|will|show)\b",
    re.IGNORECASE,
)
_QUESTION_MARKS = ("?", "\uff1f", '?"')
_SENTENCE_ENDS = (*_QUESTION_MARKS, ".", "!", "。")


def read_questions(data: bytes, name: str) -> list[str]:
    return parse_questions(decode(data, name), name)


def parse_questions(text: str, name: str = "the question list") -> list[str]:
    text = tidy(text)
    if len(text) > MAX_QUESTION_TEXT:
        raise LimitError(
            f"{name} is over the limit of {MAX_QUESTION_TEXT // MEGABYTE} MB for a list of up to "
            f"{MAX_QUESTIONS} questions. Check that this is the question file."
        )
    if saved := find_json(text, '"'):
        return check_questions(_from_json(parse_json(saved, name), name), name)
    if text.lstrip()[:14].lower().startswith(("<!doctype html", "<html")):
        raise InputError(f"{name} is an HTML page, not questions. Save it as plain text.")
    lines = dedent(_TERMINAL_CODE.sub("", text)).split("\n")
    if len(lines) > _MAX_LINES:
        check_question_count(sum(map(bool, lines)), name)
    lines = [line for line in lines if not _COMMENT.match(line.strip())]
    cells = _from_table(lines, name)
    return check_questions(_from_lines(lines) if cells is None else cells, name)


def check_questions(questions: Iterable[str], name: str = "the question list") -> list[str]:
    """Normalize spacing and drop duplicates, which would count twice in the mean."""
    questions = (tidy(replace_surrogates(text)) for text in questions)
    distinct = list(dict.fromkeys(filter(None, (" ".join(text.split()) for text in questions))))
    if not distinct:
        raise InputError(f"{name} holds no questions. Write one a line.")
    check_question_count(len(distinct), name)
    for number, question in enumerate(distinct, 1):
        if len(question) > MAX_QUESTION_LENGTH:
            raise InputError(
                f"{name}: question {number} is over {MAX_QUESTION_LENGTH:,} characters. "
                "Shorten it, or check that this is the question file."
            )
    return distinct


def _from_json(data: Any, name: str) -> list[str]:
    if isinstance(data, dict):
        data = [data] if "question" in data else data.get("questions", data)
    items = data
    if isinstance(data, dict):
        # If some keys are numbered, the others hold notes.
        items = [data[key] for key in list(filter(_NUMBERED_KEY.fullmatch, data)) or data]
    if isinstance(items, list):
        texts: list[Any] = [
            item.get("question") if isinstance(item, dict) else item for item in items
        ]
        if all(isinstance(text, str) for text in texts):
            return texts
    raise InputError(
        f"{name} is JSON, but not questions. "
        'Expected ["How ...?", ...] or {"Question 1": "How ...?", ...}.'
    )


def _from_lines(lines: list[str]) -> list[str]:
    if any(_MARKER.match(line.strip()) for line in lines):
        return _from_list(lines)
    return _without_title(_unwrap([line.strip() for line in lines]))


def _from_list(lines: list[str]) -> list[str]:
    """A marker starts a question. Any other line continues it, or is a heading or a question."""
    questions: list[str] = []
    depth: int | None = None  # indent of the question that the next line may continue
    for raw in lines:
        line = raw.strip()
        marker, indent = _MARKER.match(line), len(raw) - len(raw.lstrip())
        text = line[marker.end() :] if marker else line
        if not line:
            depth = None
        elif depth is not None and _continues_item(questions[-1], line, text, indent > depth):
            questions[-1] += " " + text
        elif marker or _reads_as_question(line) or (questions and line.endswith(_SENTENCE_ENDS)):
            if not marker and not questions:
                logging.getLogger("c7score").warning(
                    '"%s" was taken for a question. If it is a title, start it with "# ".', line
                )
            questions.append(text)
            depth = indent
        else:
            _warn_of_title(line)
    return questions


def _continues_item(question: str, line: str, text: str, deeper: bool) -> bool:
    finished = question.endswith(_SENTENCE_ENDS)
    if text != line:
        is_detail = deeper and not line[0].isalnum() and not _reads_as_question(text)
        return is_detail and (finished or question.endswith(":") or text[:1].islower())
    return deeper or not finished or not (line.endswith(":") or _reads_as_question(line))


def _warn_of_title(line: str) -> None:
    if "question" not in line.lower() and not line.endswith(":"):
        logging.getLogger("c7score").warning(
            '"%s" was taken for a title. If it is a question, end it with a question mark.', line
        )


def _unwrap(lines: list[str]) -> list[str]:
    """Join a line to the next only when it stops in mid-sentence and the next starts no new one."""
    marked = any(line.endswith(_SENTENCE_ENDS) for line in lines)
    questions: list[str] = []
    previous = ""
    for line in lines:
        unfinished = previous and line and not previous.endswith((*_SENTENCE_ENDS, ":"))
        if unfinished and marked and _continues_sentence(questions[-1], line):
            questions[-1] += " " + line
        elif line:
            questions.append(line)
        previous = line
    return questions


def _continues_sentence(start: str, line: str) -> bool:
    if _QUESTION_WORD.match(line):
        return line[0].islower() and start[0].isupper()
    if _QUESTION_WORD.match(start):
        return not line[0].isupper() or line.endswith(_QUESTION_MARKS)
    return not line[0].isupper() and line.endswith(_SENTENCE_ENDS)


def _without_title(lines: list[str]) -> list[str]:
    """The first line is a title if it alone does not read as a question or a sentence."""
    lines = [line for line in lines if not (line.endswith(":") or _HEADER.fullmatch(line))]
    whole = [_reads_as_question(line) or line.endswith(_SENTENCE_ENDS) for line in lines]
    if len(lines) > 1 and not whole[0] and all(whole[1:]):
        _warn_of_title(lines[0])
        return lines[1:]
    return lines


def _reads_as_question(line: str) -> bool:
    return any(mark in line for mark in _QUESTION_MARKS) or bool(_QUESTION_WORD.match(line))


def _from_table(lines: list[str], name: str) -> list[str] | None:
    """Take the questions' column from CSV or tab-separated text. None for anything else."""
    for table in possible_tables(lines, _HEADER):
        if (cells := _question_cells(table, lines, name)) is not None:
            return [_MARKER.sub("", cell, 1) if _MARKER.match(cell) else cell for cell in cells]
    return None


def _question_cells(table: Table, lines: list[str], name: str) -> list[str] | None:
    delimiter, header, rows = table
    for column, heading in enumerate(header):
        if _HEADER.fullmatch(heading):
            return [row[column] for row in rows if column < len(row)]
    width = max(map(len, rows), default=0)
    if width <= 1:
        quoted = delimiter == "," and any(line.startswith('"') for line in lines)
        return _without_title([row[0] for row in rows]) if quoted else None
    # In a sentence a space follows the comma, and a list's marker or indent may precede a tab.
    in_prose = any(f"{delimiter} " in line and '"' not in line for line in lines)
    in_prose |= any(cell.count("(") > cell.count(")") for row in rows for cell in row)
    title = rows[0][0] if len(rows[0]) == 1 and not _reads_as_question(rows[0][0]) else ""
    rows = rows[bool(title) :]
    if in_prose or len(rows) < 2 or any(len(row) != width for row in rows):
        return None
    columns = [list(column) for column in zip(*rows, strict=True)]
    candidates = [
        cells for cells in columns if sum(map(_reads_as_question, cells)) * 2 >= len(rows)
    ]
    if not candidates and any(_MARKER.match(line.strip()) for line in lines):
        return None
    if len(candidates) != 1:
        raise InputError(
            f"{name} has {len(candidates) or width} columns that could be the questions. "
            "Put the heading 'question' above the right one."
        )
    if title:
        _warn_of_title(title)
    return _without_title(list(filter(None, candidates[0])))
