"""Names, signatures and defaults outside examples are compared with the library."""

import pytest

from tests.integration.test_gates import git
from tests.integration.test_old_packages import write

LIBRARY = {
    "pyproject.toml": '[project]\nname = "kiln"\nversion = "2"\n',
    "kiln/__init__.py": """\
import enum
import logging
import threading

from kiln.glazes import Glaze

log = logging.getLogger("kiln.access_log")


class Base:
    def cool(self): ...


class Kiln(Base):
    def __init__(self, size=1, *, vented=False):
        self.door = None

    def fire(self, cone=6, hold: float = 0.5, mode="slow"): ...


class Timer(threading.Thread): ...


class Fuel(enum.Enum):
    GAS, WOOD = range(2)


def light(kiln, tries=3, label="", wait=None): ...
def stack(*pots): ...
def tune(**settings): ...
def by_place(function): ...
@by_place
def shelve(pot): ...
""",
    "kiln/glazes.py": "class Glaze:\n    def mix(self): ...\n",
}
EXAMPLE = {
    "md": "# Use\n\n```python\nimport kiln\nkiln.Kiln().fire()\n```\n\n",
    "rst": "Use\n===\n\n.. code:: python\n\n   import kiln\n   kiln.Kiln().fire()\n\n",
}


@pytest.fixture
def findings(cli):
    def run(files):
        write(files)
        done = cli("check", "docs", "--format", "json")
        return done.json["findings"]

    return run


@pytest.fixture
def check(findings):
    def run(text, suffix="md", **files):
        found = findings(LIBRARY | {f"docs/a.{suffix}": f"{EXAMPLE[suffix]}{text}\n"} | files)
        return [f"{each['level']}: {each['message']}" for each in found]

    return run


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Call `Kiln.quench()`.", "error: `Kiln` has no `quench`"),
        ("Call `kiln.ignite(k)`.", "error: `kiln` has no `ignite`"),
        (
            "`Kiln.last()` is the previous load, if there is no other.",
            "error: `Kiln` has no `last`",
        ),
        ("- `Kiln.cool()` is deprecated\n- `Kiln.rest()` is not", "error: `Kiln` has no `rest`"),
        ("## Firing history\n\nCall `Kiln.log()`.", "warning: `Kiln` has no `log`"),
        ("Call `Kiln.mix()`.", "warning: `Kiln` has no `mix`"),
        ("See `kiln.glazes.Slip`.", "warning: `kiln.glazes` has no `Slip`"),
        ("Pass `Kiln(open=True)`.", "error: `Kiln()` takes no argument `open`"),
        ("Use `light(k, retries=2)`.", "warning: `light()` takes no argument `retries`"),
        ("See {class}`~kiln.glazes.Kiln`.", "error: `kiln.glazes` has no `Kiln`"),
        ("See {meth}`this <kiln.Kiln.quench>`.", "error: `Kiln` has no `quench`"),
        ("See [`kiln.Oven`][].", "error: `kiln` has no `Oven`"),
        ("See [the oven][kiln.Oven].", "error: `kiln` has no `Oven`"),
        ("::: kiln.Oven", "error: `kiln` has no `Oven`"),
        ("`cone` defaults to `7`.", "error: the default of `cone` in `fire()` is 6, not 7"),
        (
            "- `cone` - which one\n- `hold`: how long.\n  Defaults to `2`.",
            "error: the default of `hold` in `fire()` is 0.5, not 2",
        ),
        ("## `Kiln.fire(heat=6)`\n\nFires.", "error: `fire()` takes no argument `heat`"),
        (
            "```python\ndef fire(self, heat: int): ...\n```",
            "warning: `fire()` takes no argument `heat`",
        ),
        (
            "| Parameter | Default |\n|--|--|\n| `cone` | `6` |\n| `mode` | `'fast'` |",
            "error: the default of `mode` in `fire()` is 'slow', not 'fast'",
        ),
        (
            "| Option | Use |\n|--|--|\n| `cone` | a |\n| `mode` | b |\n| `soak` | c |",
            "warning: `fire()` takes no argument `soak`",
        ),
    ],
)
def test_markdown_that_is_wrong_about_the_library_is_reported(check, text, expected):
    assert check(text) == [expected]


@pytest.mark.parametrize(
    "text",
    [
        "`Kiln.cool()`, `Kiln.door`, `kiln.Glaze.mix()` and {attr}`kiln.Fuel.GAS` exist.",
        "`Timer.start()` comes from a class that has no source here.",
        "`kiln.toml`, `kiln.io` and `kiln.access_log` are no objects.",
        "`Kiln.my_hook()` and `Kiln._own()` are for readers to write.",
        "`tune(anything=1)`, `Kiln(vented=True)` and `open(mode='r')` are right.",
        "{class}`threading.Lock`, {mod}`json` and {ref}`kiln.start` are not the library's.",
        "`Kiln.quench()` was removed.",
        "There is no `Kiln.quench()`. Do not write `Kiln.douse()`.",
        "See `Kiln.quench()`. It is deprecated.",
        "It gives a pot instead of `kiln.Urn`.",
        "Pottery's `Glaze.dry()` is alike.",
        "With paints, use `Glaze(wet=1)`.\n\n```py\nimport paints\n```",
        "A plugin adds `Kiln.vent()`. `Kiln.myVent()` is yours.",
        "`Kiln(option=value)`, `Kiln(foo=1)`, `Kiln.mro()` and `kiln.glazes.yaml`.",
        "In the timer's own file, `cone` defaults to `9`.",
        "## Deprecated\n\nCall `Kiln.quench()`.",
        "## Upgrading to 2.0\n\nCall `Kiln.quench()`.",
        "<!-- Call `Kiln.quench()`. -->",
        "```text\n`Kiln.quench()`\n```",
        "See [the guide][kiln.guide].\n\n[kiln.guide]: guide.md",
        "<!-- c7score: ignore[unknown-reference] -->\n\nCall `Kiln.quench()`.",
        "Call `Kiln.quench()`.\n\n<!-- c7score: ignore-page -->",
        "Call `Glaze.dry()`.\n\n```python\nfrom paints import Glaze\n```",
        "`Kiln.quench()`\n\n```python\nclass Mine(kiln.Kiln):\n    def quench(self): ...\n```",
        "```python\ndef light(event): ...\n```",
        "`cone` defaults to `6`. `hold` defaults to 0.50. `tries` defaults to `9`.",
        "| Name | Default |\n|--|--|\n| `colour` | `1` |\n| `cone` | `2` |\n| `shade` | `3` |",
    ],
)
def test_markdown_that_may_be_right_passes(check, text):
    assert check(text) == []


def test_report_counts_the_errors_that_break_no_example(cli):
    write(LIBRARY | {"docs/a.md": f"{EXAMPLE['md']}Call `Kiln.quench()`.\n"})
    done = cli("check", "docs")
    assert (done.status, "0 of them broken" in done.out) == (1, True)
    assert "Prose, signatures and removed names: 1 error." in done.out


def test_ignore_comment_holds_for_one_paragraph(check):
    text = "<!-- c7score: ignore -->\n\n`Kiln.quench()`\n\n`Kiln.douse()`"
    assert check(text) == ["error: `Kiln` has no `douse`"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (":meth:`.Kiln.quench`", "error: `Kiln` has no `quench`"),
        (":func:`ignite`", "warning: the library has nothing called `ignite`"),
        (".. autofunction:: ignite", "error: `kiln` has no `ignite`"),
        (".. autoclass:: Kiln\n   :members: quench", "error: `Kiln` has no `quench`"),
        (".. function:: ignite(k)", "warning: `kiln` has no `ignite`"),
        (".. function:: light(oven)", "warning: `light()` takes no argument `oven`"),
        (
            ".. py:function:: light(kiln[, tries=5])",
            "error: the default of `tries` in `light()` is 3, not 5",
        ),
        (".. class:: Kiln\n\n   .. method:: quench()", "error: `Kiln` has no `quench`"),
        (
            ".. class:: Kiln\n\n   .. comethod:: fire()\n\n      :param int heat: how hot",
            "error: `fire()` takes no argument `heat`",
        ),
    ],
)
def test_sphinx_markup_that_is_wrong_is_reported(check, text, expected):
    assert check(f".. module:: kiln\n\n{text}", "rst") == [expected]


@pytest.mark.parametrize(
    "text",
    [
        '.. function:: light(kiln, tries=3, label="main", wait=10)',
        ".. function:: stack(first, second)\n\n   :param first: a pot",
        '.. method:: Kiln.fire(mode="slow...")',
        '.. method:: Kiln.fire(mode="s\\\\low")',
        ".. function:: light(pot, /, tries=3)",
        ".. class:: Kiln([options])",
        ".. class:: Kiln(Base)",
        ".. function:: shelve(pot)\n\n   :param row: with `column`, in place of a pot",
        ".. function:: light(kiln)\n\n   Args:\n       kiln: which\n       Note: lit once",
        ".. class:: Hook\n\n   .. method:: run()\n\nSee :meth:`kiln.Hook.run`.",
        ".. autoclass:: paints.Brush",
        ".. versionchanged:: 2\n\n   Took the place of :meth:`Kiln.quench`.",
        "..\n   :meth:`Kiln.quench`",
        ":class:`dict`, :class:`Mapping` and :mod:`sqlite3`",
    ],
)
def test_sphinx_markup_that_may_be_right_passes(check, text):
    assert check(f".. module:: kiln\n\n{text}", "rst") == []


@pytest.mark.parametrize(
    "items",
    [
        ":param heat: How hot.\n    :param cone: Which. Defaults to 7.",
        "Args:\n        heat (int): How hot.\n        cone: Which (default: 7).\n\n"
        "    Returns:\n        ash: Some.",
        "Parameters\n    ----------\n    heat : int\n        Hot.\n    cone : int, default=7\n\n"
        "    Returns\n    -------\n    ash : int",
    ],
)
def test_parameter_list_of_a_shown_docstring_is_checked(check, items):
    source = f'def bake(cone=6):\n    """Bake.\n\n    {items}\n    """\n'
    assert check(".. autofunction:: kiln.oven.bake", "rst", **{"kiln/oven.py": source}) == [
        "error: `bake()` takes no argument `heat`",
        "error: the default of `cone` in `bake()` is 6, not 7",
    ]


def test_fields_of_a_model_are_checked(check):
    files = {
        "kiln/plans.py": "from pydantic import BaseModel\nclass Plan(BaseModel):\n    cone: int\n",
        ".venv/pyvenv.cfg": "",
        ".venv/lib/python3.11/site-packages/pydantic/__init__.py": "from .main import BaseModel\n",
        ".venv/lib/python3.11/site-packages/pydantic/main.py": "class BaseModel: ...\n",
    }
    assert check("`Plan(cone=1, heat=2)`", **files) == ["error: `Plan()` takes no argument `heat`"]


def test_included_prose_is_placed_at_its_directive(findings):
    files = {
        "docs/a.md": EXAMPLE["md"],
        "docs/b.md": "```{include} ../more.md\n```\n",
        "more.md": "# More\n\nOne.\n\nTwo `Kiln.quench()`.\n\n# End\n\nThree.\n",
    }
    assert [(each["path"], each["line"]) for each in findings(LIBRARY | files)] == [
        ("docs/b.md", 1)
    ]


def test_finding_has_the_line_of_its_name(findings):
    page = (
        "API\n===\n\n.. autosummary::\n\n   kiln.light\n   kiln.ignite\n\n"
        "More\n----\n\n.. function:: kiln.light(kiln, \\\n      retries=3)\n"
    )
    found = findings(LIBRARY | {"docs/a.md": EXAMPLE["md"], "docs/api.rst": page})
    assert [(each["line"], each["code"]) for each in found] == [
        (7, "kiln.ignite"),
        (13, "retries=3"),
    ]


def test_page_of_nothing_but_a_lost_target_is_checked(check):
    assert check("", **{"docs/api.md": "::: kiln.Oven\n"}) == ["error: `kiln` has no `Oven`"]


@pytest.mark.parametrize(
    ("quote", "status"), [("Pass `Kiln(open=True)`", "broken"), ("Keep it open", "answered")]
)
def test_error_breaks_only_the_answer_in_its_paragraph(cli, quote, status):
    page = f"{EXAMPLE['md']}Pass `Kiln(open=True)` to air it.\n\nKeep it open for an hour.\n"
    key = f'[[answers]]\nquestion = "How do I air it?"\nquote = "{quote}"\n'
    write(LIBRARY | {"docs/a.md": page, "key.toml": key})
    done = cli("score", "docs", "--answers", "key.toml", "--format", "json")
    assert [each["status"] for each in done.json["questions"]] == [status]
    assert done.status == (status == "broken")


def test_likely_mistake_is_an_error_if_the_change_made_it(cli):
    page = f"{EXAMPLE['md']}Use `light(k, tries=2)` or `light(k, flame=2)`.\n"
    write(LIBRARY | {"docs/a.md": page})
    git("init")
    git("add", ".")
    git("commit", "-m", "First")
    source = LIBRARY["kiln/__init__.py"].replace("tries=3, ", "") + "def brand(tries): ...\n"
    write({"kiln/__init__.py": source, "docs/a.md": f"{page}\nOr `brand(iron=1)`.\n"})
    found = cli("check", "docs", "--baseline-ref", "HEAD", "--format", "json").json
    assert [(each["level"], each["message"]) for each in found["findings"]] == [
        ("error", "`light()` takes no argument `tries`"),
        ("warning", "`brand()` takes no argument `iron`"),
    ]
    assert [each["level"] for each in found["accepted"]] == ["warning"]


def test_remembered_claim_is_judged_again_when_the_code_changes(check):
    assert check("`Kiln.cool()`") == []
    source = LIBRARY["kiln/__init__.py"].replace("def cool", "def rest")
    assert check("`Kiln.cool()`", **{"kiln/__init__.py": source}) == ["error: `Kiln` has no `cool`"]


def test_remembered_page_still_describes_its_names_and_is_read_again_after_an_edit(check):
    api = {"docs/api.rst": "API\n===\n\n.. class:: kiln.Hook\n\n   To implement.\n"}
    assert check("See {class}`kiln.Hook`.", **api) == []
    assert check("Do see {class}`kiln.Hook`.", **api) == []
    api["docs/api.rst"] += "\nOr call ``Kiln.quench()``.\n"
    assert check("Do see {class}`kiln.Hook`.", **api) == ["error: `Kiln` has no `quench`"]


def test_javascript_members_and_options_are_checked(findings):
    types = (
        "export declare class Kiln { fire(o?: { cone: 1, hold: 1, mode: 1 }): void }\n"
        "export declare class Fault extends Error {}\n"
    )
    page = (
        '# Use\n\n```js\nimport { Kiln } from "kiln";\nnew Kiln().fire();\n```\n\n'
        "`Kiln#fire()`, `Fault.stack`, `kiln.toString()`, `Kiln.vue` and `kiln.config.js`.\n\n"
        "Call `Kiln.prototype.quench()`.\n\nOr `kiln.douse()`.\n\n"
        "| Option | Use |\n|--|--|\n| cone | a |\n| hold | b |\n| mode | c |\n| soak | d |\n"
    )
    manifest = '{"name": "kiln", "version": "1.0.0", "types": "index.d.ts"}'
    found = findings({"package.json": manifest, "index.d.ts": types, "docs/a.md": page})
    assert [(each["level"], each["line"], each["message"]) for each in found] == [
        ("error", 10, "`Kiln` has no `quench`"),
        ("warning", 12, "the library has nothing called `douse`"),
        ("warning", 19, "the library has nothing called `soak`"),
    ]
