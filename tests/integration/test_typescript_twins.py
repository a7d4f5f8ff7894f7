"""Each usage example of the TypeScript package, in Python. Its elided prompts are written out."""

import json
from pathlib import Path

import pytest

from c7score import compare_libraries, get_score, score_qa
from c7score.metrics.average import ResultHeader, aggregate
from c7score.options import Metric
from c7score.reports.classic import render
from c7score.results import StepResult
from tests.formats import snippet


@pytest.fixture(autouse=True)
def _libraries(context7, gemini):
    snippets = [
        snippet(
            "Use an example selector", "selector = LengthBasedExampleSelector(examples, limit=25)"
        ),
        snippet(
            "Install Tailwind CSS with npm", "npm install tailwindcss @tailwindcss/cli --save-dev"
        ),
    ]
    for name in (
        "/websites/python_langchain",
        "/tailwindlabs/tailwindcss.com",
        "/websites/tailwindcss",
        "/vercel/next.js",
        "/websites/nextjs",
    ):
        context7.libraries[name] = snippets


def test_get_score_with_questions_and_options(gemini, capsys):
    Path("results").mkdir()
    result = get_score(
        "/websites/python_langchain",
        """1. What does a selector do?
           2. How many input tokens does the model take?""",
        {
            "report": {"console": True, "folderPath": "results"},
            "weights": {
                "question": 0.8,
                "llm": 0.05,
                "formatting": 0.05,
                "metadata": 0.05,
                "initialization": 0.05,
            },
            "prompts": {"questionEvaluation": "Evaluate {{contexts}} against {{questions}}"},
        },
    )
    assert len(result.questions) == 2
    assert any(b"Evaluate " in request.body for request in gemini.requests)
    assert list(json.loads(Path("results/result.json").read_text())) == [result.library]
    assert "== Average Score ==" in capsys.readouterr().out


def test_compare_libraries_with_sampling_options(gemini, capsys):
    comparison = compare_libraries(
        "/tailwindlabs/tailwindcss.com",
        "/websites/tailwindcss",
        """1. How is Rust installed?
           2. How is Tailwind CSS installed with npm?""",
        {
            "report": {"console": True},
            "llm": {"temperature": 0.95, "topP": 0.8, "topK": 45},
            "prompts": {
                "questionEvaluation": "Weigh {{contexts[0]}}, {{contexts[1]}}: {{questions}}"
            },
        },
    )
    assert comparison.too_close_to_call
    assert gemini.requests[0].json["generationConfig"]["topK"] == 45
    assert capsys.readouterr().out.count("== Average Score ==") == 2


def test_score_qa_with_an_indented_and_elided_paste(gemini, capsys):
    answer = score_qa(
        "How can I install LangChain Core?",
        """
        ========================
        CODE SNIPPETS
        ========================
        TITLE: Install the LangChain packages
        DESCRIPTION: Shows how to install
        the core package and its extras.
        ...
        """,
    )
    assert 0 < answer.score <= 100
    assert b"the core package and its extras" in gemini.requests[0].body
    assert capsys.readouterr().out.startswith("Score: ")


def test_get_score_and_compare_with_nothing_but_ids():
    assert len(get_score("/vercel/next.js").questions) == 15
    assert len(compare_libraries("/websites/nextjs", "/vercel/next.js").questions) == 15


@pytest.mark.parametrize(
    ("scores", "average", "printed"),
    [((100, 46, 0, 100, 100), 92.3, 92), ((60.13, 72.2, 64.150943, 100, 94.339623), 64.64, 65)],
)
def test_the_published_scores_weigh_up_as_expected(examples, scores, average, printed):
    made = get_score(examples / "tidewatch.txt", ["Why?"])
    outline = ResultHeader(library="/a/b", counts=made.counts, method=made.method, warnings=[])
    parts = [StepResult(metric=m, score=score) for m, score in zip(Metric, scores, strict=True)]
    result = aggregate(outline, parts)
    assert result.average_score == pytest.approx(average, abs=0.005)
    assert render(result).startswith(f"== Average Score ==\n\n{printed}\n")
