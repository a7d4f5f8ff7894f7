import json
import subprocess
import sys
from pathlib import Path

import pytest

from c7score.cloud.storage.secrets import judge_key_field
from c7score.errors import InputError
from c7score.judge_table import JUDGES, judge_caveat
from c7score.judges.providers import identify
from c7score.options import Options
from c7score.settings import Settings

NEW_FILE = """
from c7score.judges.protocol import AnswerVerdict, Judged, JudgeIdentity, SnippetVerdict
from c7score.results import Usage

class Fixed:
    identity = JudgeIdentity(name="fixed", model="none", prompts="")

    def grade_answers(self, retrievals, progress=None):
        verdict = AnswerVerdict(relevance=42, coverage=42, practicality=42, reason="Always 42.")
        return Judged([verdict for _ in retrievals], Usage())

    def review_snippets(self, snippets, progress=None):
        return Judged([SnippetVerdict(clear=True, valid_syntax=True) for _ in snippets], Usage())

def identify(settings, options):
    return Fixed.identity

def create(settings, options, cache):
    return Fixed()
"""
NEW_LINE = """
from c7score.judge_table import JUDGES, Provider
JUDGES["fixed"] = Provider("fixed_judge", follows_prompts=False)
"""
COMMAND = "from c7score.cli import main; main()"


def python(program, *arguments):
    done = subprocess.run(
        [sys.executable, "-c", program, *arguments], capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_one_file_and_one_line_add_a_judge():
    Path("fixed_judge.py").write_text(NEW_FILE)
    Path("docs.md").write_text("# Read a file\n\nRead it.\n\n```python\nopen('a').read()\n```\n")
    Path("questions.txt").write_text("How do I read a file?\n")
    flags = ["--questions", "questions.txt", "--judge", "fixed", "--format", "json"]
    result = json.loads(python(NEW_LINE + COMMAND, "score", "docs.md", *flags))
    assert result["method"]["judge"] == "fixed"
    assert [(q["score"], q["explanation"]) for q in result["questions"]] == [(42, "Always 42.")]


def test_a_new_judge_is_in_the_help():
    assert "fixed" in python(NEW_LINE + COMMAND, "score", "--help")


def test_a_new_judge_is_in_the_schema():
    show = "from c7score import Options; print(Options.model_json_schema()['properties']['judge'])"
    assert str([*JUDGES, "fixed"]) in python(NEW_LINE + show)


def test_the_table_imports_no_judge_and_no_library():
    loaded = python("import sys, c7score.judge_table; print(*sys.modules)").split()
    assert not {"pydantic", *(each.module for each in JUDGES.values())} & set(loaded)


@pytest.mark.parametrize("name", JUDGES)
def test_each_judge_identifies_itself_by_its_name_in_the_table(name):
    assert identify(Settings(), Options(judge=name, model="m")).name == name


def test_an_unknown_judge_is_an_error():
    with pytest.raises(InputError, match=r"judge.*embedded"):
        Options.parse({"judge": "other"}, "options")
    unvalidated = Options(model="m").model_copy(update={"judge": "other"})
    with pytest.raises(InputError, match="no judge named 'other'"):
        identify(Settings(), unvalidated)


def test_a_stored_result_may_name_an_unknown_judge():
    assert judge_caveat("other") == ""


@pytest.mark.parametrize(
    ("judge", "vertex_ai", "field"),
    [
        (None, False, None),
        ("embedded", True, None),
        ("gemini", False, "gemini_api_key"),
        ("gemini", True, "google_credentials"),
        ("openai", True, "openai_api_key"),
    ],
)
def test_a_deployed_secret_fills_its_judges_setting(judge, vertex_ai, field):
    assert judge_key_field(Settings(judge=judge, vertex_ai=vertex_ai)) == field
