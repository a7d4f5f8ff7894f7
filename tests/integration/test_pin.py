import json
import re
import shutil
import sys
import tomllib
from pathlib import Path

import pytest

import c7score
from tests.standins.verdicts import write

KEY = Path("answers.toml")
CSV = "How do I export predictions to a CSV file?"
CACHE = "How do I cache responses on disk to work offline?"
PIANO = "Which piano sonata suits beginners?"
PIN = ("pin", "docs", "--questions", "questions.txt")


@pytest.fixture(autouse=True)
def _docs(_own_folder, examples):
    shutil.copytree(examples / "tidewatch-docs", "docs")
    Path("questions.txt").write_text(f"{CSV}\n{CACHE}\n{PIANO}\n")


@pytest.fixture
def person(monkeypatch):
    def types(*replies):
        waiting = list(replies)

        def reply(prompt):
            if not waiting:
                raise EOFError
            return waiting.pop(0)

        monkeypatch.setattr("builtins.input", reply)
        monkeypatch.setattr(type(sys.stdin), "isatty", lambda _: True)
        monkeypatch.setattr(sys.stdout, "isatty", lambda: True)

    return types


def entries():
    return {each["question"]: each for each in tomllib.loads(KEY.read_text())["answers"]}


def test_a_judge_pins_quotes_with_its_queries_and_reviews_nothing(cli, gemini):
    Path("c7score.toml").write_text('[prompts]\nquestionEvaluation = "Custom {{questions}}"\n')
    outcome = cli(*PIN)
    assert outcome.status == 0, outcome.err
    assert "2 answered, 1 missing" in outcome.out
    assert entries()[CSV]["quote"] in Path("docs/export.md").read_text()
    assert (entries()[CSV]["page"], entries()[CSV]["queries"]) == ("export.md", [CSV])
    assert entries()[PIANO]["missing"]
    assert len(gemini.calls) == 2
    assert not any("Custom" in prompt for prompt in gemini.prompts)


def test_the_closing_command_keeps_the_package(cli, gemini):
    outcome = cli(*PIN, "--no-package")
    assert outcome.out.endswith(": c7score score docs --answers answers.toml --no-package\n")


def test_an_incomplete_answer_comes_with_the_command_that_looks_again(cli, gemini):
    cli(*PIN)
    KEY.write_text(
        KEY.read_text().replace('page = "export.md"', 'page = "export.md"\nstatus = "incomplete"')
    )
    outcome = cli("pin", "docs", "--judge", "gemini")
    assert (
        "run: c7score pin docs --answers answers.toml --judge gemini --incomplete\n" in outcome.out
    )


def test_the_shortest_command_writes_its_own_questions(cli, gemini):
    assert cli("pin", "docs").status == 0
    assert len(entries()) == 15


def test_the_agent_judge_pins_in_two_rounds(cli):
    for _ in range(2):
        assert cli(*PIN, "--judge", "agent", "--exchange", "mail").status == 4
        assert not KEY.exists()
        for prompt in Path("mail").glob("*.prompt"):
            text = prompt.read_text()
            name, schema = re.search(r"JSON to (\S+), fitting this schema:\n(.*)", text).groups()
            Path("mail", name).write_text(write(text, json.loads(schema)))
    assert cli(*PIN, "--judge", "agent", "--exchange", "mail").status == 0
    assert entries()[CACHE]["page"] == "caching.md"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_later_pin_keeps_edits_comments_and_order(cli, gemini, newline):
    mine = f'# Mine.\n[[answers]]\nquestion = "{CSV}"\npage = "export.md"\n'
    mine += "quote   = 'the columns that you choose'  # checked\nscore = 80\n"
    text = f'# Top.\n[[answers]]\nquestion = "{CACHE}"\nmissing = true  # to write\n\n{mine}'
    KEY.write_bytes(text.replace("\n", newline).encode())
    outcome = cli(*PIN)
    assert f"missing, now answered: {CACHE} (caching.md)" in outcome.out
    assert f"\n\n{mine}".replace("\n", newline).encode() in KEY.read_bytes()
    assert all(comment in KEY.read_text() for comment in ("# Top.", "# to write"))
    assert list(entries()) == [CACHE, CSV, PIANO]
    assert not any(CSV in prompt for prompt in gemini.prompts)
    saved = KEY.read_bytes()
    assert "answers.toml is unchanged" in cli("pin", "docs").out
    assert KEY.read_bytes() == saved


def test_a_key_of_inline_tables_is_updated(cli, gemini):
    KEY.write_text(f'answers = [{{ question = "{CSV}", missing = true }}]\n')
    assert cli(*PIN).status == 0
    assert entries()[CSV]["page"] == "export.md"
    assert list(entries()) == [CSV, CACHE, PIANO]


def test_a_moved_answer_gets_its_new_page_with_no_judge(cli):
    KEY.write_text(f'[[answers]]\nquestion = "{CSV}"\npage = "a.md"\nquote = "columns that you"\n')
    assert f"moved: {CSV} (export.md)" in cli("pin", "docs").out
    assert entries()[CSV]["page"] == "export.md"


def test_a_broken_block_is_never_pinned(cli, gemini, examples):
    code = "from tidewatch import piano_sonata_suits_beginners"
    Path("docs/piano.md").write_text(f"# Piano sonata for beginners\n\n```python\n{code}\n```\n")
    KEY.write_text(f'[[answers]]\nquestion = "{PIANO}"\nquote = "{code}"\n')
    outcome = cli("pin", "docs", "--package", examples / "tidewatch-package")
    assert f"still broken: {PIANO}" in outcome.out
    assert "passage" not in entries()[PIANO]


def test_a_credential_is_masked_in_the_key_and_still_found(cli, gemini):
    secret = "ghp_" + "a8Kd93JfLq0ZxW7vBn2Ty5Hs6Rm1Ec4Ug9Pi"
    code = f'piano.sonata(suits="beginners", token="{secret}")'
    Path("docs/piano.md").write_text(f"# Playing\n\n```python\n{code}\n```\n")
    outcome = cli(*PIN)
    assert f"answered: {PIANO}" in outcome.out
    assert secret[4:] not in KEY.read_text() + outcome.out + outcome.err
    assert cli("score", "docs", "--answers", KEY).status == 0
    Path("docs/piano.md").unlink()
    assert cli("score", "docs", "--answers", KEY).status == 1


def test_a_quote_that_cannot_be_found_again_is_named_with_its_remedy(cli, gemini):
    code = 'piano.sonata(suits="beginners", url="https://bob:Xk9`mQ2vL@host")'
    Path("docs/piano.md").write_text(f"# Playing\n\n```python\n{code}\n```\n")
    outcome = cli(*PIN)
    assert f'"{PIANO}" is not pinned' in outcome.err
    assert "in piano.md. Give its entry in the key another `quote`" in outcome.err
    assert "mQ2vL" not in outcome.err


def test_a_context7_library_costs_one_call_a_question(cli, gemini, context7):
    result = c7score.pin_answers("/acme/tidewatch", [CSV, CACHE], answers="key.toml")
    assert result.statuses == ["answered", "answered"]
    assert result.usage.context7_calls == 2
    assert cli("score", "/acme/tidewatch", "--answers", "key.toml").status == 0


def test_with_no_judge_and_no_terminal_the_agent_judge_is_named(cli):
    outcome = cli(*PIN)
    assert (outcome.status, KEY.exists()) == (2, False)
    assert "--judge agent" in outcome.err


def test_a_person_picks_lines_searches_again_and_marks_missing(cli, person):
    person("9", "1", "70", "1", "/DiskCache", "1", "", "1", "3-4", "m")
    assert cli(*PIN).status == 0
    assert entries()[CSV]["quote"].startswith("Write predictions to a CSV file")
    assert entries()[CACHE]["queries"] == ["DiskCache"]
    assert entries()[CACHE]["quote"].count("\n") == 1
    assert entries()[CACHE]["quote"] in Path("docs/caching.md").read_text()
    assert entries()[PIANO] == {"question": PIANO, "missing": True}


@pytest.mark.parametrize("ending", [["q"], []])
def test_skipping_and_quitting_keep_what_was_picked(cli, person, ending):
    person("s", "1", "1", *ending)
    assert cli(*PIN).status == 0
    assert ["quote" in each for each in entries().values()] == [False, True, False]


def test_a_bad_key_is_left_as_it_is(cli, gemini):
    KEY.write_text("[[answers]\n")
    assert cli(*PIN).status == 2
    assert (KEY.read_text(), gemini.calls) == ("[[answers]\n", [])
