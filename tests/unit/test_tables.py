import re

import pytest

from c7score.errors import InputError
from c7score.text.tables import read_table

NAME = re.compile("name", re.IGNORECASE)


@pytest.mark.parametrize("delimiter", ",;\t")
def test_the_delimiter_and_the_header_are_found_below_a_title(delimiter):
    lines = [line.replace("|", delimiter) for line in ("Export", "Id|Name", "|", '1| "a, b"')]
    assert read_table(lines, NAME, "t.csv") == (delimiter, ["id", "name"], [["1", "a, b"]])


def test_a_table_without_a_header_keeps_every_row():
    assert read_table(["1,a", "2,b"], NAME, "t.csv") == (",", [], [["1", "a"], ["2", "b"]])


def test_an_unreadable_table_is_refused_by_name():
    with pytest.raises(InputError, match=r"t\.csv is not a table"):
        read_table(["a" * 200_000], NAME, "t.csv")
