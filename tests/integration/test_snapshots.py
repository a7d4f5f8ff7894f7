"""An answer key is a snapshot: any edit to an answer fails, until `pin` takes it."""

import json
import shutil
import threading
import tomllib
from pathlib import Path

import pytest

import c7score
from c7score.answers.key import Answer
from c7score.answers.key_file import KeyFile
from tests.kiln import FIRE, FIRING, GATE, HOLD, KEY, SAFE, THREADS, edit, write_project

FIRING_PAGE, THREADS_PAGE, KEY_FILE = "docs/firing.md", "docs/threads.md", Path("answers.toml")
BLOCK = f"```python\n{FIRING}\n```"


@pytest.fixture(autouse=True)
def _pinned(_own_folder, cli):
    write_project()
    assert cli("pin", "docs").status == 0


def gate(cli, *more):
    outcome = cli(*GATE, "--format", "json", *more)
    return outcome.status, {each["question"]: each for each in outcome.json["questions"]}


def entries():
    return {each["question"]: each for each in tomllib.loads(KEY_FILE.read_text())["answers"]}


EDITS = [
    (THREADS_PAGE, "is safe", "is not safe", THREADS, 3, "One kiln is not safe to share"),
    (THREADS_PAGE, "never blocks", "always blocks", THREADS, 3, "always blocks"),
    (FIRING_PAGE, "hold=30", "hold=3000", HOLD, 10, "big.fire(cone=6, hold=3000)"),
    (FIRING_PAGE, "verify=True", "verify=False", HOLD, 6, "verify=False"),
    (FIRING_PAGE, '"big one"', '"bigone"', HOLD, 6, "bigone"),
    (FIRING_PAGE, "    big.cool", "big.cool", HOLD, 6, "\nbig.cool"),
    (FIRING_PAGE, FIRING, FIRE, HOLD, 6, FIRE),
    (FIRING_PAGE, FIRING, FIRING.replace("big", "k"), HOLD, 10, "k.fire"),
]


@pytest.mark.parametrize(("page", "old", "new", "question", "line", "today"), EDITS)
def test_an_edit_fails_until_it_is_accepted(cli, page, old, new, question, line, today):
    pinned = entries()[question]
    edit(page, old, new)
    status, questions = gate(cli)
    found = questions[question]
    assert (status, found["status"], found["quote"]) == (1, "changed", pinned["quote"])
    assert found["score"] == pinned.get("score", 100)
    assert (found["current"]["path"], found["current"]["line"]) == (page, line)
    assert today in found["current"]["text"]

    assert cli("pin", "docs").status == 1
    assert entries()[question] == pinned
    assert cli("pin", "docs", "--accept").status == 0
    assert entries()[question].get("score") == pinned.get("score")
    assert gate(cli)[0] == 0
    edit(page, new, old)
    assert gate(cli)[0] == 1


@pytest.mark.parametrize("name", ["text", "markdown", "html", "github", "junit", "sarif"])
def test_every_report_shows_the_pinned_text_beside_todays(cli, name):
    edit(THREADS_PAGE, "is safe", "is not safe")
    outcome = cli(*GATE, "--format", name)
    assert SAFE in outcome.out
    assert SAFE.replace("is safe", "is not safe") in outcome.out
    assert "docs/threads.md:3" in outcome.out
    assert "c7score pin docs --answers answers.toml --accept" in outcome.out


@pytest.mark.parametrize("has_passage", [True, False])
@pytest.mark.parametrize(
    "left",
    [
        "",
        f"```diff\n-{FIRE}\n+big.start()\n```",
        f"Don't do this:\n\n{BLOCK}",
        BLOCK.replace(FIRE, f"{FIRE}  # wrong"),
        BLOCK.replace(FIRE, f"# {FIRE}"),
    ],
)
def test_a_deleted_example_fails_whatever_is_left_of_it(cli, left, has_passage):
    if not has_passage:
        KEY_FILE.write_text(KEY)
    edit(FIRING_PAGE, BLOCK, left)
    status, questions = gate(cli)
    assert status == 1
    assert questions[HOLD]["status"] in ("changed", "lost")


def after_edit(cli, old, new, name="more.md"):
    """The gate's outcome when a whole paragraph or block is pinned, and then replaced."""
    page, quote = (
        Path("docs", name),
        "".join(old.split("\n")[1:2]) if "```" in old else old.partition(" [")[0],
    )
    page.write_text(f"More\n====\n\nThe thing is here.\n\n{old}\n")
    KEY_FILE.write_text(f"[[answers]]\nquestion = 'How?'\nquote = {json.dumps(quote)}\n")
    assert cli("pin", "docs", "--no-package").status == 0
    edit(page, old, new)
    return gate(cli, "--no-package")[1]["How?"]


@pytest.mark.parametrize(
    ("tag", "old", "new", "status"),
    [
        ("sh", "rm -rf ./build", "rm -rf . /build", "changed"),
        ("sh", "export DEBUG=1", "export DEBUG = 1", "changed"),
        ("sh", "cd pots\nkiln fire", "cd pots kiln fire", "changed"),
        ("sh", "test [ -f pots ]", "test [-f pots]", "changed"),
        ("yaml", "retries: 3", "retries:3", "changed"),
        ("python", "go()\n# checks on\nverify()", "go()\n# checks on verify()", "changed"),
        ("python", "a = go()\na.stop()", "a = go() a.stop()", "changed"),
        ("python", 'go("""\na, b""")', 'go("""\na,b""")', "changed"),
        ("python", 'if a:\n    go("[")\nend()', 'if a:\n    go("[")\n    end()', "changed"),
        ("js", "return build(1)", "return\n  build(1)", "changed"),
        ("sh", "go\nkiln fire --cone 6", "go\nkiln fire \\\n  --cone 6", "answered"),
        ("python", "if a:\n    go(1, 2)", "if a:\n  go(\n    1,\n    2\n  )", "answered"),
        ("python", "# Hold it\n# for an hour\ngo()", "# Hold\n# it for an hour\ngo()", "answered"),
        ("js", "pots.map(f).at({ a: 1 })", "pots\n  .map(f)\n  .at({\n    a: 1\n  })", "answered"),
    ],
)
def test_white_space_in_code_is_an_edit_unless_it_only_wraps(cli, tag, old, new, status):
    assert after_edit(cli, f"```{tag}\n{old}\n```", f"```{tag}\n{new}\n```")["status"] == status


@pytest.mark.parametrize(
    ("old", "new", "status"),
    [
        ("It *always* takes ``max_age``.", "It _always_ takes\n`max_age`.", "answered"),
        ("|a|b|\n|-|-|\n|cone|6|", "| a | b |\n| ---- | --- |\n| cone | 6 |", "answered"),
        ("It takes `*args` too.", "It takes `**args` too.", "changed"),
        ("It is safe here.", "It <del>is safe</del> here.", "changed"),
        ("It needs [cones][cones] too.", "It needs [cones] too.", "answered"),
        ("It takes max_age too.", "It takes maxage too.", "changed"),
    ],
)
def test_a_formatters_choice_of_marks_is_no_edit(cli, old, new, status):
    assert after_edit(cli, old, new)["status"] == status


def test_prose_with_a_role_is_shown_at_its_own_line(cli):
    old = "The :class:`~a.b.Pool` holds ten sockets at most, e.g. on start."
    today = after_edit(cli, old, old.replace("ten", "two"), "more.rst")["current"]
    assert (today["line"], today["text"][-14:]) == (6, "e.g. on start.")


def test_the_edit_is_shown_and_not_a_copy_of_the_quote_in_another_section(cli):
    edit(FIRING_PAGE, "hold=30", "hold=40")
    edit(FIRING_PAGE, "# Firing", f"# Mocks\n\n```python\nbig = Mock()\n{FIRE}\n```\n\n# Firing")
    assert gate(cli)[1][HOLD]["current"]["text"] == FIRE.replace("30", "40")


def test_a_similar_example_in_another_section_is_not_accepted_for_a_deleted_one(cli):
    edit(FIRING_PAGE, BLOCK, "")
    assert gate(cli)[1][HOLD]["status"] == "lost"
    assert "lost, now missing" in cli("pin", "docs", "--accept").out


def test_an_example_that_is_left_only_in_an_upgrade_guide_is_changed(cli):
    Path("docs/upgrading.md").write_text(f"# Upgrading\n\n{BLOCK}\n")
    edit(FIRING_PAGE, "cone=6, hold=5", "3")
    edit(FIRING_PAGE, BLOCK, "")
    assert "only in an upgrade guide" in gate(cli)[1][HOLD]["explanation"]
    assert cli("pin", "docs", "--accept").status == 0
    assert (gate(cli)[0], entries()[HOLD]["page"]) == (0, "upgrading.md")


def test_a_masked_value_never_spans_sections(cli):
    KEY_FILE.write_text(f'[[answers]]\nquestion = "{HOLD}"\nquote = "KEY=[masked] kiln run"\n')
    page = "# A\n\n```sh\nKEY=abc\n```\n\nMore words.\n\n# B\n\n```sh\nkiln run\n```\n"
    Path("docs/shell.md").write_text(page)
    assert gate(cli)[0] == 1
    Path("docs/shell.md").write_text("# A\n\n```sh\nKEY=abc kiln run\n```\n")
    assert gate(cli)[0] == 0


def test_a_key_that_lists_lookalikes_still_opens_and_gets_its_passages(cli):
    KEY_FILE.write_text(KEY + 'lookalikes = ["0a1b2c3d"]\n')
    assert "no `passage` for 2 of its quotes" in cli(*GATE).err
    assert cli("pin", "docs").status == 0
    assert set(entries()[HOLD]) == {"question", "quote", "score", "page", "section", "passage"}
    assert "passage" not in cli(*GATE).err


def test_pin_with_a_judge_looks_again_at_a_changed_answer(cli, gemini):
    edit(THREADS_PAGE, "never blocks", "seldom blocks")
    assert f"changed, now answered: {THREADS}" in cli("pin", "docs", "--judge", "gemini").out
    assert gate(cli)[0] == 0


def test_accepting_asks_no_judge_that_was_not_named(cli, gemini):
    Path(THREADS_PAGE).unlink()
    assert cli("pin", "docs", "--accept").status == 0
    assert gemini.calls == []


@pytest.mark.parametrize("judge", ["none", "gemini"])
@pytest.mark.parametrize("status", ["lost", "broken"])
def test_only_accept_gives_up_an_answer(cli, gemini, judge, status):
    edit(FIRING_PAGE, "Hold the top temperature:", "So:")
    edit(FIRING_PAGE, "cone=6, hold=5", "3")
    edit(FIRING_PAGE, *((BLOCK, "") if status == "lost" else ("big.cool", "big.chill")))
    saved = KEY_FILE.read_bytes()
    outcome = cli("pin", "docs", "--judge", judge)
    assert (outcome.status, KEY_FILE.read_bytes()) == (1, saved)
    assert f"still {status}: {HOLD}" in outcome.out
    outcome = cli("pin", "docs", "--judge", judge, "--accept")
    assert f"{status}, now missing: {HOLD}\n  was: {FIRE}" in outcome.out
    assert entries()[HOLD]["missing"]
    assert "passage" not in entries()[HOLD]


def test_pins_at_once_lose_no_entry():
    files = [KeyFile.open(KEY_FILE) for _ in range(12)]
    start = threading.Barrier(len(files))

    def save(number):
        start.wait()
        files[number].save([Answer(question=f"Number {number}?", missing=True)])

    threads = [threading.Thread(target=save, args=[number]) for number in range(len(files))]
    for step in ("start", "join"):
        for each in threads:
            getattr(each, step)()
    assert len(entries()) == 2 + len(files)
    assert not list(Path().glob(".*.lock"))


def test_a_slower_pin_does_not_undo_an_answer_that_another_has_found():
    slower, faster = KeyFile.open(KEY_FILE), KeyFile.open(KEY_FILE)
    faster.save([Answer(question="Which line?", quote="a serial line")])
    slower.save([Answer(question="Which line?", missing=True)])
    assert entries()["Which line?"]["quote"] == "a serial line"


def rename_package():
    shutil.move("src/kiln", "src/oven")
    edit("pyproject.toml", "kiln", "oven")


@pytest.mark.parametrize("damage", [rename_package, Path("pyproject.toml").unlink])
def test_the_gate_needs_the_package_that_the_key_records(cli, damage):
    assert tomllib.loads(KEY_FILE.read_text())["package"] == "kiln"
    damage()
    outcome = cli(*GATE)
    assert outcome.status == 2
    assert "the package kiln, which is absent or no longer used" in outcome.err
    assert cli("compare", "docs", "docs", *GATE[2:]).status == 2
    assert cli("pin", "docs").status == cli("pin", "docs", "--accept").status == 2
    assert c7score.get_score("docs", answers=KEY_FILE).obstacles
    assert cli(*GATE, "--no-package").status == 0


def test_accept_records_a_packages_new_name(cli):
    rename_package()
    edit(FIRING_PAGE, "from kiln", "from oven")
    assert cli(*GATE).status == 2
    assert "package: oven" in cli("pin", "docs", "--accept").out
    assert cli(*GATE).status == 0


def test_a_key_that_pins_nothing_is_no_gate_to_pass(cli):
    KEY_FILE.write_text(f"[[answers]]\nquestion = {json.dumps(HOLD)}\n")
    outcome = cli(*GATE)
    assert (outcome.status, "pins no answer" in outcome.err) == (2, True)
