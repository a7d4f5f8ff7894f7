import pytest

from c7score.errors import InputError
from c7score.local import LocalStack
from c7score.local.application import Application, bundled_template
from c7score.local.deploy import split_keys


def divert(environment, **parameters):
    return split_keys(environment, Application(bundled_template()).resolve(parameters))


def test_only_the_chosen_judges_key_is_stored_and_no_key_stays_a_variable():
    given = {"OPENAI_API_KEY": "o", "GEMINI_API_KEY": "g", "CONTEXT7_API_KEY": "c", "TZ": "UTC"}
    secrets = {"JudgeSecretArn": "o", "Context7SecretArn": "c"}
    assert divert(given, Judge="openai") == ({"TZ": "UTC"}, secrets)


def test_vertex_credentials_are_stored_by_content(tmp_path):
    (tmp_path / "account.json").write_text('{"type": "service_account"}')
    given = {"GOOGLE_APPLICATION_CREDENTIALS": "account.json"}
    secrets = {"JudgeSecretArn": '{"type": "service_account"}'}
    assert divert(given, Judge="gemini", VertexProject="acme") == ({}, secrets)


def test_gemini_stack_without_a_key_does_not_start():
    with (
        pytest.raises(InputError, match="--env GEMINI_API_KEY"),
        LocalStack(None, {"Judge": "gemini"}),
    ):
        pass
