"""The hosted judges against the real services. Each test costs one or two small calls."""

import pytest

from c7score.judges.cache import NoCache
from c7score.judges.protocol import Product, Retrieval
from c7score.judges.providers import open_judge
from c7score.options import Options
from c7score.snippets.model import Block, Snippet

QUESTION = "How do I read a JSON file in Python?"
PRODUCT = Product(name="httpx", description="An HTTP client for Python.")
READ = Snippet(
    "Read a JSON file",
    "Parse a file with json.load.",
    blocks=(Block("python", 'import json\n\nwith open("a.json") as f:\n    a = json.load(f)'),),
)
BROKEN = Snippet(
    "Add two numbers", "Return the sum.", blocks=(Block("python", "def add(a, b:\nretrun a +"),)
)


@pytest.fixture(params=["gemini", "vertex", "openai"])
def judge(request, live_settings):
    settings, kind = live_settings, request.param
    ready = {
        "gemini": settings.gemini_api_key,
        "vertex": settings.vertex_ai,
        "openai": settings.judge == "openai",
    }
    if not ready[kind]:
        pytest.skip(f"{kind} is not configured")
    # C7SCORE_MODEL belongs to the judge that is chosen.
    model = settings.model if (kind == "openai") == ready["openai"] else None
    settings = settings.model_copy(update={"vertex_ai": kind == "vertex", "model": model})
    options = Options(judge="openai" if kind == "openai" else "gemini")
    return open_judge(settings, options, NoCache())


def test_an_answer_scores_above_an_unrelated_snippet(judge):
    judged = judge.grade_answers([Retrieval(QUESTION, (READ,)), Retrieval(QUESTION, (BROKEN,))])
    assert judged.verdicts[0].score > judged.verdicts[1].score + 30
    assert judged.usage.input_tokens > 0


def test_a_syntax_error_is_found(judge):
    verdicts = judge.review_snippets([READ, BROKEN]).verdicts
    assert [verdict.valid_syntax for verdict in verdicts] == [True, False]


def test_questions_are_written_and_gemini_searches_for_them(judge):
    written = judge.write_questions(PRODUCT)
    assert len(written.questions) == 15
    assert written.grounded == (judge.identity.name == "gemini")


def test_topics_are_written(judge):
    assert len(judge.write_topics(PRODUCT, ["How do I set a timeout?"], 3).verdicts[0]) == 3
