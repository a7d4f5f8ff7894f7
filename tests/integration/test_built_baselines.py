"""`--baseline-ref` never accepts a break because the old docs met today's package."""

import shutil
import tarfile
import zipfile
from pathlib import Path

import pytest

from tests.integration.test_check_command import ASKED, CODE, commit, edit
from tests.integration.test_check_command import project as project
from tests.integration.test_check_obstacles import INIT, WIDGET
from tests.integration.test_old_packages import write

pytestmark = pytest.mark.usefixtures("embedded")

RENAMED = CODE.replace("def fire", "def start")
CHECK, SCORE = ("check", "docs"), ("score", "docs", *ASKED, "--tolerance", 100)


@pytest.fixture(autouse=True)
def _ignore_builds(project, monkeypatch):
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)
    write({".gitignore": "dist\n.venv\n*.whl\n*.tgz\n"})


def files(code):
    metadata = "Name: kiln\nVersion: 2.0\n"
    return {"kiln/__init__.py": code, "kiln-2.0.dist-info/METADATA": metadata}


def wheel(code):
    with zipfile.ZipFile("kiln.whl", "w") as archive:
        for name, text in files(code).items():
            archive.writestr(name, text)
    return "kiln.whl"


def installed(code):
    record = {"kiln-2.0.dist-info/RECORD": "kiln/__init__.py,,\n"}
    write({".venv/pyvenv.cfg": ""})
    write(files(code) | record, ".venv/lib/python3.12/site-packages")
    return "kiln"


def status(cli, package, command=CHECK):
    return cli(*command, "--package", package, "--baseline-ref", "HEAD").status


@pytest.mark.parametrize(("build", "command"), [(wheel, CHECK), (installed, CHECK), (wheel, SCORE)])
def test_the_old_side_of_a_build_is_the_repositorys_project(cli, build, command):
    edit("docs/cool.md", "oven.cool", "oven.chill")
    commit()
    assert status(cli, build(CODE), command) == 0
    write({INIT: RENAMED})
    assert status(cli, build(RENAMED), command) == 1


def test_the_old_side_of_a_tarball_is_the_repositorys_project(cli):
    write(WIDGET)
    edit("docs/ui.md", "draw()\n", "draw()\n```\n\n```js\nimport { old } from 'kiln-ui'\n")
    commit()
    for name, expected in (("draw", 0), ("paint", 1)):
        write({"dist/index.d.ts": f"export declare function {name}(): void"})
        with tarfile.open("ui.tgz", "w:gz") as archive:
            for each in ("package.json", "dist"):
                archive.add(each, f"package/{each}")
        assert status(cli, "ui.tgz") == expected


@pytest.mark.parametrize("command", [CHECK, SCORE])
def test_types_that_only_a_build_holds_accept_no_error(cli, command):
    write(WIDGET | {"dist/index.d.ts": "export declare function draw(): void"})
    Path("src/index.ts").unlink()
    Path("pyproject.toml").unlink()
    commit()
    assert status(cli, ".", command) == 0
    edit("dist/index.d.ts", "draw", "paint")
    outcome = cli(*command, "--baseline-ref", "HEAD")
    assert (outcome.status, "pass it with --baseline" in outcome.err) == (1, True)


@pytest.mark.parametrize("command", [CHECK, SCORE])
def test_a_package_that_is_newer_than_its_docs_accepts_no_error(cli, command):
    shutil.rmtree("src")
    commit()
    write({INIT: CODE})
    assert status(cli, ".", command) == 0
    write({INIT: RENAMED})
    assert status(cli, ".", command) == 1


def test_an_outside_package_serves_both_sides_only_while_its_pin_is_unchanged(cli):
    shutil.rmtree("src")
    Path("pyproject.toml").unlink()
    write({"docs/requirements.txt": "kiln==1.0\n", "tests/stub/kiln/__init__.py": ""})
    edit("docs/cool.md", "oven.cool", "oven.chill")
    commit()
    assert status(cli, installed(CODE)) == 0
    write({"docs/requirements.txt": "kiln==2.0\n"})
    edit("docs/cool.md", "oven.chill", "oven.cool")
    assert status(cli, installed(RENAMED)) == 1
