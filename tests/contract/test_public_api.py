"""A program written against a release keeps working: things may be added, and never taken away."""

import pytest
from pydantic import SecretStr

from c7score.benchmark.arms import Access
from c7score.settings import Settings
from tests.contract.surface import REQUIRES, facts, new_demands, pinned

URL = "http://127.0.0.1:9/elsewhere"
VARIABLES = [
    ("C7SCORE_ATTEMPTS", "attempts", "7"),
    ("C7SCORE_CACHE_DIR", "cache_dir", "somewhere"),
    ("C7SCORE_CONTEXT7_BASE_URL", "context7_base_url", URL),
    ("C7SCORE_CONTEXT7_CONCURRENCY", "context7_concurrency", "7"),
    ("C7SCORE_GEMINI_API_VERSION", "gemini_api_version", "v7"),
    ("C7SCORE_GEMINI_BASE_URL", "gemini_base_url", URL),
    ("C7SCORE_INPUT_PRICE", "input_price", "7.5"),
    ("C7SCORE_JUDGE", "judge", "openai"),
    ("C7SCORE_MAX_WAIT", "max_wait", "7.5"),
    ("C7SCORE_MODEL", "model", "chosen"),
    ("C7SCORE_MODEL_CONCURRENCY", "model_concurrency", "7"),
    ("C7SCORE_MODEL_DIR", "model_dir", "somewhere"),
    ("C7SCORE_OUTPUT_PRICE", "output_price", "7.5"),
    ("C7SCORE_QUESTIONS_DIR", "questions_dir", "somewhere"),
    ("C7SCORE_TIMEOUT", "timeout", "7.5"),
    ("CONTEXT7_API_KEY", "context7_api_key", "dummy"),
    ("CONTEXT7_API_TOKEN", "context7_api_key", "dummy"),
    ("GEMINI_API_KEY", "gemini_api_key", "dummy"),
    ("GEMINI_API_TOKEN", "gemini_api_key", "dummy"),
    ("GOOGLE_APPLICATION_CREDENTIALS", "google_credentials", "dummy.json"),
    ("GOOGLE_CLOUD_LOCATION", "google_cloud_location", "europe-west2"),
    ("GOOGLE_CLOUD_PROJECT", "google_cloud_project", "acme"),
    ("OPENAI_API_KEY", "openai_api_key", "dummy"),
    ("OPENAI_BASE_URL", "openai_base_url", URL),
    ("VERTEX_AI", "vertex_ai", "True"),
]


def plain(value):
    return value.get_secret_value() if isinstance(value, SecretStr) else str(value)


@pytest.fixture(scope="module")
def now():
    return facts()


def test_nothing_public_is_removed_or_renamed(now):
    assert sorted(fact for fact in pinned() - now if REQUIRES not in fact) == []


def test_nothing_that_could_be_left_out_has_become_required(now):
    assert sorted(new_demands(now, pinned())) == []


def test_only_a_new_thing_may_bring_a_new_requirement():
    then = {"old", "old requires a"}
    added = {"old takes b", "old requires b", "new", "new requires c"}
    assert new_demands(then | added, then) == {"old requires b"}


@pytest.mark.parametrize(("variable", "setting", "text"), VARIABLES)
def test_variable_still_sets_its_setting(variable, setting, text):
    assert plain(getattr(Settings.from_environment({variable: text}), setting)) == text


def test_benchmark_still_reads_its_variables(monkeypatch):
    keys = ("ANTHROPIC_C7_API_KEY", "ANTHROPIC_SEARCH_API_KEY", "CONTEXT7_API_KEY")
    addresses = ("C7SCORE_ANTHROPIC_BASE_URL", "C7SCORE_CONTEXT7_MCP_URL")
    given = {name: f"{URL}/{name}" for name in (*keys, *addresses)}
    for name, text in given.items():
        monkeypatch.setenv(name, text)
    read = Access.load().model_dump()
    assert {name: plain(read[name]) for name in given} == given
