"""On ordinary documentation, the rules report what a maintainer would change and no more."""

import pytest

from c7score.rules import RULES, RuleContext
from c7score.snippets.model import Block, Format, Library
from c7score.snippets.places import Span
from tests.formats import snippet
from tests.unit.test_advisory_rules import KEY, noise

LISTING = "\n".join(f"row_{n} = table.read(row_{n - 1}, {n})" for n in range(1, 30))
LIST = "1. Open the page\n2. Press the button"
TREE = "app/\n├── main.py\n└── lib.py"
ESSAY = "Names are looked up from the package's root, one part after the other. " * 3


def section(title="Read rows", code=LISTING, **fields):
    return snippet(title, code, **{"format": Format.DOCS, "path": f"{title}.md"} | fields)


def findings(*entries):
    context = RuleContext(Library("x", entries))
    checked = (rule for rule in RULES.values() if rule.check)
    return [rule.finding(*found) for rule in checked for found in rule.check(context)]


def broken(*entries):
    return [finding.rule for finding in findings(*entries)]


def included(code, language="python"):
    return (Block(language, code, spans=(Span("src/app.py", 40, code.count("\n") + 1),)),)


@pytest.mark.parametrize(
    "pair",
    [
        [section(name, f"{LISTING}\n{name}(3)") for name in ("less_than", "greater_than")],
        [section(language="js"), section("Typed", language="ts")],
        [section(), section("Later", f"{LISTING}\nawait row_1")],
        [section(), section("Step two", f"{LISTING}\nsave(row_1)")],
        [section(name, "import a\n\ndb = a.open(path, 3)") for name in "AB"],
        [section(name, "cd a\nls\nmake\nmake test\nmake run", language="sh") for name in "AB"],
        [section(name, blocks=included(LISTING)) for name in "AB"],
        [section(name, f"{LISTING}\nshow(a.width, a.height)") for name in ("Width", "Height")],
    ],
    ids=[
        "siblings",
        "languages",
        "async",
        "growing",
        "set-up",
        "commands",
        "included",
        "reference",
    ],
)
def test_a_deliberate_parallel_is_no_duplicate(pair):
    assert broken(*pair) == []


@pytest.mark.parametrize("code", [LISTING, LISTING.replace("row_29", "last"), f"# Go\n{LISTING}"])
def test_a_copy_that_shows_nothing_new_is_a_duplicate(code):
    assert broken(section(), section("Again", code)) == ["duplicate"]


def test_a_copy_of_a_parallel_names_that_parallel():
    names = ("less_than", "greater_than", "greater_than")
    (found,) = findings(*(section(name, f"{LISTING}\n{name}(3)") for name in names))
    assert found.message.startswith('code repeats "greater_than"')


@pytest.mark.parametrize(
    ("rule", "entry"),
    [
        (None, section(code="store.clear()")),
        (None, section("`clear`", "clear()")),
        ("short-code", section(code="# TODO")),
        (None, section(code="read 30 rows in 4 ms", language="")),
        (None, section(code=TREE, language="", description="")),
        ("missing-field", section(code="rows = read(3)", language="")),
        ("missing-field", section(code="$ rows --all", language="")),
        (None, section(code="$ rows --all", language="none")),
        ("language-tag", section(code="rows = read(3)", language="none")),
        ("list-as-code", section(code=LIST, language="text")),
        (None, section(code=f'def go():\n    """\n{LIST}\n    """\n    run()')),
        (None, section(blocks=(Block("python", "go(fast)  # (1)!"), Block("text", LIST)))),
        ("directory-tree", section("Structure", TREE, language="text")),
        (None, section("Structure", TREE, language="text", description=ESSAY)),
        ("bare-import", section("Importing", "from a import b")),
        (None, section("Importing", "from a import b", description=ESSAY)),
    ],
)
def test_a_section_is_held_to_what_a_page_needs(rule, entry):
    assert broken(entry) == ([rule] if rule else [])


def test_installing_different_things_is_fine():
    assert broken(*(section(f"Install {n}", f"pip install {n}", language="sh") for n in "ab")) == []


def test_a_remedy_asks_only_for_what_is_missing():
    (untagged,) = findings(section(language=""))
    (bare,) = findings(section(description=""))
    assert untagged.remedy == "Tag the block with its language, such as `python` or `bash`."
    assert bare.remedy == "Say in a sentence what the code does."


def test_a_key_in_an_included_file_is_reported_once_and_in_that_file():
    blocks = included(f"import os\ntoken = '{KEY}'")
    found = findings(*(section(name, blocks=blocks, raw="# Use", line=3) for name in "AB"))
    assert [(each.rule, each.path, each.line) for each in found] == [("secret", "src/app.py", 41)]


def test_a_finding_on_included_code_quotes_its_line():
    (found,) = findings(section(blocks=included(LIST, "text"), line=3))
    assert (found.path, found.line, found.code) == ("src/app.py", 40, "1. Open the page")


@pytest.mark.parametrize(
    ("name", "path", "expected"),
    [
        ("SECRET_KEY", "a.md", []),
        ("SECRET_KEY", "b.md", ["secret"]),
        ("API_KEY", "a.md", ["secret"]),
    ],
)
def test_only_a_signing_key_beside_its_generator_is_a_sample(name, path, expected):
    recipe = section(code="openssl rand -hex 16", language="sh", path="a.md")
    assert broken(recipe, section(code=f"{name} = '{noise(32)}'", path=path)) == expected
