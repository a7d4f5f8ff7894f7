"""A mistake is an error if its name is certain, and at most a warning if that is inferred."""

import json
from pathlib import Path

import pytest

from tests.integration.test_gates import git
from tests.integration.test_old_packages import write

PYTHON = {
    "pyproject.toml": '[project]\nname = "kiln"\nversion = "1"\n',
    "kiln/__init__.py": (
        "class Kiln:\n    def fire(self, cone=6): ...\n    def cool(self): ...\n"
        "    def vent(self): ...\nclass Shelf:\n    def load(self): ...\n"
    ),
}
JAVASCRIPT = {
    "package.json": '{"name": "kiln", "version": "1.0.0", "types": "index.d.ts"}',
    "index.d.ts": (
        "export declare class Kiln { fire(cone?: number): void; cool(): void; vent(): void }\n"
        "export declare class Shelf { load(): void }\n"
    ),
}
CODE = {
    "python": {"IMPORT": "from kiln import Kiln", "MAKE": "big = Kiln()", "NEW": ""},
    "javascript": {
        "IMPORT": 'import { Kiln } from "kiln";',
        "MAKE": "const big = new Kiln();",
        "NEW": "new ",
    },
}
DECLARED = {
    "python": "from kiln import Kiln; big: Kiln",
    "javascript": 'import { Kiln } from "kiln"; declare const big: Kiln',
}


@pytest.fixture(params=CODE)
def language(request):
    write(PYTHON if request.param == "python" else JAVASCRIPT)
    return request.param


@pytest.fixture
def check(cli, language):
    """Each part is a heading, a page break or a block."""

    def run(*parts, flags=()):
        pages = [["# Firing"]]
        for part in parts:
            for mark, code in CODE[language].items():
                part = part.replace(mark, code)
            if part == "PAGE":
                pages.append(["# More"])
            else:
                pages[-1].append(part if part[0] in "#<" else f"```{language}\n{part}\n```")
        write({f"docs/{at}.md": "\n\n".join(page) + "\n" for at, page in enumerate(pages)})
        return cli("check", "docs", "--format", "json", *flags)

    return run


def levels(outcome):
    return [each["level"] for each in outcome.json["findings"]]


@pytest.mark.parametrize(
    "parts",
    [
        ["IMPORT\nMAKE\nbig.melt()"],
        ["IMPORT", "## Later", "MAKE\nbig.melt()"],
        ["IMPORT\nMAKE", "big.fire()", "big.melt()"],
        ["IMPORT\nMAKE", "## Later", "big.fire()\nNEWKiln().melt()"],
        ["IMPORT\nMAKE", "big.load()"],
        ["NEWKiln().melt()", "## Later", "IMPORT"],
    ],
)
def test_a_mistake_on_a_certain_name_is_an_error(check, parts):
    outcome = check(*parts)
    assert (outcome.status, levels(outcome), outcome.json["examples"]["broken"]) == (
        1,
        ["error"],
        1,
    )


INFERRED = [
    ["IMPORT\nMAKE", "## Later", "big.USE()"],
    ["IMPORT\nMAKE", "unrelated()", "big.USE()"],
    ["IMPORT\nMAKE", "PAGE", "NEWKiln().USE()"],
    ["IMPORT", "PAGE", "MAKE", "big.USE()"],
]


@pytest.mark.parametrize("parts", INFERRED)
def test_a_name_that_nothing_in_the_library_has_is_a_warning_on_an_inferred_name(check, parts):
    parts = [each.replace("USE", "melt") for each in parts]
    outcome = check(*parts)
    assert (outcome.status, levels(outcome)) == (0, ["warning"])
    assert outcome.json["examples"]["broken"] == 0
    assert check(*parts, flags=["--strict"]).status == 1


@pytest.mark.parametrize("parts", INFERRED)
def test_another_classes_member_only_leaves_an_inferred_name_unchecked(check, parts):
    outcome = check(*(each.replace("USE", "load") for each in parts), flags=["--strict"])
    assert (outcome.status, levels(outcome)) == (0, [])
    reasons = [each["reason"] for each in outcome.json["blocks"]]
    assert "its use of `load` could not be confirmed" in reasons


def test_a_guide_from_another_library_may_show_that_ones_use_of_a_name(check):
    parts = ("IMPORT", "## Migrating from Oven", "NEWKiln().melt()", "IMPORT\nNEWKiln().burn()")
    assert [each["code"][-6:] for each in check(*parts).json["findings"]] == ["burn()"]


def test_docs_whose_only_example_is_spared_pass_and_say_that_none_was_checked(check):
    outcome = check("<!-- c7score: ignore -->", "IMPORT")
    assert (outcome.status, outcome.json["examples"]["checked"]) == (0, 0)


@pytest.mark.parametrize("command", ["check", "score"])
def test_a_use_that_the_change_broke_is_an_error_however_it_was_bound(check, cli, command):
    check("IMPORT\nMAKE", "## Later", "big.cool()\nbig.melt()")
    git("init")
    git("add", "-A")
    git("commit", "-m", "Add the kiln")
    for file in filter(Path.exists, map(Path, ("kiln/__init__.py", "index.d.ts"))):
        file.write_text(file.read_text().replace("cool", "rest").replace("load", "cool"))
    assert levels(cli(command, "docs", "--format", "json")).count("error") == 0
    outcome = cli(command, "docs", "--format", "json", "--baseline-ref", "HEAD")
    errors = [each["code"] for each in outcome.json["findings"] if each["level"] == "error"]
    assert errors == ["big.cool()"]
    assert outcome.status == 1 or command == "score"


def declare(language, code):
    write({"c7score.toml": f"preamble.{language} = {json.dumps(code)}\n"})


def test_the_preamble_gives_a_name_its_type_in_every_example(check, language):
    declare(language, DECLARED[language])
    outcome = check("big.fire()", "PAGE", "big.load()", "## Own", "big = other()\nbig.load()")
    assert [(each["path"], each["level"]) for each in outcome.json["findings"]] == [
        ("docs/1.md", "error")
    ]
    assert outcome.json["examples"] == {"checked": 2, "broken": 1, "unchecked": 1}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("Kiln", "Oven", "`Oven`"),
        (";", " ) (", "it does not parse"),
        (": Kiln", ": Klin", "`Klin` is not"),
    ],
)
def test_a_wrong_preamble_is_an_obstacle(check, language, old, new, cause):
    declare(language, DECLARED[language].replace(old, new))
    outcome = check("IMPORT")
    assert outcome.status == 2
    assert f"preamble.{language} is wrong" in outcome.err
    assert cause in outcome.err


def test_a_preamble_in_an_unknown_language_is_named(check):
    declare("cobol", "STOP RUN.")
    outcome = check("IMPORT")
    assert (outcome.status, "preamble.cobol" in outcome.err) == (2, True)


def test_a_preamble_with_no_language_says_how_to_give_one(check):
    write({"c7score.toml": 'preamble = "import kiln"'})
    outcome = check("IMPORT")
    assert (outcome.status, "as in preamble.python =" in outcome.err) == (2, True)


def test_the_suggested_line_gets_the_blocks_checked(check):
    parts = ("IMPORT", "PAGE", "big.fire()", "big.cool()", "big.vent()")
    before = check(*parts).json
    assert before["examples"]["unchecked"] == 3
    assert (before["uses"]["resolved"], before["uses"]["total"]) == (1, 4)
    write({"c7score.toml": before["warnings"][0].partition("c7score.toml: ")[2]})
    after = check(*parts).json
    assert (after["examples"]["unchecked"], after["warnings"]) == (0, [])
    assert after["uses"] == {"resolved": 4, "total": 4}


def test_details_give_each_unchecked_block_with_its_reason(check, cli):
    check("IMPORT", "total = 1 + 1", "rack.find()", "<!-- c7score: ignore -->", "MAKE", "f( ) ) (")
    listed = cli("check", "docs", "--details").out.partition("Unchecked blocks\n")[2]
    assert [line.strip() for line in listed.split("\n")[:4]] == [
        "docs/0.md:8: it has no use of the library",
        "docs/0.md:12: nothing says what `rack` is",
        "docs/0.md:18: a comment switches the check off",
        "docs/0.md:22: it does not parse",
    ]


@pytest.mark.parametrize(
    "files",
    [
        {"docs/a.rst": ".. testsetup::\n\n   import kiln\n   big = kiln.Kiln()\n\nREST"},
        {
            "docs/a.rst": ".. invisible-code-block: python\n\n   from kiln import *\n"
            "   big = Kiln()\n\nREST"
        },
        {
            "docs/a.rst": "REST",
            "docs/conf.py": "doctest_global_setup = 'import kiln\\nbig = kiln.Kiln()'",
        },
    ],
)
def test_hidden_set_up_makes_a_name_certain_and_is_not_counted(cli, files):
    rest = "Firing\n======\n\n>>> big.load()\n"
    write(PYTHON | {name: text.replace("REST", rest) for name, text in files.items()})
    outcome = cli("check", "docs", "--format", "json")
    assert levels(outcome) == ["error"]
    assert outcome.json["examples"] == {"checked": 1, "broken": 1, "unchecked": 0}


def test_a_long_chain_of_blocks_is_followed_to_its_end(cli):
    write(PYTHON)
    blocks = ["from kiln import Kiln\nk0 = Kiln()", *(f"k{n + 1} = k{n}" for n in range(1200))]
    blocks.append("k1200.melt()" + "\nprint(1)" * 40)
    write({"docs/a.md": "# A\n\n" + "".join(f"```python\n{each}\n```\n\n" for each in blocks)})
    assert levels(cli("check", "docs", "--format", "json")) == ["error"]


def test_an_older_releases_count_of_checked_blocks_is_not_held_against_a_run(check):
    saved = check("IMPORT", "total = 1 + 1").json
    saved["blocks"][1]["checked"] = True
    write({"new.json": json.dumps(saved)})
    del saved["uses"]
    write({"old.json": json.dumps(saved)})
    parts = ("IMPORT", "total = 1 + 1")
    assert check(*parts, flags=["--baseline", "new.json"]).status == 2
    outcome = check(*parts, flags=["--baseline", "old.json"])
    assert (outcome.status, "Renew it: c7score check docs" in outcome.err) == (0, True)
