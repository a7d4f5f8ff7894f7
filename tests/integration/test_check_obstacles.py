"""A check that could not look exits 2, and one that had no need to look does not."""

import errno
import json
import shutil
from pathlib import Path

import pytest

from c7score import check_examples, get_score
from c7score.languages.javascript import download
from tests.integration.test_check_command import CODE, COOL, FIRE, commit, edit
from tests.integration.test_check_command import project as project
from tests.integration.test_old_packages import write

INIT = "src/kiln/__init__.py"
WIDGET = {
    "package.json": '{"name": "kiln-ui", "types": "dist/index.d.ts"}',
    "src/index.ts": "export function draw(): void {}\n",
    "docs/ui.md": "# Draw\n\nDraw it.\n\n```js\nimport { draw } from 'kiln-ui'\ndraw()\n```\n",
}


def refusal(cli, *flags):
    outcome = cli("check", "docs", *flags)
    assert outcome.status == 2
    assert "No mistakes" not in outcome.out
    return outcome.err


def test_no_package_exits_2_unless_none_is_asked_for(cli):
    Path("pyproject.toml").unlink()
    assert "No package was found" in refusal(cli)
    assert "--no-package" in check_examples("docs").obstacles[0]
    assert cli("check", "docs", "--no-package").status == 0
    Path("c7score.toml").write_text("package = false")
    assert cli("check", "docs").status == 0


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("", "no code block"),
        ("```python\nprint(1)\n```", "No Python example uses kiln"),
        ("```sh\npip install kiln\n```", "No example that uses kiln"),
        ("```python\nimport kiln\nkiln.glaze(1 2)\n```", "No example that uses kiln"),
    ],
)
def test_docs_in_which_nothing_is_checked_exit_2(cli, code, cause):
    shutil.rmtree("docs")
    write({"docs/index.md": f"# Kiln\n\nIt fires pots.\n\n{code}\n"})
    assert cause in refusal(cli)
    assert cli("check", "docs", "--no-package").status == 0


@pytest.mark.parametrize(
    ("init", "example"),
    [
        ("from . import parts\n", ""),
        ("", "import kiln.parts\n"),
        ("if True:\n    from .parts import Shelf\n", "from kiln import Shelf\n"),
    ],
)
def test_a_module_that_an_example_reaches_must_parse(cli, init, example):
    write({INIT: init + CODE, "src/kiln/parts.py": "x = 1\nclass Shelf(:\n"})
    edit("docs/fire.md", "import kiln\n", f"import kiln\n{example}")
    for _ in ("checked", "cached"):
        assert "kiln/parts.py:2 does not parse" in refusal(cli)


def test_an_obstacle_outranks_an_error_and_reaches_the_score(cli):
    write({"src/kiln/parts.py": "def (", "docs/a.md": FIRE.replace("kiln\n\no", "kiln.parts\n\no")})
    edit("docs/cool.md", "oven.cool", "oven.chill")
    outcome = cli("check", "docs", "--format", "json")
    assert (outcome.status, len(outcome.json["findings"])) == (2, 1)
    assert get_score("docs").obstacles == outcome.json["obstacles"]


def test_a_workspace_member_that_cannot_be_read_exits_2(cli):
    edit("pyproject.toml", "[project]", '[tool.uv.workspace]\nmembers = ["libs/*"]\n[project]')
    write({"libs/glaze/pyproject.toml": "[project"})
    assert "libs/glaze/pyproject.toml" in refusal(cli)
    assert cli("check", "docs", "--package", "src/kiln").status == 0


def test_what_no_example_uses_is_no_obstacle(cli, monkeypatch):
    monkeypatch.setenv(download.VARIABLE, "nowhere")
    write(WIDGET | {"src/kiln/templates/app.py": "class {{ name }}: ...\n"})
    edit("docs/ui.md", "kiln-ui", "react")
    assert cli("check", "docs").status == 0


def test_a_missing_compiler_exits_2_though_python_was_checked(cli, monkeypatch):
    monkeypatch.setenv(download.VARIABLE, "nowhere")
    write(WIDGET)
    assert "@typescript/typescript-" in refusal(cli)
    edit("docs/ui.md", "```js", "<!-- c7score: ignore -->\n```js")
    assert cli("check", "docs").status == 0


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("export function draw(): void {}\nconst = ;\n", "kiln-ui/src/index.ts:2 does not parse"),
        ("declare const all: any\nexport = all\n", "No type declarations"),
        (None, "No type declarations"),
    ],
)
def test_an_npm_package_that_cannot_be_read_exits_2(cli, source, cause):
    write(WIDGET)
    assert cli("check", "docs").status == 0
    write({"src/index.ts": source}) if source else Path("src/index.ts").unlink()
    assert cause in refusal(cli)


def test_exports_that_leave_out_the_package_itself_are_named(cli):
    write(WIDGET | {"package.json": '{"name": "kiln-ui", "exports": {"./all.js": "./all.js"}}'})
    assert 'Add "." to `exports`' in refusal(cli)


def test_a_full_disk_is_never_a_pass(cli, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    write(WIDGET)
    monkeypatch.setattr(Path, "symlink_to", full)
    outcome = cli("check", "docs")
    assert (outcome.status > 1, "No space left" in outcome.err) == (True, True)


@pytest.mark.parametrize(
    ("form", "failure"),
    [
        ("text", "could not be completed"),
        ("json", '"obstacles": [\n'),
        ("html", "could not be completed"),
        ("markdown", "could not be completed"),
        ("sarif", '"executionSuccessful": false'),
        ("junit", "<failure"),
        ("github", "::error"),
    ],
)
def test_every_report_is_written_and_names_the_obstacle(cli, monkeypatch, form, failure):
    monkeypatch.setenv(download.VARIABLE, "nowhere")
    write(WIDGET)
    refusal(cli, "--format", form, "--output", "report")
    text = Path("report").read_text()
    assert (failure in text, "cannot be checked" in text) == (True, True)
    assert ("No mistakes" in text, "No findings" in text) == (False, False)


@pytest.fixture(params=["--baseline", "--baseline-ref"])
def baseline(request, cli):
    write({"docs/glaze.md": "# Glaze\n\nGlaze it.\n\n```python\nimport kiln\nkiln.Kiln()\n```\n"})
    commit()
    if request.param == "--baseline-ref":
        return request.param, "HEAD"
    assert cli("check", "docs", "--format", "json", "--output", "old.json").status == 0
    return request.param, "old.json"


DYNAMIC = "def __getattr__(name):\n    return name\n\n\ndef _open"
LOSSES = {
    "syntax": ("docs/fire.md", "hold=10", "hold 10"),
    "tag": ("docs/fire.md", "```python", "```pyhton"),
    "import": ("docs/fire.md", "import kiln\n", "import forge as kiln\n"),
    "dynamic module": (INIT, "def open_kiln", DYNAMIC),
    "dynamic class": (INIT, "def fire(", "def __getattr__(self, name): ...\n    def _fire("),
}


@pytest.mark.parametrize("loss", LOSSES)
def test_a_block_that_can_no_longer_be_checked_exits_2(cli, baseline, loss):
    edit(*LOSSES[loss])
    assert "docs/fire.md:6: this block was checked" in refusal(cli, *baseline)
    for page in ("docs/fire.md", "docs/cool.md"):
        edit(page, "\n```p", "\n<!-- c7score: ignore -->\n```p")
    assert cli("check", "docs", *baseline).status == 0


def test_a_block_is_followed_though_it_is_edited_and_its_page_or_title_changes(cli, baseline):
    Path("docs/fire.md").rename("docs/firing.md")
    edit("docs/firing.md", "hold=10", "hold 10")
    write({"docs/cool.md": COOL.replace("# Cool the", "# A cold").replace("cool()", "cool(1 2)")})
    said = refusal(cli, *baseline)
    assert ("docs/firing.md:6" in said, "docs/cool.md:6" in said) == (True, True)


def test_a_block_that_is_rewritten_around_a_parameter_passes(cli, baseline):
    edit("docs/glaze.md", "import kiln\nkiln.Kiln()", "def test_glaze(oven):\n    oven.fire()")
    assert cli("check", "docs", *baseline).status == 0


def test_moving_retitling_deleting_and_adding_blocks_pass(cli, baseline):
    Path("docs/fire.md").unlink()
    write({"docs/more/burn.md": FIRE.replace("# Fire the kiln", "# Burn\n\nFirst this.")})
    write({"docs/cool.md": "# Cool the kiln\n\nCool it.\n\n```sh\nkilnctl cool\n```\n"})
    write({"docs/new.md": "# Cones\n\nList them.\n\n```python\nprint([4, 6])\n```\n"})
    assert cli("check", "docs", *baseline).status == 0


def test_a_script_that_loses_its_import_exits_2(cli):
    write(WIDGET)
    commit()
    edit("docs/ui.md", "kiln-ui", "kiln-iu")
    assert "docs/ui.md:6" in refusal(cli, "--baseline-ref", "HEAD")


def test_a_baseline_with_no_blocks_works_and_gives_the_command_that_renews_it(cli):
    saved = cli("check", "docs", "--format", "json").json
    Path("old.json").write_text(json.dumps({k: v for k, v in saved.items() if k != "blocks"}))
    outcome = cli("check", "docs", "--baseline", "old.json")
    assert outcome.status == 0
    assert "c7score check docs --format json --output old.json" in outcome.err


@pytest.mark.parametrize("module", ["class Oven: ...\n", None])
def test_a_name_that_the_library_exports_and_no_longer_defines_is_not_checked(cli, module):
    page = "# Fire\n\nFire it.\n\n```python\nfrom kiln import Kiln\n\nKiln().fire()\n```\n"
    shutil.rmtree("docs")
    write({INIT: "from ._core import Kiln\n", "docs/fire.md": page})
    if module:
        Path("src/kiln/_core.py").write_text(module)
    assert "kiln._core" in refusal(cli)
