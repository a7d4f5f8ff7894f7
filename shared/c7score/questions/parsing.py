"""Read a set of questions: a list, one a line, a table or JSON."""

import re
from collections.abc import Iterable
from textwrap import dedent
from typing import Any

from c7score.errors import InputError, LimitError
from c7score.limits import MAX_QUESTION_TEXT, MAX_QUESTIONS, MEGABYTE, check_question_count
from c7score.questions.columns import from_table
from c7score.questions.drafts import check_edited
from c7score.questions.lines import from_lines, reads_as_question
from c7score.text.decoding import decode, find_json, parse_json, replace_surrogates, tidy
from c7score.text.own_files import QUESTION_SET, own_kind

MAX_QUESTION_LENGTH = 2000
_MAX_LINES = MAX_QUESTIONS * 50

_COMMENT = re.compile(r"#+(?:\s|$)|[-=*_]{3,}$|sep=.$|```\w*$|<!--.*-->$")
_TERMINAL_CODE = re.compile(r"\x1b\[[\d;]*+m|\x00")
_NUMBERED_KEY = re.compile(r"(?:q|question)?[ _]?\d+", re.IGNORECASE)


def read_questions(data: bytes, name: str) -> list[str]:
    return parse_questions(decode(data, name), name)


def parse_questions(text: str, name: str = "the question list") -> list[str]:
    text = tidy(text)
    if len(text) > MAX_QUESTION_TEXT:
        raise LimitError(
            f"{name} is over the limit of {MAX_QUESTION_TEXT // MEGABYTE} MB for a list of up to "
            f"{MAX_QUESTIONS} questions. Check that this is the question file."
        )
    check_edited(text, name)
    if (kind := own_kind(text)) and kind != QUESTION_SET:
        raise InputError(f"{name} is {kind}, not a list of questions. Check the file's name.")
    if saved := find_json(text, '"'):
        return check_questions(_from_json(parse_json(saved, name), name), name)
    if text.lstrip()[:14].lower().startswith(("<!doctype html", "<html")):
        raise InputError(f"{name} is an HTML page, not questions. Save it as plain text.")
    lines = dedent(_TERMINAL_CODE.sub("", text)).split("\n")
    if len(lines) > _MAX_LINES:
        check_question_count(sum(map(bool, lines)), name)
    # Blank, so that an error can name a line by its number.
    body = ["" if _COMMENT.match(line.strip()) else line for line in lines]
    cells = from_table(body, name)
    return check_questions(from_lines(body, lines, name) if cells is None else cells, name)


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
        # Beside numbered keys, the others hold notes. A key may be a question, with its answer.
        items = [data[key] for key in filter(_NUMBERED_KEY.fullmatch, data)]
        items = items or [
            key if reads_as_question(key) and " " in key else value for key, value in data.items()
        ]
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
