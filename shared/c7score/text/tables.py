"""Read CSV and tab-separated text, guessing its delimiter and its header row."""

import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from c7score.errors import InputError

_DELIMITERS = "\t;,"
_HEADER_ROWS = 5


class Table(NamedTuple):
    delimiter: str
    header: list[str]
    """In lower case, and empty if there is none. Rows above a header are dropped."""
    rows: list[list[str]]


def read_table(lines: Sequence[str], heading: re.Pattern[str], name: str) -> Table:
    """Split at the most common delimiter. The header is the row with a cell that is `heading`."""
    delimiter = max(reversed(_DELIMITERS), key="".join(lines).count)
    try:
        return _split(lines, delimiter, heading, strict=False)
    except csv.Error as error:
        raise InputError(f"{name} is not a table: {error}.") from None


def possible_tables(lines: Sequence[str], heading: re.Pattern[str]) -> Iterator[Table]:
    """For text that may be prose: one table for each delimiter that gives well-formed CSV."""
    for delimiter in _DELIMITERS:
        with suppress(csv.Error):
            yield _split(lines, delimiter, heading, strict=True)


def _split(
    lines: Sequence[str], delimiter: str, heading: re.Pattern[str], *, strict: bool
) -> Table:
    stripped = (f"{line.strip(' ')}\n" for line in lines)
    reader = csv.reader(stripped, delimiter=delimiter, strict=strict, skipinitialspace=not strict)
    rows = [[cell.strip() for cell in row] for row in reader if "".join(row).strip()]
    # A lone "Questions" may be a title, so a strict header spans every column of a real table.
    width = max([2, *map(len, rows)]) if strict else 1
    for index, row in enumerate(rows[:_HEADER_ROWS]):
        if len(row) >= width and any(map(heading.fullmatch, row)):
            return Table(delimiter, [cell.lower() for cell in row], rows[index + 1 :])
    return Table(delimiter, [], rows)
