"""Read a set of questions: numbered, bulleted, one a line, JSON, or saved from a spreadsheet."""

import csv
import re
from collections.abc import Iterable
from typing import Any

from c7score.decoding import decode, find_json, parse_json, tidy
from c7score.errors import InputError
from c7score.limits import MAX_QUESTIONS, check_question_count

MAX_QUESTION_LENGTH = 2000
_MAX_LINES = MAX_QUESTIONS * 50

_MARKER = re.compile(
    r"(?:(?:Q(?:uestion)? ?|\()?\d{1,4}(?:[.):](?:\s+|(?=[^\W\d])|$)| - |、)"
    r"|Q:\s*|[-*+•◦▪\u2013]\s+)"
    r"(?:\[[ xX]\]\s+)?",
    re.IGNORECASE,
)
_COMMENT = re.compile(r"#+(?:\s|$)|[-=*_]{3,}$|sep=.$")
_HEADER = re.compile(r"(?:questions?|query|queries|prompt)(?:[ _]text)?", re.IGNORECASE)
_NUMBERED_KEY = re.compile(r"(?:q|question)?[ _]?\d+", re.IGNORECASE)
_ASKS = re.compile(
    r"(?:how|what|why|when|where|which|who|can|could|do|does|is|are|should|will|show)\b",
    re.IGNORECASE,
)
_QUESTION_MARKS = ("?", "\uff1f", '?"')
_ENDS = (*_QUESTION_MARKS, ".", "!", "。")
_DELIMITERS = "\t;,"


def read_questions(data: bytes, name: str) -> list[str]:
    return parse_questions(decode(data, name), name)


def parse_questions(text: str, name: str = "the question list") -> list[str]:
    text = tidy(text)
    if saved := find_json(text, '"'):
        return check_questions(_from_json(parse_json(saved, name), name), name)
    if text.lstrip()[:14].lower().startswith(("<!doctype html", "<html")):
        raise InputError(f"{name} is an HTML page, not questions. Save it as plain text.")
    lines = text.split("\n")
    if len(lines) > _MAX_LINES:
        check_question_count(sum(map(bool, lines)), name)
    lines = [line for line in lines if not _COMMENT.match(line.strip())]
    return check_questions(_from_table(lines, name) or _from_lines(lines), name)


def check_questions(questions: Iterable[str], name: str = "the question list") -> list[str]:
    """Even out spacing and drop repeats, which would count twice in the mean."""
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
        data = data.get("questions", data)
    items = data
    if isinstance(data, dict):
        # Beside numbered keys, any other holds a note.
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
    lines = [line.strip() for line in lines]
    if any(_MARKER.match(line) for line in lines):
        return _from_list(lines)
    return _without_title(_unwrap(lines))


def _from_list(lines: list[str]) -> list[str]:
    """A marker starts a question. A line without one continues it, is a heading, or is its own."""
    questions: list[str] = []
    is_open = False
    for line in lines:
        if marker := _MARKER.match(line):
            questions.append(line[marker.end() :])
            is_open = True
        elif not line:
            is_open = False
        elif is_open and not (questions[-1].endswith(_ENDS) and line.endswith(":")):
            questions[-1] += " " + line
        elif _reads_as_question(line) or (questions and line.endswith(_ENDS)):
            questions.append(line)
            is_open = True
    return questions


def _unwrap(lines: list[str]) -> list[str]:
    """Join a line to the next only when it stops in mid-sentence and the next starts no new one."""
    marked = any(line.endswith(_ENDS) for line in lines)
    questions: list[str] = []
    previous = ""
    for line in lines:
        unfinished = previous and line and not previous.endswith((*_ENDS, ":"))
        if unfinished and marked and _continues(questions[-1], line):
            questions[-1] += " " + line
        elif line:
            questions.append(line)
        previous = line
    return questions


def _continues(start: str, line: str) -> bool:
    if _ASKS.match(line):
        return line[0].islower() and start[0].isupper()
    return not line[0].isupper() or (bool(_ASKS.match(start)) and line.endswith(_QUESTION_MARKS))


def _without_title(lines: list[str]) -> list[str]:
    """Lines above the first question are a title, if all that follow read as questions."""
    lines = [line for line in lines if not (line.endswith(":") or _HEADER.fullmatch(line))]
    for start, line in enumerate(lines[:4]):
        if _reads_as_question(line) or line.endswith(_ENDS):
            body = lines[start:]
            if all(_reads_as_question(text) or text.endswith(_ENDS) for text in body):
                return body
            break
    return lines


def _reads_as_question(line: str) -> bool:
    return any(mark in line for mark in _QUESTION_MARKS) or bool(_ASKS.match(line))


def _from_table(lines: list[str], name: str) -> list[str]:
    """Take the questions' column from CSV or tab-separated text. Empty for anything else."""
    for delimiter in _DELIMITERS:
        try:
            reader = csv.reader(
                (f"{line.strip(' ')}\n" for line in lines), delimiter=delimiter, strict=True
            )
            rows = [[cell.strip() for cell in row] for row in reader if "".join(row).strip()]
        except csv.Error:
            continue
        if cells := _question_cells(rows, lines, delimiter, name):
            return [_MARKER.sub("", cell, 1) if _MARKER.match(cell) else cell for cell in cells]
    return []


def _question_cells(
    rows: list[list[str]], lines: list[str], delimiter: str, name: str
) -> list[str]:
    width = max(map(len, rows), default=0)
    if width <= 1:
        quoted = delimiter == _DELIMITERS[-1] and any(line.startswith('"') for line in lines)
        return _without_title([row[0] for row in rows]) if quoted else []
    for index, row in enumerate(rows[:5]):
        for column, cell in enumerate(row):
            if len(row) == width and _HEADER.fullmatch(cell):
                return [below[column] for below in rows[index + 1 :] if column < len(below)]
    # In a sentence a space follows the comma, and a list's marker or indent may precede a tab.
    in_prose = any(f"{delimiter} " in line and '"' not in line for line in lines)
    if in_prose or len(rows) < 2 or any(len(row) != width for row in rows):
        return []
    columns = [list(column) for column in zip(*rows, strict=True)]
    asking = [cells for cells in columns if sum(map(_reads_as_question, cells)) * 2 >= len(rows)]
    if len(asking) > 1:
        raise InputError(
            f"{name} has {len(asking)} columns that could be the questions. "
            "Put the heading 'question' above the right one."
        )
    return _without_title(list(filter(None, asking[0]))) if asking else []
