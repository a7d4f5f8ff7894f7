from pathlib import Path

import typer
from typer.testing import CliRunner

from c7score.cli.rules import rules
from c7score.errors import InputError
from c7score.rules import RULES
from c7score.rules.manual import REGENERATE

MANUAL = Path(__file__).parents[2] / "docs" / "rules.md"


def run(*arguments):
    app = typer.Typer()
    app.command()(rules)
    return CliRunner().invoke(app, list(arguments))


def test_every_rule_is_listed_and_explained():
    listed = [line.partition(" ")[0] for line in run().output.splitlines()]
    for name, rule in RULES.items():
        assert name in listed
        words = "".join(run(name).output.split())
        for text in (rule.when, rule.reason, rule.remedy):
            assert text, name
            assert "".join(text.split()) in words


def test_an_unknown_name_lists_the_rules():
    error = run("nope").exception
    assert isinstance(error, InputError)
    assert all(name in str(error) for name in RULES)


def test_the_manual_is_current():
    assert MANUAL.read_text() == run("--markdown").output, f"docs/rules.md is stale: {REGENERATE}"
