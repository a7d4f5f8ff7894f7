import json
import os
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from c7score.cli.app import run
from tests import datasets

ROOT = Path(__file__).parent.parent
# What a developer's shell may hold must not reach a test, or a process that a test starts.
FOREIGN = (
    "ANTHROPIC_", "C7SCORE_", "CLAUDE", "CONTEXT7_", "GEMINI_", "GITHUB_", "GOOGLE_", "OPENAI_",
    "VERTEX_", "AWS_", "FORCE_COLOR", "HF_TOKEN",
)  # fmt: skip
OFFLINE = {
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    "HF_HUB_OFFLINE": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "ORT_DISABLE_TELEMETRY": "1",
}

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")


END_TO_END = (
    "tests/e2e/",
    "tests/integration/cloud/",
    "tests/integration/benchmark/test_run.py",
    "tests/integration/test_action.py",
    "tests/integration/test_html_",
    "tests/integration/test_local_stack.py",
    "tests/integration/test_outputs.py",
    "tests/integration/test_soak.py",
    "tests/integration/test_stopping.py",
)
"""They run the service, a browser or the command in a process of its own."""


def pytest_configure(config):
    config.addinivalue_line("markers", "real_data(name): reads the real files in ../shared/<name>")
    config.addinivalue_line("markers", "end_to_end: left out of `make quick`")
    clean_environment()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    items[:] = [test for test in items if not datasets.is_left_out(test)]
    for test in items:
        if test.nodeid.startswith(END_TO_END):
            test.add_marker(pytest.mark.end_to_end)


def clean_environment():
    for name in [name for name in os.environ if name.startswith(FOREIGN)]:
        del os.environ[name]
    os.environ.update(OFFLINE)


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    """Every test gets an empty working directory and an empty cache."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("C7SCORE_CACHE_DIR", str(tmp_path / ".cache"))


@pytest.fixture
def embedded(monkeypatch):
    """For tests that need some score for any question."""
    monkeypatch.setenv("C7SCORE_JUDGE", "embedded")


@pytest.fixture(scope="session")
def own_data(tmp_path_factory):
    return datasets.write_own_data(tmp_path_factory.mktemp("data"))


def _data_set(name):
    """A fixture that runs a test on our own folder, and again on the real one."""

    # With a wider scope pytest would regroup tests by parameter, and set up their modules twice.
    @pytest.fixture(name=name, params=["own", datasets.real_run(name)])
    def folder(request):
        if request.param == "real":
            return datasets.real_folder(name)
        return request.getfixturevalue("own_data") / name

    return folder


corpus = _data_set("corpus")
labels = _data_set("labels")
docsets = _data_set("docsets")
cases = _data_set("cases")


@pytest.fixture
def libraries(corpus):
    return datasets.libraries_in(corpus)


@pytest.fixture(scope="session")
def examples():
    return ROOT / "examples"


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.out, self.err
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    """Run the command in this process: `cli("score", path, "--format", "json")`."""

    def call(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stopped:
            run([str(argument) for argument in arguments])
        return Outcome(stopped.value.code or 0, *capsys.readouterr())

    return call
