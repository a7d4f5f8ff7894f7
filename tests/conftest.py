import json
import os
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from c7score.cli.app import run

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


def pytest_configure():
    for name in [name for name in os.environ if name.startswith(FOREIGN)]:
        del os.environ[name]
    os.environ.update(OFFLINE)


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    """Every test gets an empty working directory and an empty cache."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("C7SCORE_CACHE_DIR", str(tmp_path / ".cache"))


def _real_data(name):
    folder = ROOT.parent / "shared" / name
    if not folder.is_dir():
        pytest.skip(f"the real files are not at ../shared/{name}")
    return folder


@pytest.fixture(scope="session")
def corpus():
    return _real_data("corpus")


@pytest.fixture(scope="session")
def labels():
    return _real_data("labels")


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
