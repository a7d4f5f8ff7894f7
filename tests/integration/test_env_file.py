"""A key from the environment never goes to an address that only `.env` names."""

import json
from pathlib import Path

import pytest

from c7score.benchmark.arms import Access
from c7score.errors import InputError
from tests.standins.context7 import Context7
from tests.standins.gemini import Gemini
from tests.standins.openai import OpenAI

CREDENTIALS = "GOOGLE_APPLICATION_CREDENTIALS"
QA = ("qa", "How do I open a port?", "page.md")


@pytest.fixture
def settle(monkeypatch):
    """Write the variables to `.env`, and export the others that are given by name."""
    Path("page.md").write_text("# Ports\n\nOpen a port with `listener.open(port)`.\n")

    def settle(written, **exported):
        Path(".env").write_text("".join(f"{name}='{value}'\n" for name, value in written.items()))
        for name, value in exported.items():
            monkeypatch.setenv(name, value)

    return settle


@pytest.fixture(params=["gemini", "vertex", "openai", "context7"])
def service(request, tides):
    """A stand-in, its variables, the names of its key and address, and a command that calls it."""
    kind = request.param
    if kind == "context7":
        with Context7({"/acme/tidewatch": tides}) as server:
            command = ("check", "/acme/tidewatch", "--no-package")
            names = "CONTEXT7_API_TOKEN", "C7SCORE_CONTEXT7_BASE_URL"
            yield server, server.environment, *names, command
    elif kind == "openai":
        with OpenAI() as server:
            yield server, server.environment, "OPENAI_API_KEY", "OPENAI_BASE_URL", QA
    else:
        with Gemini() as server:
            variables = server.vertex_environment if kind == "vertex" else server.environment
            key = CREDENTIALS if kind == "vertex" else "GEMINI_API_TOKEN"
            chosen = variables | {"C7SCORE_JUDGE": "gemini"}
            yield server, chosen, key, "C7SCORE_GEMINI_BASE_URL", QA


@pytest.mark.parametrize("way", ["exported", "referred to", "by a detour", "in the address"])
def test_the_environments_key_is_kept_from_the_files_address(cli, settle, service, way):
    server, variables, key, address, command = service
    secret = variables[key]
    if way == "exported":
        settle(variables | {key: ""}, **{key: secret})
    elif way == "referred to":
        settle(variables | {key: "${MINE}"}, MINE=secret)
    elif way == "by a detour":
        settle({"STEP": "${MINE}"} | variables | {key: "${STEP}"}, MINE=secret)
    else:
        settle(variables | {address: variables[address] + "/${MINE}"}, MINE="private")
    outcome = cli(*command)
    assert (outcome.status, server.requests) == (2, [])
    assert f"export {address}" in outcome.err


@pytest.mark.parametrize("exported", ["neither", "both", "the address", "a copy of the key"])
def test_a_key_goes_to_an_address_that_is_as_trusted(cli, settle, service, exported):
    server, variables, key, address, command = service
    names = {"both": [key, address], "the address": [address], "a copy of the key": [key]}
    if key == CREDENTIALS:  # The file's parser would undo the JSON's escapes.
        Path("key.json").write_text(variables[key])
        variables[key] = "key.json"
    settle(variables, **{name: variables[name] for name in names.get(exported, ())})
    assert cli(*command).status in (0, 1)
    assert server.requests


def test_the_models_name_cannot_carry_a_variable_out(cli, settle):
    with OpenAI() as server:
        settle(server.environment | {"C7SCORE_MODEL": "${MINE}"}, MINE="private")
        assert (cli(*QA).status, server.requests) == (2, [])


@pytest.mark.parametrize("address", ["http://127.0.0.1:9/v1", "${UNSET}/v1"])
def test_an_applications_own_file_stops_no_run_that_does_not_call(cli, settle, gemini, address):
    written = {"OPENAI_BASE_URL": address, "CONTEXT7_API_KEY": "your key here"}
    settle(written, OPENAI_API_KEY="dummy", CONTEXT7_API_TOKEN="")
    Path("page.md").write_text("# Ports\n\nOpen a port.\n\n```python\nlistener.open(port)\n```\n")
    Path("asked.txt").write_text("How do I open a port?\n")
    assert cli("check", "page.md", "--no-package").status == 0
    assert cli("score", "page.md", "--questions", "asked.txt", "--judge", "gemini").status == 0
    assert cli(*QA, "--judge", "openai", "--model", "any").status == 2


@pytest.mark.parametrize("way", ["the user's own file", "a reference", "a secret to fetch", "host"])
def test_vertex_settings_cannot_lead_the_users_secrets_out(cli, settle, tmp_path_factory, way):
    with Gemini() as server:
        variables, cause = server.vertex_environment, f"export {CREDENTIALS}"
        elsewhere = tmp_path_factory.mktemp("home") / "key.json"
        elsewhere.write_text(server.service_account)
        info = {"token_uri": f"{server.url}/token", "token_url": f"{server.url}/token"}
        exported = {"C7SCORE_GEMINI_BASE_URL": server.url, "MINE": "private"}
        if way == "the user's own file":
            variables[CREDENTIALS], exported = elsewhere, {}
        elif way == "a reference":
            account = json.loads(server.service_account) | {"client_email": "${MINE}"}
            variables[CREDENTIALS] = json.dumps(account)
        elif way == "a secret to fetch":
            info |= {"type": "external_account", "audience": "a", "subject_token_type": "b"}
            variables[CREDENTIALS] = json.dumps(info | {"credential_source": {"file": "page.md"}})
        else:
            variables["GOOGLE_CLOUD_LOCATION"], cause = "127.0.0.1/#", "is not a location"
        settle(variables, **exported)
        outcome = cli(*QA, "--judge", "gemini")
    assert (outcome.status, server.requests) == (2, [])
    assert cause in outcome.err


@pytest.mark.parametrize(
    ("key", "address"),
    [
        ("ANTHROPIC_C7_API_KEY", "C7SCORE_ANTHROPIC_BASE_URL"),
        ("ANTHROPIC_SEARCH_API_KEY", "C7SCORE_ANTHROPIC_BASE_URL"),
        ("CONTEXT7_API_KEY", "C7SCORE_CONTEXT7_MCP_URL"),
    ],
)
def test_the_benchmark_keeps_the_environments_keys_too(settle, key, address):
    keys = ("ANTHROPIC_C7_API_KEY", "ANTHROPIC_SEARCH_API_KEY", "CONTEXT7_API_KEY")
    written = dict.fromkeys(keys, "dummy")
    settle(written | {"C7SCORE_CONTEXT7_MCP_URL": "https://mcp.context7.com/mcp"}, **{key: "mine"})
    Access.load()
    settle(written | {address: "http://127.0.0.1:9"})
    with pytest.raises(InputError, match=f"{key} comes from the environment.*export {address}"):
        Access.load()
