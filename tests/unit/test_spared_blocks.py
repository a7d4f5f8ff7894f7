"""Why a block is spared from the API rules, and the accidents that spare nothing."""

import pytest

from c7score.code.intent import is_wrong, spared_because, wrong_lines
from c7score.code.skip_marks import skipped_lines
from c7score.readers.documents import read_page
from c7score.readers.includes import NoIncludes

CALL = "```python\ntide.old()\n```\n"
RST_CALL = ".. code-block:: python\n\n   tide.old()\n"
SKIPPED, GUIDE = "it is marked to be skipped", "it is in an upgrade guide"


def judged(judge, text, path):
    page = read_page(text, path, path, NoIncludes(path))
    return [judge(each, at) for each in page.entries for at in range(len(each.blocks))]


def reasons(text, path="page.md"):
    return judged(spared_because, text, path)


def fence(info, code="tide.old()"):
    return f"```{info}\n{code}\n```\n"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (fence("diff"), "it is a diff"),
        (f"Don't do this:\n\n{CALL}", "it is labelled as wrong"),
        (f"{CALL}\n{fence('text', 'TypeError: no')}", "it is shown to fail"),
        (CALL, ""),
    ],
)
def test_a_spared_block_has_a_reason(text, reason):
    assert reasons(text)[0] == reason


@pytest.mark.parametrize(
    "marked",
    [
        *(
            f"{comment}\n{CALL}"
            for comment in (
                "<!-- skip: next -->",
                '<!--- skip: next "needs a harbour" --->\n\nText.\n',
                "% skip: next\n",
                "<!--pytest.mark.skip-->",
                "<!--pytest-codeblocks:skip-->",
                "<!--phmdoctest-skip-->\n<!-- Too slow. -->",
                "<!--phmdoctest-mark.skip-->",
                "{/* pmd-metadata: notest */}",
                "<!-- ts-docs-verifier:ignore -->",
            )
        ),
        fence('python {title="a.py" test="skip"}'),
        fence("python notest"),
        fence("ts ignore"),
        fence('ts title="a b.ts" ignore'),
        fence("{doctest}", ":options: +ELLIPSIS, +SKIP\n\n>>> tide.old()"),
        fence("pycon", ">>> tide.old()  # doctest: +SKIP\n1"),
    ],
)
def test_another_tools_mark_spares_one_block_without_making_it_wrong(marked):
    page = f"# Tides\n\n{marked}\n{CALL}"
    assert reasons(page) == [SKIPPED, ""]
    assert judged(is_wrong, page, "page.md") == [False, False]


@pytest.mark.parametrize(
    "text",
    [
        f"<!-- skip: next if(sys.version_info < (3, 12)) -->\n{CALL}",
        f"<!--pytest.mark.skipif(True)-->\n{CALL}",
        f"Write `<!-- skip: next -->`.\n\n{CALL}",
        f"<!-- skip: next -->\n<!-- invisible-code-block: python\na = 1\n-->\n{CALL}",
        fence('python lint="skip"'),
        fence('ts title="Files to ignore or mark notest here"'),
        f":::tip How to ignore errors\n\n{fence('ts')}\n:::",
        fence("pycon", ">>> tide.new()  # doctest: +SKIP\n>>> tide.old()"),
    ],
)
def test_a_conditional_or_quoted_mark_spares_nothing(text):
    assert reasons(text) == [""]


def test_a_skipped_range_runs_across_headings():
    page = (
        f"{RST_CALL}\n.. skip: start\n\n{RST_CALL}\nMore\n====\n\n{RST_CALL}\n"
        f".. skip: end\n\n{RST_CALL}"
    )
    assert reasons(page, "a.rst") == ["", SKIPPED, SKIPPED, ""]
    assert reasons(f"<!--pytest-codeblocks:skipfile-->\n{CALL}\n{CALL}") == [SKIPPED] * 2


def test_a_doctest_flag_skips_only_its_statement():
    code = ">>> a()\n>>> b(\n...   1)  # doctest: +ELLIPSIS, +SKIP\n2\n>>> c()  # doctest: -SKIP"
    assert (skipped_lines(code), wrong_lines(code)) == ({2, 3}, set())


@pytest.mark.parametrize(
    ("path", "above", "below"),
    [
        ("a.md", "# Upgrading", "## 2.x to 3.0"),
        ("migration.md", "# Moving on\n\n## From v1\n\n### Tables", ""),
        ("upgrade.md", "# Upgrade\n\nVersion 2 renames the tables.", ""),
        ("a.md", "# Migration guide", ""),
        ("release/a.md", "# Tide 0.9", ""),
        ("a.md", "# Version 1.9", ""),
        ("a.md", "# Migrating from Tide 7", ""),
        ("a.md", "# V5 migration guide\n\n## Migrating from callbacks", ""),
    ],
)
def test_a_guide_between_versions_is_spared(path, above, below):
    assert reasons(f"{above}\n\n{CALL}\n{below}\n", path) == [GUIDE]


@pytest.mark.parametrize(
    ("path", "above"),
    [
        ("upgrade.md", "# Upgrade\n\n## Pro, at $9.99\n\nIt has 99.9% uptime."),
        ("a.md", "# Upgrading from the free plan"),
        ("migrating-from-waves.md", "# Migrating from Waves"),
        ("migration.md", "# Migrating from Waves\n\n## How Tide 2.0 differs"),
        ("a.md", "# Migration guide\n\n## Migrating from Waves"),
        ("migration.md", "# Migration\n\n## Add a column"),
        ("history.md", "# History\n\n## Undo a change"),
        ("a.md", "# OAuth 2.0"),
    ],
)
def test_a_paid_plan_or_another_library_makes_no_upgrade_guide(path, above):
    assert reasons(f"{above}\n\n{CALL}", path) == [""]


@pytest.mark.parametrize(
    ("prose", "error", "is_spared"),
    [
        ("This gives:", "AttributeError: module 'tide' has no attribute 'old'", True),
        ("If you run this, you get:", "TypeError: old() takes 1 argument", True),
        ("A typo gives:", "AttributeError: module 'tide' has no attribute 'odl'", False),
        ("If it is not installed:", "ModuleNotFoundError: No module named 'tide'", False),
    ],
)
def test_a_later_error_spares_only_the_block_that_gives_it(prose, error, is_spared):
    assert bool(reasons(f"{CALL}\n{prose}\n\n{fence('text', error)}")[0]) == is_spared


@pytest.mark.parametrize(
    ("code", "is_spared"),
    [
        ("tide.old()\n# AttributeError: 'Tide' object has no attribute 'old'", True),
        ("tide.old()  // @ts-expect-error if it is strict", True),
        ("tide.old()\n# AttributeError: 'Tide' object has no attribute 'other'", False),
        ("tide.old(port)  # raises TypeError if the port is no string", False),
        ("try: tide.old()\nexcept TypeError: pass", False),
    ],
)
def test_a_mention_of_an_error_spares_only_the_line_that_gives_it(code, is_spared):
    assert (1 in wrong_lines(code)) == is_spared


@pytest.mark.parametrize(
    ("path", "title", "is_spared"),
    [
        ("_template.md", "GlazeName", True),
        ("_templates/class.md", "Name", True),
        ("news/TEMPLATE.md", "News", True),
        ("contributing.md", "Bug reports", True),
        ("README.md", "Contributing to Tide", True),
        ("template.md", "Template", False),
        ("templates/email.md", "Email", False),
        ("contrib/flask.md", "Contributing factors", False),
    ],
)
def test_pages_for_contributors_are_spared_without_being_wrong(path, title, is_spared):
    page = f"# {title}\n\n{CALL}"
    assert reasons(page, path) == ["it is on a page for contributors" * is_spared]
    assert judged(is_wrong, page, path) == [False]


@pytest.mark.parametrize(
    ("code", "lines"),
    [
        ("a(1) // Type error: not a string\nb()", {1}),
        ("a(1) // won't compile\nb()", {1}),
        ("a(1) // TS2345\nb()", {1}),
        ("a(1) // invalid\nb()", {1}),
        ("// $ExpectError\na(1)\nb()", {1, 2}),
        ("expect(() => {\n  a(1)\n}).toThrow()\nb()", {1, 2, 3}),
        ("assert.throws(() => {\n  a(1)\n})\nb()", {1, 2, 3}),
        ("expect(() => a(1)).not.toThrow()", set()),
        ("a(1) // the type is inferred", set()),
        ("a(1) // handle the error", set()),
    ],
)
def test_a_line_that_the_compiler_or_a_test_must_refuse_is_spared(code, lines):
    assert wrong_lines(code) == lines


@pytest.mark.parametrize(
    ("above", "is_spared"),
    [
        ("# Tides\n\n## Removed\n\n### old", True),
        ("# Old tides (Removed)", True),
        ("# Tides\n\nTypeScript rejects a number:", True),
        ("# Listing removed tides", False),
    ],
)
def test_what_is_removed_or_rejected_is_spared(above, is_spared):
    assert bool(reasons(f"{above}\n\n{CALL}")[0]) == is_spared
