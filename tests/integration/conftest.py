import pytest

from c7score.questions.parsing import read_questions
from c7score.sources.files import read_file
from tests.standins.context7 import Context7
from tests.standins.gemini import Gemini


@pytest.fixture(scope="session")
def tides(examples):
    return list(read_file(examples / "tidewatch.txt").entries)


@pytest.fixture(scope="session")
def asked(examples):
    return read_questions((examples / "tidewatch-questions.txt").read_bytes(), "questions")


@pytest.fixture
def use(monkeypatch):
    """Point the settings at a stand-in, with no waiting between retries."""

    def point(stand_in):
        for name, value in (stand_in.environment | {"C7SCORE_MAX_WAIT": "0.3"}).items():
            monkeypatch.setenv(name, value)
        return stand_in

    return point


@pytest.fixture
def context7(use, tides):
    with Context7({"/acme/tidewatch": tides, "/websites/tidewatch_docs": tides[:3]}) as stand_in:
        yield use(stand_in)


@pytest.fixture
def gemini(use, monkeypatch):
    monkeypatch.delenv("C7SCORE_JUDGE", raising=False)
    with Gemini() as stand_in:
        yield use(stand_in)
