"""Questions as a column of a table: Markdown, CSV or tab-separated."""

import csv
import re
from contextlib import suppress
from itertools import groupby

from c7score.errors import InputError
from c7score.questions.lines import (
    MARKER,
    QUESTION_MARKS,
    QUESTION_WORD,
    SENTENCE_ENDS,
    bad_line,
    from_lines,
    reads_as_question,
    without_first_heading,
    without_marker,
)
from c7score.text.tables import DELIMITERS, HEADER_ROWS, Row, split_rows

_HEADER = re.compile(r"[*_`]*(?:questions?|query|queries|prompt)(?:[ _]text)?[*_`:]*", re.I)
_PIPE = re.compile(r"(?<!\\)\|")
_RULE = re.compile(r"(?=.*[|+])(?=.*-)[-:|+ ]{3,}")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
_HEADER_WORDS = 3
_REMEDIES = {"|": r"Write a | within a question as \|.", "\t": "Take any tab out of the question."}


def from_table(lines: list[str], name: str) -> list[str] | None:
    """None if the lines are no table."""
    cells = _from_markdown(lines, name)
    for delimiter in DELIMITERS:
        cells = _under_header(lines, delimiter, name) if cells is None else cells
    for delimiter in DELIMITERS:
        cells = _without_header(lines, delimiter, name) if cells is None else cells
    return None if cells is None else list(map(without_marker, cells))


def _from_markdown(lines: list[str], name: str) -> list[str] | None:
    """Not by markdown-it, which silently drops the cells that overflow a row."""
    questions: list[str] | None = None
    others: list[tuple[int, str]] = []
    numbered = enumerate(map(str.strip, lines), 1)
    for has_pipes, group in groupby(numbered, lambda e: bool("|" in e[1] or _RULE.fullmatch(e[1]))):
        block = list(group)
        ruled = [number for number, line in block if _RULE.fullmatch(line)]
        if not (has_pipes and (ruled or all(line.startswith("|") for _, line in block))):
            others += block
            continue
        rows = [Row(number, _cells(line)) for number, line in block if number not in ruled]
        if rows:
            has_header = rows[0].line + 1 in ruled and not "".join(rows[0].cells).count("?")
            questions = (questions or []) + _column(rows, "|", lines, name, has_header)
    for number, line in others if questions is not None else ():
        if reads_as_question(without_marker(line)):
            cause = "stands outside the table. Make it a row, or start it with # to leave it out."
            raise bad_line(name, number, line, cause)
    return questions


def _cells(line: str) -> list[str]:
    cells = _PIPE.split(re.sub(r"^\||(?<!\\)\|$", "", line))
    return [re.sub(r"<br ?/?>", " ", cell).replace(r"\|", "|").strip() for cell in cells]


def _under_header(lines: list[str], delimiter: str, name: str) -> list[str] | None:
    filled = [index for index, line in enumerate(lines) if line.strip(f" {delimiter}")]
    start = next((at for at in filled[:HEADER_ROWS] if _is_header(lines[at], delimiter)), None)
    if start is None:
        return None
    try:
        rows = list(split_rows([""] * start + lines[start:], delimiter, strict=True))
    except csv.Error as error:
        raise InputError(
            f"{name}, {error}. Put the whole cell in double quotes, and double those within it."
        ) from None
    return _column(rows, delimiter, lines, name)


def _is_header(line: str, delimiter: str) -> bool:
    """A sentence may list "a prompt, query, or text" too."""
    cells = [cell.strip('" ') for cell in line.split(delimiter)]
    is_wordy = any(len(cell.split()) > _HEADER_WORDS for cell in cells)
    is_sentence = f"{delimiter} " in line and (is_wordy or line.endswith(SENTENCE_ENDS))
    is_item = (delimiter != "\t" and MARKER.match(line.strip())) or MARKER.fullmatch(f"{cells[0]} ")
    return len(cells) > 1 and any(map(_HEADER.fullmatch, cells)) and not (is_sentence or is_item)


def _without_header(lines: list[str], delimiter: str, name: str) -> list[str] | None:
    rows: list[Row] = []
    with suppress(csv.Error):
        rows = list(split_rows(lines, delimiter, strict=True))
    if all(len(row.cells) == 1 for row in rows):
        # A spreadsheet's single column, whose quoted cells may span lines.
        if not (rows and delimiter == "," and any(line.startswith('"') for line in lines)):
            return None
        cells = {row.line: " ".join(row.cells[0].split()) for row in rows}
        plain = [cells.get(number, "") for number in range(1, len(lines) + 1)]
        return from_lines(plain, plain, name)
    while len(rows[0].cells) == 1 and not reads_as_question(rows[0].cells[0]):
        del rows[0]  # a title
    if len(rows) < 2 or not all(_is_row(row, lines[row.line - 1], delimiter) for row in rows):
        return None
    is_list = any(MARKER.match(lines[row.line - 1].strip()) for row in rows)
    if is_list and (len({len(row.cells) for row in rows}) > 1 or not _question_columns(rows)):
        return None
    return _column(rows, delimiter, lines, name)


def _is_row(row: Row, line: str, delimiter: str) -> bool:
    """In a sentence a space follows the comma, or it stands within brackets or a number."""
    if len(row.cells) == 1:
        return False
    first, last = without_marker(row.cells[0]), row.cells[-1]
    if not first or first.isdigit() or line.startswith('"'):
        return True
    is_cut = QUESTION_WORD.match(first) and "?" not in first and last.endswith(QUESTION_MARKS)
    in_brackets = any(cell.count("(") > cell.count(")") for cell in row.cells)
    is_tight = re.search(f"{delimiter}(?! )", _THOUSANDS.sub("", line))
    return bool(is_tight) and not (is_cut or in_brackets)


def _column(
    rows: list[Row], delimiter: str, lines: list[str], name: str, has_header: bool = False
) -> list[str]:
    """The column with our heading, or else the only one that holds questions."""
    first = rows[0]
    columns = [at for at, cell in enumerate(first.cells) if _HEADER.fullmatch(cell)][:1]
    has_header = has_header or bool(columns)
    width = len(first.cells) if has_header else min(len(row.cells) for row in rows)
    for row in rows:
        if any(row.cells[width:]):
            raise _overflow(row, delimiter, lines, name)
    body = [row for row in rows[has_header:] if not has_header or row.cells != first.cells]
    columns = columns or ([0] if width == 1 else _question_columns(body))
    if len(columns) != 1:
        raise InputError(
            f"{name} has {len(columns) or width} columns that could be the questions. "
            "Put the heading 'question' above the right one."
        )
    at, questions = columns[0], []
    is_spaced = f"{delimiter} " in lines[first.line - 1] and has_header
    for row in body:
        cell, line = "".join(row.cells[at : at + 1]), lines[row.line - 1]
        if not cell and any(each.endswith(QUESTION_MARKS) for each in row.cells):
            cause = f"has no question in column {at + 1}, as the others do. Add the missing cells."
            raise bad_line(name, row.line, line, cause)
        # With the last cells left out, a comma in the question does not make the row too long.
        runs_on = cell and not cell.endswith(SENTENCE_ENDS) and f"{cell}{delimiter} " in line
        if runs_on and not is_spaced and delimiter != "|" and any(row.cells[at + 1 :]):
            raise _overflow(row, delimiter, lines, name)
        questions.append(cell)
    if has_header:
        return questions
    cells = [(row.line, cell) for row, cell in zip(body, questions, strict=True) if cell]
    return without_first_heading(cells, name)


def _question_columns(rows: list[Row]) -> list[int]:
    columns = zip(*(row.cells for row in rows), strict=False)
    counts = (sum(map(reads_as_question, cells)) for cells in columns)
    return [at for at, count in enumerate(counts) if count * 2 >= len(rows)]


def _overflow(row: Row, delimiter: str, lines: list[str], name: str) -> InputError:
    remedy = _REMEDIES.get(delimiter, "Put the question in double quotes.")
    mark = {",": "comma", ";": "semicolon", "\t": "tab"}.get(delimiter, delimiter)
    cause = f"has a {mark} that splits a cell, or more cells than the other rows. {remedy}"
    return bad_line(name, row.line, lines[row.line - 1].strip(), cause)
