from dataclasses import dataclass

import pytest

from c7score.judges.cache import DiskCache
from c7score.judges.protocol import Retrieval
from c7score.judges.providers import open_judge
from c7score.options import Options
from c7score.settings import Settings
from c7score.snippets.model import Block, Snippet
from tests.standins.gemini import Gemini
from tests.standins.openai import OpenAI


@dataclass
class Backend:
    server: object
    environment: dict
    cache: DiskCache

    def judge(self, options=None, **variables):
        """A new judge, as a new run would open, on the same cache."""
        quick = {"C7SCORE_ATTEMPTS": "2", "C7SCORE_MAX_WAIT": "0"}
        settings = Settings.from_environment(quick | self.environment | variables)
        return open_judge(settings, Options.parse(options or {}, "options"), self.cache)


def _backend(kind, folder):
    with (OpenAI if kind == "openai" else Gemini)() as server:
        environment = server.vertex_environment if kind == "vertex" else server.environment
        yield Backend(server, environment, DiskCache(folder))


@pytest.fixture(params=["key", "vertex", "openai"])
def hosted(request, tmp_path):
    yield from _backend(request.param, tmp_path)


@pytest.fixture(params=["key", "vertex"])
def google(request, tmp_path):
    yield from _backend(request.param, tmp_path)


@pytest.fixture
def gemini(tmp_path):
    yield from _backend("key", tmp_path)


@pytest.fixture
def vertex(tmp_path):
    yield from _backend("vertex", tmp_path)


@pytest.fixture
def openai(tmp_path):
    yield from _backend("openai", tmp_path)


@pytest.fixture
def snippet():
    def make(title, code="run(now=True)", **more):
        return Snippet(title, blocks=(Block("python", code),), **more)

    return make


@pytest.fixture
def cases(snippet):
    """Fifteen questions. The stand-ins give the even ones 100 and the odd ones 0."""
    return [
        Retrieval(
            f"How do I open port {n}?", (snippet("Bake bread" if n % 2 else f"Open port {n}"),)
        )
        for n in range(100, 115)
    ]
