"""A backslash at the end of a docstring's line."""

import pytest

from c7score.sources.files import read_bytes


def entry(prefix, ending):
    text = f'def f():\n    {prefix}"""Do.\n\n    >>> a("x{ending}\n    y")\n    >>> b()\n    """\n'
    return read_bytes(text.encode(), name="docs", path="kiln.py").entries[0]


def test_lines_are_joined_and_keep_their_numbers():
    found = entry("", "\\")
    assert found.code == '>>> a("x    y")\n>>> b()'
    assert [found.place(found.blocks[0], line) for line in (1, 2)] == [
        ("kiln.py", 4),
        ("kiln.py", 6),
    ]


@pytest.mark.parametrize(("prefix", "ending"), [("r", "\\"), ("", "\\\\")])
def test_a_raw_or_escaped_backslash_joins_nothing(prefix, ending):
    assert entry(prefix, ending).code == '>>> a("x\\\ny")\n>>> b()'
