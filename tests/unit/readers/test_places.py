"""Each line of a block names the file and the line where it was written."""

import json
import re
from pathlib import Path

import pytest
from pydantic import TypeAdapter

from c7score.snippets.model import Block, Library, Snippet
from c7score.sources.files import read_file

SOURCE = """\
class A:
    def run(self):
        same()

class B:
    def run(self):
        same()

# --8<-- [start:part]
at_10()
# --8<-- [start:inner]
at_12()
# --8<-- [end:part]
at_14()
"""
PAGES = {
    "page.md": "---\ntitle: T\n---\n# A\n\n- item\n\n  ```py\n\n  at_0()\n  at_0()\n  ```\n\n"
    '=== "Tab"\n\n    ```py\n    at_0()\n    ```\n\n> ```py\n> at_0()\n> ```\n\n'
    "````{note}\n```{code-block} python\n---\nlinenos: true\n---\nat_0()\n```\n````\n",
    "page.mdx": '<Tabs>\n  <TabItem value="a">\n\n    ```js\n    at_0()\n    ```\n\n</Tabs>\n',
    "page.rst": "A\n====\n\n.. note::\n\n   .. tab:: One\n      :sync: 1\n\n"
    "      .. code-block:: python\n         :caption: x\n         :linenos:\n\n\n"
    "         at_0()\n\n         at_0()\n\nText::\n\n    at_0()\n\n>>> at_0()\n>>> at_0()\n\n"
    "- item\n\n  .. doctest::\n\n     >>> at_0()\n",
    "new.txt": "### A\n\nSource: x\n\nText.\n\n```py\n\nat_0()\n```\n\n```py\nat_0()\n```\n",
    "old.txt": "TITLE: A\nDESCRIPTION: B\nSOURCE: x\n\nLANGUAGE: py\nCODE:\n```\nat_0()\n```\n",
}


@pytest.fixture
def read(tmp_path):
    def read(name, text, others=()):
        for path, content in {"code.py": SOURCE, name: text, **dict(others)}.items():
            (tmp_path / path).write_text(content)
        return read_file(tmp_path / name)

    return read


def places(library):
    """The file's name and the line of each line of code."""
    found = (
        snippet.place(block, number)
        for snippet in library.entries
        for block in snippet.blocks
        for number, text in enumerate(block.code.split("\n"), 1)
        if text
    )
    return [(Path(path).name, line) for path, line in found]


@pytest.mark.parametrize("name", PAGES)
def test_code_in_a_page_has_its_own_lines(read, name):
    lines = enumerate(PAGES[name].split("\n"), 1)
    assert places(read(name, PAGES[name])) == [(name, at) for at, text in lines if "at_" in text]


@pytest.mark.parametrize(
    ("options", "lines"),
    [
        (":lines: 1, 10, 14", [1, 10, 14]),
        (":pyobject: B.run", [6, 7]),
        (":pyobject: A", [1, 2, 3]),
        (":start-after: class B\n   :lines: 2-5", [7, 10]),
        (":start-at: at_10\n   :end-before: at_14", [10, 12]),
    ],
)
def test_a_selection_keeps_the_included_files_lines(read, options, lines):
    library = read("page.rst", f"A\n====\n\n.. literalinclude:: code.py\n   {options}\n")
    assert places(library) == [("code.py", line) for line in lines]


def test_one_fence_mixes_its_own_lines_with_several_includes(read):
    fence = 'a()\n--8<-- "code.py:part"\n--8<-- "gone.py"\nb()\n'
    fence += "--8<--\ncode.py:14:14\nb.py\n--8<--\nc()"
    library = read("p.md", f"# A\n\n```py\n{fence}\n```\n", {"b.py": "\nd()\n"})
    assert places(library) == [
        *[("p.md", 4), ("code.py", 10), ("code.py", 12), ("p.md", 7)],
        *[("code.py", 14), ("b.py", 2), ("p.md", 12)],
    ]


def test_places_survive_nested_pages_storage_and_a_move(read):
    part = 'Skipped.\n\nText.\n\n```py\na()\n--8<-- "code.py:14:14"\n```\n'
    library = read("p.md", '# A\n\nText.\n\n--8<-- "part.md:3"\n', {"part.md": part})
    adapter = TypeAdapter(Library)
    stored = adapter.validate_json(adapter.dump_json(library))
    assert places(stored) == [("part.md", 6), ("code.py", 14)]
    moved = Library("", tuple(entry.moved(lambda path: path + "2") for entry in stored.entries))
    assert places(moved) == [("part.md2", 6), ("code.py2", 14)]


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize(
    "source", [["at_1\n", "at_2"], "at_1\nat_2", ["at_1\nat_2\n", "at_3"], ["at_1", " x\n", "at_2"]]
)
def test_a_notebook_gives_the_lines_that_it_was_saved_on(read, source, indent):
    cells = [
        {"cell_type": "markdown", "source": ["# A\n", "```py\n", "at_0\n", "```"]},
        {"cell_type": "code", "source": source},
    ]
    text = json.dumps({"cells": cells, "nbformat": 4}, indent=indent)
    lines = [text.count("\n", 0, found.start()) + 1 for found in re.finditer("at_", text)]
    assert places(read("a.ipynb", text)) == [("a.ipynb", line) for line in lines]


def test_code_in_json_is_on_the_line_of_its_string(read):
    text = json.dumps([{"codeTitle": "A", "codeList": [{"code": "a\nb"}, {"code": "c"}]}], indent=1)
    assert places(read("a.json", text)) == [("a.json", 6), ("a.json", 6), ("a.json", 9)]


@pytest.mark.parametrize("head", ["# A\n\n", "### A\n\nSource: x\n\n"])
def test_parts_give_prose_and_code_in_order(read, head):
    text = "```py\na\n```\n\nOne.\n\nTwo.\n\n```py\nb\n```\n\n```py\nc\n```\n\nThree.\n"
    [snippet] = read("a.txt", head + text).entries
    parts = [part if isinstance(part, str) else part.code for part in snippet.parts()]
    assert parts == ["a", "One.\n\nTwo.", "b", "c", "Three."]


def test_a_description_comes_first_where_no_order_is_known():
    block = Block("py", "a")
    assert list(Snippet("A", "Text.", blocks=(block,)).parts()) == ["Text.", block]


@pytest.mark.parametrize(
    ("top", "title"), [("# Page", "Page"), ("---\ntitle: Front\n---", "Front"), ("", "the file")]
)
def test_a_section_knows_the_headings_above_it(read, top, title):
    library = read("the-file.md", f"{top}\n\n## A\n\n### B\n\nText.\n\n## C\n\nText.\n")
    assert [entry.headings for entry in library.entries] == [(title, "A"), (title,)]


@pytest.mark.parametrize(
    ("name", "text", "infos"),
    [
        (
            "a.md",
            '=== "One"\n\n    ```py title="x"\n    a\n    ```\n\n```py\nb\n```',
            ['py title="x" One', "py"],
        ),
        (
            "a.mdx",
            '<TabItem value="a" label="One">\n\n```js\na\n```\n\n</TabItem>\n```js\nb\n```',
            ["js One", "js"],
        ),
        ("a.md", ":::{tab-item} One\n```py\na\n```\n:::\n\n```py\nb\n```", ["py One", "py"]),
        (
            "a.rst",
            ".. tab:: One\n\n   .. code:: py\n      :caption: x\n\n      a",
            ["py :caption: x One"],
        ),
    ],
)
def test_info_holds_the_options_and_the_tabs_label(read, name, text, infos):
    assert [block.info for block in read(name, text).entries[0].blocks] == infos
