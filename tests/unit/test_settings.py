from pathlib import Path

import pytest

from c7score.errors import InputError
from c7score.options import Options
from c7score.settings import Settings


def test_flags_beat_the_environment_which_beats_dotenv_which_beats_toml(monkeypatch):
    Path("c7score.toml").write_text('model = "toml"\nsampleSize = 7')
    assert Settings.load().model == "toml"
    Path(".env").write_text("C7SCORE_MODEL=dotenv")
    assert Settings.load().model == "dotenv"
    monkeypatch.setenv("C7SCORE_MODEL", "environment")
    assert Settings.load().model == "environment"
    options = Settings.load().options(Options(model="flag"))
    assert (options.model, options.sample_size) == ("flag", 7)


def test_pyproject_is_found_from_a_subfolder_and_its_paths_are_its_own(tmp_path):
    Path("pyproject.toml").write_text('[tool.c7score]\nquestions = "asked.txt"')
    Path("docs").mkdir()
    assert Settings.load(Path("docs")).questions == tmp_path / "asked.txt"


@pytest.mark.parametrize(
    ("text", "cause"), [("colour = 1", "unknown key 'colour'"), ("judge = ", "not valid TOML")]
)
def test_bad_settings_name_the_file_and_the_cause(text, cause):
    Path("c7score.toml").write_text(text)
    with pytest.raises(InputError, match=rf"c7score\.toml.*{cause}"):
        Settings.load()


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("c7score.toml", "tool = 1", "unknown key 'tool'"),
        ("c7score.toml", "tool.c7score = 1", "bad settings"),
        ("c7score.toml", "timeout = " + "9" * 5000, "not valid TOML"),
        ("c7score.toml", "a." * 2000 + "a = 1", "more than the allowed \\d+ parts"),
        (".env", "A0=x\n" + "".join(f"A{n + 1}=${{A{n}}}${{A{n}}}\n" for n in range(60)), "long"),
    ],
    ids=range(5),
)
def test_outlandish_settings_are_refused(name, text, cause):
    Path(name).write_text(text)
    with pytest.raises(InputError, match=cause):
        Settings.load()


def test_dotenv_values_may_refer_to_other_variables(monkeypatch):
    monkeypatch.setenv("OUTER", "b")
    Path(".env").write_text("INNER=a\nC7SCORE_MODEL=${INNER}-${OUTER}-${UNSET:-c}${UNSET}")
    assert Settings.load().model == "a-b-c"


def test_dotenv_passes_over_a_title_and_names_a_broken_line(caplog):
    Path(".env").write_text("My settings\nC7SCORE_MODEL=mine\nBAD NAME=secret\n")
    assert Settings.load().model == "mine"
    (warning,) = caplog.messages
    assert "line 3 is not NAME=value" in warning
    assert "secret" not in warning


def test_a_key_that_contains_another_is_hidden_whole():
    settings = Settings(gemini_api_key="dummy", openai_api_key="dummy-longer")
    assert settings.without_keys("refused dummy-longer and dummy") == "refused [key] and [key]"


def test_a_broken_pyproject_that_does_not_mention_c7score_is_ignored():
    Path("pyproject.toml").write_text("[project")
    assert Settings.load().model is None
