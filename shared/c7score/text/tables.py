"""Read CSV and tab-separated text, guessing its delimiter and its header row."""

import csv
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from c7score.errors import InputError

DELIMITERS = "\t;,"
HEADER_ROWS = 5


class Row(NamedTuple):
    line: int
    cells: list[str]


class Table(NamedTuple):
    delimiter: str
    header: list[str]
    """In lower case, and empty if there is none. Rows above a header are dropped."""
    rows: list[list[str]]


def read_table(lines: Sequence[str], heading: re.Pattern[str], name: str) -> Table:
    """Split at the most common delimiter. The header is the row with a cell that is `heading`."""
    delimiter = max(reversed(DELIMITERS), key="".join(lines).count)
    try:
        rows = [cells for _, cells in split_rows(lines, delimiter)]
    except csv.Error as error:
        raise InputError(f"{name} is not a table: {error}.") from None
    for index, row in enumerate(rows[:HEADER_ROWS]):
        if any(map(heading.fullmatch, row)):
            return Table(delimiter, [cell.lower() for cell in row], rows[index + 1 :])
    return Table(delimiter, [], rows)


def split_rows(lines: Sequence[str], delimiter: str, *, strict: bool = False) -> Iterator[Row]:
    """The rows that are not empty. With `strict`, a stray quotation mark raises `csv.Error`."""
    stripped = (f"{line.strip(' ')}\n" for line in lines)
    reader = csv.reader(stripped, delimiter=delimiter, strict=strict, skipinitialspace=True)
    start = 1
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield Row(start, [cell.strip() for cell in cells])
            start = reader.line_num + 1
    except csv.Error as error:
        raise csv.Error(f"line {start}: {error}") from None
