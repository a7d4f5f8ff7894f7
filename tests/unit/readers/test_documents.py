import json

import pytest

from c7score.errors import InputError
from c7score.metrics.rule_metrics import score_rules
from c7score.options import Metric
from c7score.readers.context import read_context
from c7score.rules import RuleContext
from c7score.snippets.model import Format
from c7score.sources.files import read_bytes, read_file
from tests.formats import current, legacy, snippet

DUMP = current([snippet(), snippet()])


def read(text, path="page.md"):
    return read_bytes(text.encode(), name="docs", path=path)


def blocks(text, path="page.md"):
    return [(b.language, b.code, b.line) for s in read(text, path).snippets for b in s.blocks]


def findings(text):
    metrics = (Metric.FORMATTING, Metric.INITIALIZATION)
    found = [f for m in metrics for f in score_rules(m, RuleContext(read(text))).findings]
    return [(each.rule, each.line) for each in found]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("body", "line"),
    [
        ('```py title="a.py"\ngo()\n```', 4),
        ("~~~{.py}\n\ngo()\n~~~", 5),
        ("1. Step\n\n    ```py\n    go()\n    ```", 6),
        ("> ```py\n> go()\n> ```", 4),
        ('!!! note\n    Text\n    === "Tab"\n        ```py\n        go()\n        ```', 7),
        ('<Tabs>\n  <Tab id="a">\n    ```py\n    go()\n    ```\n  </Tab>\n</Tabs>', 6),
        ("<details>\n<summary>More</summary>\n```py\ngo()\n```\n</details>", 6),
        (":::tip\n```py\ngo()\n```\n:::", 5),
        ("````{note}\n```{code-block} py\n:linenos:\n\ngo()\n```\n````", 7),
        (":::{code-block} py\ngo()\n:::", 4),
        ("```{eval-rst}\n.. code-block:: py\n\n   go()\n```", 6),
        ("<!--\n```py\nold()\n```\n-->\n```py\ngo()\n```", 9),
    ],
)
def test_code_is_found_at_its_line_in_any_container(body, line, ending):
    text = f"# Title\n\n{body}\n".replace("\n", ending)
    assert blocks(text) == [("py", "go()", line)]
    assert not read(text).snippets[0].cut_off


def test_sections_keep_their_source_and_show_only_what_a_reader_sees():
    text = "---\ntitle: Tides\n---\nSee [it](x.md).<!-- hi -->\n\n## Use {#use}\n\n```py\n# one\n"
    intro, use = read(text).entries
    assert (intro.title, intro.description, intro.prose) == ("Tides", "See it.", True)
    assert "<!-- hi -->" in intro.raw.split("\n")[4 - intro.line]
    assert (use.title, use.line, use.description, use.cut_off) == ("Use", 6, "See it.", True)


def test_restructuredtext_gives_titles_languages_and_lines():
    text = (
        "=====\nTides\n=====\n\n.. _site: https://example.org\n\nCall :func:`go`::\n\n    go()\n\n"
        "Tabs\n----\n\n.. tabs::\n\n   .. tab:: One\n\n      .. code-block:: js\n"
        "         :linenos:\n\n         go()\n\n>>> go()\n1\n"
    )
    assert [(s.title, s.line) for s in read(text, "a.rst").entries] == [("Tides", 2), ("Tabs", 11)]
    expected = [("text", "go()", 9), ("js", "go()", 21), ("pycon", ">>> go()\n1", 23)]
    assert blocks(text, "a.rst") == blocks(text, "-") == expected


def test_notebook_lines_are_those_of_the_saved_file():
    cells = [
        {"cell_type": "markdown", "source": ["Intro\n", "\n", "## Plot\n", "Draw it."]},
        {"cell_type": "code", "metadata": {"source": "x"}, "source": ["plot()\n", "show()"]},
    ]
    text = json.dumps({"cells": cells, "nbformat": 4}, indent=1)
    (plot,) = read(text, "a.ipynb").snippets
    lines = ["", *text.split("\n")]
    assert "## Plot" in lines[plot.line]
    assert "plot()" in lines[plot.blocks[0].line]
    assert (plot.blocks[0].language, plot.code) == ("python", "plot()\nshow()")


@pytest.mark.parametrize(
    ("text", "source"),
    [
        (DUMP, "file"),
        (f"# Saved snippets\n\n{DUMP}", "file"),
        (f"# Format\n\nIt looks like this:\n\n````\n{DUMP}\n````\n\nThat is all.", "docs"),
        (f"# Format\n\nLike so:\n\n````\n{legacy([snippet()] * 2)}\n````\n\nEnd.", "docs"),
        ("# Data\n\nText.\n\n### Tides\n\nSource: the harbour office\n\n## More\n\nText.", "docs"),
    ],
    ids=["dump", "titled dump", "quoted", "quoted fields", "one source line"],
)
def test_only_a_real_dump_is_read_as_context7(text, source):
    assert read(text).source == source


@pytest.mark.parametrize("text", ["404: Not Found\n", "# Library not found\n"])
def test_a_message_saved_as_markdown_is_refused(text):
    with pytest.raises(InputError, match="short message"):
        read(text)


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("```console\n$ tides\n```", []),
        ("```py\ngo()\n```\n```py\na = b + c\n```", []),
        ("```py\ntides.at(port, units=['feet'])\n```", []),
        ("```md\n1. one item\n2. two items\n```", []),
        ("```py\ngo()\n```", [("short-code", 6)]),
        ("```py\na = b + c\n```\n```\nd = e\n```", [("missing-field", 9)]),
    ],
)
def test_rules_are_adapted_to_pages_and_point_to_the_block(code, expected):
    assert findings(f"# Use\n\nText.\n\n{code}\n") == expected


def test_one_install_section_is_expected_wherever_it_stands():
    main = "# Install\n\nGet it.\n\n```sh\npip install a\n```\n"
    extra = "# Install the extras\n\nMore.\n\n```sh\npip install a\n```\n"
    assert findings(main + extra) == [("bare-install", 13)]
    assert findings(extra + main) == [("bare-install", 6)]


def test_an_answer_in_markdown_is_read_by_section():
    entries = read_context("## One\n\nFirst.\n\n- ~~~py\n  go()\n  ~~~\n\n## Two\n\nSecond.")
    assert [(each.title, each.code) for each in entries] == [("One", "go()"), ("Two", "")]


def test_real_markdown_files_have_each_block_at_its_line(corpus):
    paths = sorted(corpus.glob("markdown-*"))
    assert paths
    for path in paths:
        lines, snippets = path.read_text().split("\n"), read_file(path).snippets
        assert len(snippets) > 10
        for each in snippets:
            assert each.format is Format.DOCS
            assert all(b.code.split("\n")[0].strip() in lines[b.line - 1] for b in each.blocks)


def test_mdx_imports_comments_and_indented_prose_are_not_code():
    text = (
        'import Tabs from "@theme/Tabs";\n\n# Use\n\n{/* a note */}\n\n<Card\n  title="One"\n>\n'
        "  <Step>\n    Call it.\n\n    ```js\n    go()\n    ```\n  </Step>\n</Card>\n"
    )
    (use,) = read(text, "a.mdx").entries
    assert use.description == "Call it."
    assert blocks(text, "a.mdx") == [("js", "go()", 14)]
