import json
from datetime import date

import pytest

from c7score.errors import InputError
from c7score.judges.cache import NoCache
from c7score.judges.hosted.gemini import DEFAULT_MODEL, default_prices
from c7score.judges.providers import identify, open_judge
from c7score.options import Options
from c7score.settings import Settings

VERTEX = {"VERTEX_AI": "true", "GOOGLE_CLOUD_PROJECT": "p"}
CREDENTIALS = "GOOGLE_APPLICATION_CREDENTIALS"


@pytest.mark.parametrize(
    ("environment", "options", "name"),
    [
        ({}, {}, "none"),
        ({"VERTEX_AI": "false", "OPENAI_API_KEY": "k"}, {}, "none"),
        ({"GEMINI_API_KEY": "k"}, {}, "none"),
        ({"GEMINI_API_TOKEN": "k"}, {}, "gemini"),
        ({"VERTEX_AI": "true"}, {}, "gemini"),
        ({"C7SCORE_JUDGE": "gemini"}, {}, "gemini"),
        ({"GEMINI_API_TOKEN": "k", "C7SCORE_JUDGE": "embedded"}, {}, "embedded"),
        ({"C7SCORE_JUDGE": "gemini"}, {"judge": "openai", "model": "m"}, "openai"),
    ],
)
def test_the_judge_is_chosen_by_option_then_setting_then_key(environment, options, name):
    assert identify(Settings.from_environment(environment), Options(**options)).name == name


@pytest.mark.parametrize(
    ("environment", "options", "named"),
    [
        ({}, {"judge": "gemini"}, "GEMINI_API_TOKEN"),
        ({"VERTEX_AI": "true"}, {}, "GOOGLE_CLOUD_PROJECT"),
        (VERTEX, {}, CREDENTIALS),
        (VERTEX | {CREDENTIALS: "missing.json"}, {}, "cannot be read"),
        (VERTEX | {CREDENTIALS: '{"type": '}, {}, "does not give Google credentials"),
        ({}, {"judge": "openai"}, "C7SCORE_MODEL"),
        ({}, {"judge": "openai", "model": "m"}, "OPENAI_BASE_URL"),
        ({}, {"prompts": {"llmEvaluation": "x"}}, "llmEvaluation.*GEMINI_API_TOKEN"),
        ({}, {"topicCount": 2}, "topicCount.*GEMINI_API_TOKEN"),
    ],
)
def test_what_is_missing_is_named(environment, options, named):
    with pytest.raises(InputError, match=named):
        open_judge(Settings.from_environment(environment), Options(**options), NoCache())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_credentials_may_be_a_file(vertex, cases, tmp_path, encoding):
    (tmp_path / "key.json").write_text(vertex.server.service_account, encoding)
    assert vertex.judge(**{CREDENTIALS: "key.json"}).grade_answers(cases[:1]).usage.judge_calls == 1


def test_workload_identity_is_exchanged_for_a_token(vertex, cases, tmp_path):
    (tmp_path / "subject").write_text("who-we-are")
    identity = {
        "type": "external_account",
        "audience": "stand-in",
        "subject_token_type": "urn:ietf:params:oauth:token-type:jwt",
        "token_url": f"{vertex.server.url}/token",
        "credential_source": {"file": "subject"},
    }
    judge = vertex.judge(**{CREDENTIALS: json.dumps(identity)})
    assert judge.grade_answers(cases[:1]).verdicts[0].score == 100
    assert b"who-we-are" in vertex.server.requests[0].body


def test_a_damaged_private_key_is_not_quoted(vertex, cases):
    damaged = json.loads(vertex.server.service_account) | {"private_key": "half-a-secret"}
    with pytest.raises(InputError, match="damaged") as raised:
        vertex.judge(**{CREDENTIALS: json.dumps(damaged)}).grade_answers(cases[:1])
    assert "half-a-secret" not in str(raised.value)


def test_the_sdk_takes_nothing_from_the_environment(gemini, vertex, cases, monkeypatch):
    monkeypatch.setenv("GOOGLE_API_KEY", "foreign")
    monkeypatch.setenv("GOOGLE_GENAI_USE_VERTEXAI", "true")
    monkeypatch.setenv("GOOGLE_GENAI_USE_ENTERPRISE", "true")
    monkeypatch.setenv("GOOGLE_GENAI_API_VERSION", "v9")
    monkeypatch.setenv("GOOGLE_CLOUD_PROJECT", "foreign")
    gemini.judge(VERTEX_AI="false").grade_answers(cases[:1])
    vertex.judge().grade_answers(cases[1:2])
    assert gemini.server.calls[0].path == f"/v1/models/{DEFAULT_MODEL}:generateContent"
    [call] = vertex.server.calls
    assert call.path.startswith("/v1beta1/projects/stand-in-project/locations/global/")
    assert "x-goog-api-key" not in call.headers


def test_deprecated_sampling_is_sent_only_when_set_with_one_warning(google, cases, caplog):
    google.judge().grade_answers(cases[:1])
    config = google.server.calls[0].json["generationConfig"]
    assert (config["seed"], {"temperature", "topP", "topK"} & set(config)) == (42, set())
    assert caplog.messages == []

    google.judge({"llm": {"temperature": 0, "topK": 45}}).grade_answers(cases)
    config = google.server.calls[-1].json["generationConfig"]
    assert (config["temperature"], config["topK"], "topP" in config) == (0, 45, False)
    assert ["deprecated temperature, topK" in each for each in caplog.messages] == [True]


def test_what_gemini_refuses_is_dropped_and_the_rest_kept(google, cases, caplog):
    google.server.refuses = {"temperature", "topK"}
    llm = {"temperature": 0, "topK": 45, "topP": 0.8, "candidateCount": 2}
    assert len(google.judge({"llm": llm}).grade_answers(cases).verdicts) == 15
    config = google.server.calls[-1].json["generationConfig"]
    assert set(llm) & set(config) == {"topP"}
    assert sum("refused" in each for each in caplog.messages) == 2


def test_a_server_without_structured_output_still_gives_verdicts(openai, cases):
    openai.server.refuses = {"response_format", "temperature"}
    assert openai.judge().grade_answers(cases[:1]).verdicts[0].score == 100
    assert set(openai.server.calls[-1].json) == {"model", "messages", "top_p", "seed"}


def test_the_default_price_doubles_in_2027_and_is_for_the_default_model_alone():
    def cost(model, year):
        return default_prices(model, date(year, 1, 1)).usage(10**6, 10**6, model).cost_usd

    assert [cost(DEFAULT_MODEL, 2026), cost(DEFAULT_MODEL, 2027), cost("x", 2027)] == [4.5, 9, 0]
