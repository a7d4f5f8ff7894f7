"""`c7score check`, and what a package changes in a score and its gates."""

import json
from pathlib import Path

import pytest

from c7score import check_examples, get_score
from tests.integration.test_gates import git

pytestmark = pytest.mark.usefixtures("embedded")

CODE = """\
class Kiln:
    def fire(self, cone: int, hold: int = 0) -> None: ...

    def cool(self) -> None: ...


def open_kiln(port: str) -> Kiln:
    return Kiln()


def glaze(name: str) -> str:
    return name
"""
FIRE = """\
# Fire the kiln

Open the kiln and fire it to a cone.

```python
import kiln

oven = kiln.open_kiln("/dev/ttyUSB0")
oven.fire(cone=6, hold=10)
```
"""
COOL = """\
# Cool the kiln

Cool the kiln down after a firing.

```python
import kiln

oven = kiln.open_kiln("/dev/ttyUSB0")
oven.cool()
```

```sh
kilnctl cool --port /dev/ttyUSB0
```
"""
ASKED = ("--questions", "asked.txt")


@pytest.fixture(autouse=True)
def project(_own_folder):
    files = {
        "pyproject.toml": '[project]\nname = "kiln"\nversion = "2.0"\n',
        "src/kiln/__init__.py": CODE,
        "docs/fire.md": FIRE,
        "docs/cool.md": COOL,
        "asked.txt": "How do I fire the kiln to a cone?\nHow do I cool it down?\n",
    }
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    git("init")


def edit(name, old, new):
    text = Path(name).read_text()
    assert old in text
    Path(name).write_text(text.replace(old, new))


def commit():
    git("add", ".")
    git("commit", "-m", "change")


def test_sound_docs_pass_and_other_languages_are_unchecked(cli):
    outcome = cli("check", "docs", "--format", "json")
    assert (outcome.status, outcome.json["findings"]) == (0, [])
    assert outcome.json["examples"] == {"checked": 2, "broken": 0, "unchecked": 1}
    assert "kiln.glaze" in outcome.json["coverage"]["missing"]
    assert "against kiln 2.0" in outcome.err


def test_the_fix_for_missing_examples_names_a_page(cli):
    def fix():
        fixes = cli("score", "docs", "--format", "json").json["fixes"]
        return next(each for each in fixes if each["kind"] == "coverage")

    assert fix()["remedy"].startswith("Start a new page with examples of kiln.")
    Path("docs/finish.md").write_text("# Finishing\n\nChoose a coat for each pot with `glaze`.\n")
    assert (fix()["path"], fix()["line"]) == ("docs/finish.md", 1)
    assert "Add an example of kiln.glaze to docs/finish.md:1," in cli("score", "docs").out


def test_a_misuse_exits_1_and_names_its_line_its_code_and_the_real_name(cli):
    edit("docs/fire.md", "hold=10", "holds=10")
    outcome = cli("check", "docs", "--format", "json")
    (finding,) = outcome.json["findings"]
    assert outcome.status == 1
    assert [finding[key] for key in ("rule", "path", "line", "code", "suggestion")] == [
        "unknown-argument", "docs/fire.md", 9, "oven.fire(cone=6, holds=10)", "hold",
    ]  # fmt: skip
    assert check_examples("docs").model_dump(mode="json") == outcome.json
    assert cli("check", "docs", "--no-package").status == 0
    Path("c7score.toml").write_text('disabled_rules = ["unknown-argument"]')
    assert cli("check", "docs").status == 0


def test_without_a_package_every_block_is_unchecked():
    result = check_examples("docs", False)
    assert (result.examples.checked, result.examples.unchecked) == (0, 3)
    assert result.obstacles == []


@pytest.mark.parametrize("command", ["check", "score"])
def test_syntax_is_checked_in_every_block_and_reported_once(cli, command):
    sections = [
        f"## Step {n}\n\nRun step {n}.\n\n```python\nx = {n}\nif ready({n}){':' * bool(n % 10)}\n"
        f"    run_step({n}, fast=True)\n```\n"
        for n in range(120)
    ]
    Path("long.md").write_text("\n".join(sections))
    outcome = cli(command, "long.md", "--no-package", "--format", "json")
    lines = [each["line"] for each in outcome.json["findings"] if each["rule"] == "invalid-syntax"]
    assert (outcome.status, lines) == (0, list(range(7, 1200, 100)))


def test_a_baseline_accepts_todays_findings_wherever_they_move_and_no_others(cli):
    edit("docs/fire.md", "oven.fire", "oven.burn")
    assert cli("check", "docs", "--format", "json", "--output", "known.json").status == 1
    Path("docs/fire.md").rename("docs/firing.md")
    edit("docs/firing.md", "# Fire the kiln\n", "# Firing\n\nRead this first.\n")
    passed = cli("check", "docs", "--baseline", "known.json", "--format", "json")
    assert (passed.status, passed.json["findings"], len(passed.json["accepted"])) == (0, [], 1)
    edit("docs/firing.md", "oven.burn", "oven.bake")
    assert cli("check", "docs", "--baseline", "known.json").status == 1


@pytest.mark.parametrize(
    "command", [("check", "docs"), ("score", "docs", *ASKED, "--tolerance", 100)]
)
def test_renaming_a_function_and_forgetting_the_docs_fails_against_a_revision(cli, command):
    edit("docs/cool.md", "oven.cool", "oven.chill")
    commit()
    assert cli(*command, "--baseline-ref", "HEAD").status == 0
    edit("src/kiln/__init__.py", "def fire", "def start")
    outcome = cli(*command, "--baseline-ref", "HEAD")
    assert outcome.status == 1
    assert "docs/fire.md:9" in outcome.out + outcome.err
    edit("docs/fire.md", "oven.fire", "oven.start")
    assert cli(*command, "--baseline-ref", "HEAD").status == 0


def rename_the_package():
    Path("src/kiln").rename("src/furnace")
    edit("pyproject.toml", "kiln", "furnace")


def test_nothing_counts_as_checked_if_no_example_uses_the_library(cli):
    rename_the_package()
    outcome = cli("check", "docs")
    assert "No example was checked" in outcome.out
    assert "No Python example uses furnace" in outcome.out + outcome.err


@pytest.mark.parametrize(
    "command", [("check", "docs"), ("score", "docs", *ASKED, "--tolerance", 100)]
)
def test_renaming_the_package_and_forgetting_the_docs_fails_against_a_revision(cli, command):
    commit()
    rename_the_package()
    outcome = cli(*command, "--baseline-ref", "HEAD", "--format", "json")
    found = [each for each in outcome.json["findings"] if each["rule"] == "unknown-import"]
    assert outcome.status == 1
    assert [(each["line"], each["suggestion"]) for each in found] == [(6, "furnace")] * 2
    for page in ("docs/fire.md", "docs/cool.md"):
        edit(page, "import kiln", "import furnace as kiln")
    assert cli(*command, "--baseline-ref", "HEAD").status == 0


def test_a_broken_block_costs_syntax_points_and_is_no_evidence(cli):
    sound = get_score("docs", "asked.txt")
    edit("src/kiln/__init__.py", "def fire", "def start")
    outcome = cli("score", "docs", *ASKED, "--format", "json")
    broken = outcome.json
    assert outcome.status == 0
    assert broken["examples"] == {"checked": 2, "broken": 1, "unchecked": 1}
    assert broken["scores"]["llm"] == pytest.approx(sound.scores.llm - 20)
    assert "Fire the kiln" in [each.title for each in sound.questions[0].evidence]
    assert "Fire the kiln" not in [each["title"] for each in broken["questions"][0]["evidence"]]
    gains = {fix["subject"]: fix["gain"] for fix in broken["fixes"]}
    assert (gains["unknown-attribute"], gains["public API"]) == (pytest.approx(1), 0)
    plain = get_score("docs", "asked.txt", package=False)
    assert plain.average_score == sound.average_score
    assert plain.method.fingerprint != sound.method.fingerprint == broken["method"]["fingerprint"]


def test_invented_calls_that_echo_the_questions_score_low():
    names = {"Fire the kiln to a cone": "fire_kiln_to_cone", "Cool it down": "cool_it_down"}
    Path("fake.md").write_text(
        "\n".join(
            f"## {title}\n\n{title}.\n\n```python\nimport kiln\n\nkiln.{name}()\n```\n"
            for title, name in names.items()
        )
    )
    assert get_score("fake.md", "asked.txt").average_score < 30


def test_a_baseline_without_a_package_gives_the_command_that_renews_it(cli):
    cli("score", "docs", *ASKED, "--no-package", "--format", "json", "--output", "old.json")
    renew = "c7score score docs --questions asked.txt --format json --output old.json"
    outcome = cli("score", "docs", *ASKED, "--baseline", "old.json")
    assert (outcome.status, renew in outcome.err) == (2, True)
    outcome = cli("score", "docs", *ASKED, "--baseline", "old.json", "--package", ".")
    assert (outcome.status, "--package . --format json" in outcome.err) == (2, True)
    cli(*renew.split()[1:])
    assert json.loads(Path("old.json").read_text())["packages"] == ["kiln 2.0"]


def test_a_score_ignores_a_project_that_the_docs_never_mention():
    Path("other.md").write_text("# Knit\n\nKnit a row.\n\n```python\nrow = knit(12)\n```\n")
    assert get_score("other.md").packages == []
    assert get_score("other.md", package=".").packages == ["kiln 2.0"]
