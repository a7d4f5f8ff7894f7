"""Which blocks and lines are checked, and which are spared."""

import json

import pytest

from c7score.languages.examples import examples_of
from c7score.sources.files import read_bytes

RULE = "unknown-attribute"
CALL = "```python\ntide.old()\n```\n"


def examples(text, path="page.md"):
    if path.endswith((".md", ".mdx")):
        text = "# Tides\n\n" + text
    return examples_of(read_bytes(text.encode(), name="docs", path=path))


def fence(code, info="python"):
    return f"```{info}\n{code}\n```\n"


def test_a_page_is_one_page_and_each_context7_snippet_is_its_own():
    assert [each.page for each in examples(f"{CALL}\n## B\n\n{CALL}")] == ["page.md"] * 2
    entry = f"### A\n\nSource: x\n\nText.\n\n{CALL}\n{CALL}\n"
    found = examples(f"{entry}{'-' * 32}\n\n{entry}", "dump.txt")
    assert [each.index for each in found] == [0, 1, 0, 1]
    assert len({each.page for each in found}) == 2


@pytest.mark.parametrize(
    "text",
    [
        *(
            f"## {title}\n\n### Calls\n\n{CALL}"
            for title in ("Upgrading to 2.0", "Migration guide")
        ),
        *(f"## {title}\n\n{CALL}" for title in ("Before", "Old API", "❌ Sharing", "Don't")),
        *(
            f"Tides change. {sentence}\n\n{CALL}"
            for sentence in (
                "**Before (v1):**",
                "Don\u2019t do this:",
                "Instead of:",
                "The following code is wrong.",
                "Previously, you wrote:",
                "In version 0.9 you wrote:",
                "In Tide 1.x and earlier, this was written:",
                "In older versions, you would write:",
                "This will raise a `TypeError`:",
            )
        ),
        *(
            fence("tide.old()", info)
            for info in ('py title="Before"', "js [old]", "diff", "py bad")
        ),
        '=== "Wrong"\n\n    ```py\n    tide.old()\n    ```\n',
        fence("# BAD: slow\ntide.old()\n\ntide.older()"),
        fence("# Not supported 🚨\ntide.old()"),
        fence("# Don't copy this 🚨\ntide.old()"),
        fence("- tide.old()\n+ tide.new()", "js"),
        fence("// @errors: 2339\ntide.old()", "ts twoslash"),
        CALL + "\n" + fence("Traceback (most recent call last):\nAttributeError: old", "text"),
    ],
)
def test_a_block_that_is_wrong_on_purpose_is_spared(text):
    assert examples(text)[0].wrong_on_purpose


@pytest.mark.parametrize(
    "text",
    [
        *(
            f"## {title}\n\n{CALL}"
            for title in ("Before you begin", "Database migrations", "Bad requests", "HTTP upgrade")
        ),
        *(
            f"{sentence}\n\n{CALL}"
            for sentence in (
                "Call this before the first request:",
                "Before calling it, open a table:",
                "Don't do this. Instead, write:",
                "Use `new` instead of `old`:",
                "This won't work.",
            )
        ),
        f"## Before\n\nAfter:\n\n{CALL}",
        fence("tide.old()", 'py title="old_tables.py"'),
        fence("# Don't forget to close it\ntide.old()  # before request"),
        fence("tide.old('# wrong')"),
        fence(">>> tide.old()\nTraceback (most recent call last):\nValidationError: no", "pycon"),
        fence("with pytest.raises(ValidationError):\n    tide.old()"),
    ],
)
def test_a_near_miss_spares_nothing(text):
    [example] = examples(text)
    assert not example.wrong_on_purpose
    assert not any(example.ignores(RULE, line) for line in (1, 2, 3))


def test_a_guide_is_known_by_its_files_name():
    assert examples(CALL, "migrating-to-v5.md")[0].wrong_on_purpose


def test_a_lead_in_covers_only_the_next_block():
    assert [each.wrong_on_purpose for each in examples(f"Bad:\n\n{CALL}\n{CALL}")] == [True, False]


def test_a_recorded_error_spares_the_block_that_gave_it():
    cells = [
        {"cell_type": "code", "source": "a()", "outputs": [{"ename": name, "evalue": "no"}]}
        for name in ("TypeError", "KeyError")
    ]
    notebook = examples(json.dumps({"cells": cells, "nbformat": 4}), "a.ipynb")
    assert [each.wrong_on_purpose for each in notebook] == [True, False]
    page = ".. testcode::\n\n   a()\n\n.. testoutput::\n\n   Traceback\n   TypeError: no\n"
    assert examples(page, "a.rst")[0].wrong_on_purpose


@pytest.mark.parametrize(
    "code",
    [
        "# before\nwrong()\n\nwrong()\n# after\nright()",
        "right()\n\n// ❌ slow\nwrong()\n\nright()",
        "right()\nwrong(\n    wrong,\n)  # wrong\nright()",
        "right()\n// @ts-expect-error\nwrong({\n  wrong: 1,\n})\nright()",
        "right()\nwrong()  # raises TypeError\nright()",
        "with pytest.raises(TypeError):\n    wrong()\nright()",
        "try:\n    import wrong\nexcept ImportError:\n    import wrong\nright()",
        ">>> right()\n>>> wrong(\n...   wrong)\nTraceback (most recent call last):\nTypeError: x\n"
        ">>> right()",
    ],
)
def test_only_the_marked_lines_are_spared(code):
    [example] = examples(fence(code))
    assert not example.wrong_on_purpose
    for number, line in enumerate(code.split("\n"), 1):
        if "wrong" in line or "right" in line:
            assert example.ignores(RULE, number) == ("wrong" in line), line


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.md", f"<!-- c7score: ignore -->\n{CALL}\n{CALL}"),
        ("a.md", f"Text. <!-- c7score: ignore[invalid-syntax, {RULE}] -->\n\n{CALL}\n{CALL}"),
        ("a.md", f"% c7score: ignore\n\n{CALL}\n{CALL}"),
        ("a.mdx", f"{{/* c7score: ignore */}}\n\n{CALL}\n{CALL}"),
        ("a.md", fence("a()\nb()  # c7score: ignore") + "\n" + CALL),
        ("a.rst", ".. c7score: ignore\n\n.. code:: py\n\n   a()\n\nText::\n\n   b()\n"),
        ("a.rst", ".. c7score: ignore\n\nText::\n\n   a()\n\nText::\n\n   b()\n"),
        ("a.txt", f"### A\n\nSource: x\n\n<!-- c7score: ignore -->\n{CALL}\n{CALL}"),
    ],
)
def test_a_comment_switches_rules_off_for_one_block(path, text):
    assert [each.ignores(RULE, 1) for each in examples(text, path)] == [True, False]


@pytest.mark.parametrize(
    "comment",
    [f"<!-- c7score: ignore-page[{RULE}] -->", fence(f"// c7score: ignore-page[{RULE}]", "js")],
)
def test_a_comment_switches_the_rules_that_it_names_off_for_the_page(comment):
    first = examples(f"{CALL}\n## Later\n\n{comment}\n")[0]
    assert first.ignores(RULE, 1)
    assert not first.ignores("unknown-import", 1)


@pytest.mark.parametrize(
    "text",
    [
        "Write `<!-- c7score: ignore-page -->`.",
        "<!-- c7score: ignore -->\n\nText.",
        fence("<!-- c7score: ignore-page -->", "markdown"),
        fence('a("# c7score: ignore-page")'),
    ],
)
def test_a_quoted_or_distant_comment_switches_nothing_off(text):
    assert not examples(f"{text}\n\n{CALL}")[-1].ignores(RULE, 1)


@pytest.mark.parametrize(
    ("code", "tag", "line"),
    [
        ("a = 1\nif a = 2:\n    b()", "python", 2),
        (">>> a\nit's (]\n>>> b(1,\n...   2]", "pycon", 4),
        (">>> for a in b:\n...     print(a)\n...\nit's (]", "python", None),
        (">>> b(1,\n      2)\n>>> c()", "pycon", None),
    ],
)
def test_a_syntax_error_has_its_line_in_the_block(code, tag, line):
    mistake = examples(fence(code, tag))[0].syntax_error()
    assert (mistake and mistake.line) == line
