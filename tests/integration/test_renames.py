"""`removed-name` finds what a change to the code left in the docs, and `--fix` renames it."""

import json
import os
import shlex
from pathlib import Path

import pytest

from tests import kiln
from tests.integration.test_gates import git
from tests.integration.test_old_packages import write

ROOT = Path(__file__).parents[2]
CODE = "src/kiln/__init__.py"
MODULE = '''\
import argparse
import os

from clay import Base, wedge_clay


class Kiln:
    def fire(self, cone: int, hold: int = 0) -> None:
        """Like `cool_down`."""
        peak_heat = cone * hold

    def cool_down(self, minutes: int, hold: int = 0) -> None:
        self.wait(minutes + hold)

    def vent(self, config, is_open: bool = True) -> None:
        if is_open:
            self.wait(config.get("vent_delay"), os.environ.get("KILN_PORT"), os.getenv("NO_COLOR"))


class Wheel(Base):
    def spin_up(self): ...
    def stop(self): ...


def glaze(pot):
    return wedge_clay(pot)


def main():
    argparse.ArgumentParser().add_argument("--dry-run", dest="test", action="store_true")
'''
EXAMPLE = "```python\nfrom kiln import Kiln\n```\n"


@pytest.fixture
def change(tmp_path, monkeypatch):
    """Commit a library and some pages, and then edit the library."""
    (tmp_path / "kiln").mkdir()
    monkeypatch.chdir(tmp_path / "kiln")
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)

    def run(pages, old, new, files=None, code=CODE):
        library = {"pyproject.toml": kiln.MANIFEST, CODE: MODULE} if code == CODE else {}
        write(library | {"docs/index.md": f"# Kiln\n\n{EXAMPLE}"} | (files or {}))
        for name, text in ({"page.md": pages} if isinstance(pages, str) else pages).items():
            Path("docs", name).write_bytes(text if isinstance(text, bytes) else text.encode())
        git("init")
        git("add", "-A")
        git("commit", "-m", "Start")
        kiln.edit(code, old, new)

    return run


def page(text):
    return f"# Page\n\nSome words.\n\n{text}\n"


def block(code, tag="text"):
    return f"```{tag}\n{code}\n```"


def found(cli, *flags):
    result = cli("check", "docs", "--baseline-ref", "HEAD", "--format", "json", *flags).json
    return [(each["rule"], each["rename"] and each["rename"]["new"]) for each in result["findings"]]


@pytest.mark.parametrize(
    ("old", "new", "text"),
    [
        ("cool_down", "chill", "Then call cool_down."),
        ("cool_down", "chill", "| `oven.cool_down()` | waits |"),
        ("cool_down", "chill", block("oven.cool_down(5)")),
        ("is_open", "opened", "Pass `is_open=False`."),
        ("vent_delay", "pause", block("vent_delay = 3", "toml")),
        ("KILN_PORT", "KILN_DEVICE", block("export KILN_PORT=/dev/tty", "sh")),
        ("--dry-run", "--pretend", "Try `--dry-run` first."),
        ("glaze", "coat", block("kiln.glaze(pot)", "sh")),
        ("spin_up", "spin", "Call `spin_up`."),
    ],
)
def test_a_renamed_name_is_reported_and_fixed(cli, change, old, new, text):
    change(page(text), old, new)
    assert found(cli) == [("removed-name", new)]
    assert cli("check", "docs", "--fix").status == 0
    assert Path("docs/page.md").read_text() == page(text.replace(old, new))


@pytest.mark.parametrize(
    ("old", "new", "text"),
    [
        ("wedge_clay", "knead", "A dependency has `wedge_clay`."),
        ("peak_heat", "top", "A local variable was `peak_heat`."),
        ("    def spin_up(self): ...\n", "", "The base class may have `spin_up`."),
        ("def cool_down(self,", "def __getattr__(self, name,", "`cool_down` may be made."),
        (', os.getenv("NO_COLOR")', "", "Many tools read `NO_COLOR`."),
        ("glaze", "coat", "A glaze melts, and `glaze` may be anyone's."),
        ("cool_down", "chill", "`cool_down` was removed in 2.0."),
        ("cool_down", "chill", "Write `chill` for `cool_down`."),
        ("cool_down", "chill", "## Upgrade guide\n\nCall `cool_down`."),
        ("cool_down", "chill", f"Before:\n\n{block('oven.cool_down(5)')}"),
        ("cool_down", "chill", "See `Freezer.cool_down` and https://example.com/cool_down."),
        ("cool_down", "chill", block("import ice\nbox = ice.make()\nbox.cool_down()")),
        ("cool_down", "chill", block("def cool_down(): ...\ncool_down()")),
        ("cool_down", "chill", "<!-- c7score: ignore[removed-name] -->\nCall `cool_down`."),
        ("cool_down", "chill", "Call `cool_down`.\n\nMore.\n\n<!-- c7score: ignore-page -->"),
        ("--dry-run", "--pretend", block("git push --dry-run", "sh")),
    ],
)
def test_what_is_not_surely_stale_is_spared(cli, change, old, new, text):
    change(page(text), old, new)
    assert found(cli) == []


def test_a_name_that_moved_to_another_package_is_not_gone(cli, change):
    change(page("Call `cool_down`."), "cool_down", "chill")
    write({"extras/kiln_cold/__init__.py": "def cool_down(): ..."})
    assert found(cli) == []


@pytest.mark.parametrize(
    ("old", "new", "name"),
    [
        (
            "is_open: bool = True) -> None:\n        if is_open",
            "shut: bool = True) -> None:\n        if not shut",
            "is_open",
        ),
        ("cool_down(self, minutes: int,", "cool_off(self, minutes: float,", "cool_down"),
        (
            "cool_down(self, minutes: int, hold: int = 0) -> None:\n"
            "        self.wait(minutes + hold)",
            "heat_up(self, minutes: int, hold: int = 0) -> None:\n        raise OSError",
            "cool_down",
        ),
    ],
)
def test_a_replacement_is_no_rename(cli, change, old, new, name):
    change(text := page(f"Use `{name}`."), old, new)
    assert found(cli) == [("removed-name", None)]
    assert cli("check", "docs", "--fix").status == 1
    assert Path("docs/page.md").read_text() == text


def test_a_name_that_lives_on_is_fixed_where_a_checker_misses_it(cli, change):
    code = "from kiln import Kiln\nhold = 1\nKiln().fire(6, hold=hold)\nKiln().cool_down(6, hold=1)"
    fire = MODULE[MODULE.index("def fire") : MODULE.index("def cool_down")]
    change(text := page(block(code, "python")), fire, fire.replace("hold", "soak"))
    assert found(cli) == [("unknown-argument", "soak")]
    assert cli("check", "docs", "--fix").status == 0
    assert Path("docs/page.md").read_text() == text.replace("hold=hold", "soak=hold")


def test_a_reference_is_fixed_and_the_same_word_beside_it_is_not(cli, change):
    text = page("To fire it, call {meth}`kiln.Kiln.fire`, and read `kiln.pots.Pot.fire`.")
    change(text, "def fire", "def bake", {"src/kiln/pots.py": "class Pot:\n    fire = 1\n"})
    assert found(cli) == [("unknown-reference", "bake")]
    assert cli("check", "docs", "--fix").status == 0
    assert Path("docs/page.md").read_text() == text.replace("Kiln.fire", "Kiln.bake")


def test_an_import_is_fixed_with_its_uses(cli, change):
    code = "from kiln import glaze\nglaze(pot.glaze)"
    other = {"src/kiln/pots.py": "class Pot:\n    glaze = 1\n"}
    change(text := page(block(code, "python")), "glaze", "coat", other)
    assert cli("check", "docs", "--fix").status == 0
    assert Path("docs/page.md").read_text() == text.replace("glaze", "coat", 2)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("end", ["\r\n", "\r"])
def test_no_other_byte_changes(cli, change, encoding, end):
    text = page("Café\xa0`cool_down`,  \nnot `Freezer.cool_down`.").strip().replace("\n", end)
    change({"page.md": text.encode(encoding)}, "cool_down", "chill")
    assert cli("check", "docs", "--fix").status == 0
    assert Path("docs/page.md").read_bytes() == text.replace("cool_down", "chill", 1).encode(
        encoding
    )


def test_links_and_modes_are_kept(cli, change):
    files = {"soft.md": page("Call `cool_down`."), "hard.md": page("Use `cool_down`.")}
    change({}, "cool_down", "chill", files)
    Path("docs/soft.md").symlink_to("../soft.md")
    os.link("hard.md", "docs/hard.md")
    Path("soft.md").chmod(0o750)
    assert cli("check", "docs", "--fix").status == 0
    assert all("chill" in Path(name).read_text() for name in files)
    assert Path("docs/soft.md").is_symlink()
    assert Path("soft.md").stat().st_mode & 0o777 == 0o750


def test_included_files_and_docstrings_are_fixed_where_they_are_written(cli, change):
    rst = "Use\n===\n\n.. literalinclude:: ../demo/a.py\n\n.. include:: ../note.rst\n\n"
    rst += ".. automethod:: kiln.Kiln.fire\n\n.. automethod:: kiln.Kiln.cool_down\n"
    files = {"demo/a.py": "oven.cool_down(5)\n", "note.rst": "Call ``cool_down`` last.\n"}
    change({"page.rst": rst}, "def cool_down", "def chill", files)
    assert cli("check", "docs", "--fix").status == 0
    assert [
        name for name in (*files, CODE, "docs/page.rst") if "cool_down" in Path(name).read_text()
    ] == []


def test_titles_and_tables_keep_their_shape(cli, change):
    def rst(name):
        line = "=" * len(name)
        return (
            f"{line}\n{name}\n{line}\n\n"
            f"+--------------+---+\n| {name:13}| a |\n+--------------+---+\n\n"
            f"============= ==\n{name:13} b\n============= ==\n\n"
            f"Call {name}  now.\n\n"
            "========= ==\ncool_down c\n========= ==\n"
        )

    change({"page.rst": rst("cool_down")}, "cool_down", "cool_slowly")
    outcome = cli("check", "docs", "--fix")
    assert Path("docs/page.rst").read_text() == rst("cool_slowly")
    assert outcome.status == 1
    assert "page.rst:16: rename `cool_down` by hand: the new name does not fit" in outcome.err


def test_the_diff_writes_nothing_and_git_applies_it(cli, change):
    change(text := page("Call `cool_down`.").strip(), "cool_down", "chill")
    outcome = cli("check", "docs", "--diff")
    assert (outcome.status, Path("docs/page.md").read_text()) == (1, text)
    assert "Comparing with HEAD" in outcome.err
    Path("fix.patch").write_text(outcome.out)
    git("apply", "fix.patch")
    assert found(cli) == []


def test_a_pinned_answer_is_broken_and_its_fix_is_accepted(cli, change):
    quote = "When the firing is over, call `cool_down` and wait for the door to open."
    key = {"answers.toml": f'[[answers]]\nquestion = "How do I cool it?"\nquote = "{quote}"\n'}
    change(page(quote), "cool_down", "chill", key)
    outcome = cli(*kiln.GATE, "--baseline-ref", "HEAD", "--format", "json")
    assert (outcome.status, outcome.json["questions"][0]["status"]) == (1, "broken")
    assert "The docs no longer fit the code: docs/page.md:5" in outcome.err
    fixed = cli(*shlex.split(outcome.json["nextSteps"][0]["command"])[1:])
    assert (
        cli(*shlex.split(fixed.err.partition("Accept it with: ")[2].splitlines()[0])[1:]).status
        == 0
    )
    assert "`chill`" in Path("answers.toml").read_text()


def test_a_fix_warns_of_a_quote_that_pin_could_not_follow(cli, change):
    key = {"answers.toml": '[[answers]]\nquestion = "How?"\nquote = "Call `cool_down`."\n'}
    change(page("Call `cool_down`."), "cool_down", "chill", key)
    assert 'put the new name in the quote for "How?"' in cli("check", "docs", "--fix").err


def test_every_report_gives_the_new_name_and_the_command(cli, change):
    change(page("Call `cool_down`."), "cool_down", "chill")
    forms = ("text", "html", "sarif", "junit", "markdown", "github")
    cli("check", "docs", "--baseline-ref", "HEAD", *(f"--also={f}=../{f}" for f in forms))
    for form in forms:
        report = Path("..", form).read_text().replace("\\", "")
        assert "It was renamed to" in report, form
        assert "c7score check docs --baseline-ref HEAD --fix" in report, form


@pytest.mark.parametrize(
    ("file", "code"),
    [
        ("a.go", "package kiln\n\nfunc (k *Kiln) coolDown(n int) error {\n\treturn k.wait(n)\n}\n"),
        ("A.java", "public class Kiln {\n  public void coolDown(int n) {\n    wait(n);\n  }\n}\n"),
        ("a.rs", "impl Kiln {\n    pub fn coolDown(&self) {\n        wait();\n    }\n}\n"),
        ("a.ts", "export interface Options {\n  coolDown?: boolean\n}\nwait(it.coolDown)\n"),
        ("a.js", "Kiln.prototype.coolDown = function (n) {\n  wait(n)\n}\n"),
        ("a.js", "export function useKiln({ cone, coolDown = 1 }) {\n  wait(coolDown)\n}\n"),
    ],
)
def test_it_needs_no_package(cli, change, file, code):
    change(page("Use `coolDown`."), "coolDown", "chill", {file: code}, file)
    assert found(cli, "--no-package") == [("removed-name", "chill")]


def test_a_saved_baseline_shows_no_renames(cli, change):
    change({}, "cool_down", "chill")
    Path("old.json").write_text(json.dumps({"findings": []}))
    assert cli("check", "docs", "--fix", "--baseline", "old.json").status == 2


def test_the_readme_shows_a_rename_and_its_fix(cli, change):
    code = block("from kiln import Kiln\n\nKiln().cool_down(minutes=90)", "python")
    change(
        {"cooling.md": f"# Cooling\n\nCall `cool_down` after a firing.\n\n{code}\n"},
        "cool_down",
        "cool_off",
    )
    session = (
        (ROOT / "README.md").read_text(encoding="utf-8").split("```console\n")[1].split("```")[0]
    )
    for status, step in zip((1, 0), session.split("$ c7score ")[1:], strict=True):
        line, *shown = step.strip().splitlines()
        outcome = cli(*shlex.split(line))
        printed = iter((outcome.err + outcome.out).splitlines())
        assert outcome.status == status
        assert [each for each in shown if each != "..." and each not in printed] == []
