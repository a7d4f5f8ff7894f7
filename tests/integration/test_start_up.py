"""What a run loads. A fresh interpreter is needed to see that."""

import subprocess
import sys

import pytest

PROGRAM = """
import atexit, sys
from c7score.cli import main

atexit.register(lambda: print(*sys.modules))
main()
"""


@pytest.mark.parametrize(
    ("name", "text", "other_parser"),
    [
        ("page.md", "# Tides\n\nRead one.\n\n```python\nprint(1)\n```\n", "docutils"),
        ("page.rst", "Tides\n=====\n\n.. code:: python\n\n   print(1)\n", "markdown_it"),
    ],
)
def test_a_check_loads_only_the_libraries_that_its_pages_need(tmp_path, name, text, other_parser):
    (tmp_path / name).write_text(text)
    arguments = ["check", name, "--no-package", "--format", "json", "--output", "result.json"]
    loaded = subprocess.check_output([sys.executable, "-c", PROGRAM, *arguments], text=True)
    assert "c7score.readers.documents" in loaded.split()
    assert not {other_parser, "bs4", "griffe", "rich", "yaml"} & set(loaded.split())
