from pathlib import Path

import pytest

from c7score import InputError, Options, compare_libraries, get_score
from c7score.metrics.comparison import check_same_product
from c7score.snippets.model import Library
from c7score.sources.files import read_file
from tests.formats import current

pytestmark = pytest.mark.usefixtures("embedded")

LIBRARY, WEBSITE = "/acme/tidewatch", "/websites/tidewatch_docs"


def test_each_side_scores_as_it_would_alone(context7, gemini, asked):
    comparison = compare_libraries(LIBRARY, WEBSITE, asked, {"cache": False})
    alone = [get_score(name, asked) for name in (LIBRARY, WEBSITE)]
    assert [each.scores for each in comparison.results] == [each.scores for each in alone]
    assert comparison.difference == alone[0].average_score - alone[1].average_score
    gaps = [a.score - b.score for a, b in zip(*(each.questions for each in alone), strict=True)]
    assert [each.difference for each in comparison.questions] == gaps


def test_a_clear_gap_has_a_winner_and_one_answer_is_too_close_to_call(cli, tides, examples):
    Path("new.txt").write_text(current(tides))
    Path("old.txt").write_text(current(tides[:3]))
    Path("nearly.txt").write_text(current([each for each in tides if "CSV" not in each.title]))
    asking = ("--questions", examples / "tidewatch-questions.txt")
    clear = cli("compare", "old.txt", "new.txt", *asking, "--format", "json").json
    assert (clear["winner"], clear["tooCloseToCall"]) == ("new.txt", False)
    assert clear["interval"][0] < clear["difference"] < clear["interval"][1] < 0
    assert "new.txt is better by" in cli("compare", "old.txt", "new.txt", *asking).out
    assert (
        "Too close to call: new.txt leads" in cli("compare", "new.txt", "nearly.txt", *asking).out
    )
    assert "they are level" in cli("compare", "new.txt", "new.txt", *asking).out


def test_a_pairwise_prompt_runs_in_both_orders(context7, gemini, asked):
    prompt = "LEFT {{contexts[0]}} RIGHT {{contexts[1]}} ASKED {{questions}}"
    weights = {"question": 1, "llm": 0, "formatting": 0, "metadata": 0, "initialization": 0}
    options = {"prompts": {"questionEvaluation": prompt}, "weights": weights}
    compare_libraries(LIBRARY, WEBSITE, [asked[4]], options)
    lefts = [each.body.decode().split("LEFT")[1].split("RIGHT")[0] for each in gemini.requests]
    assert sorted("to_csv" in left for left in lefts) == [False, True]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("/tailwindlabs/tailwindcss.com", "/websites/tailwindcss"),
        ("/websites/nextjs", "/vercel/next.js/v15.1.8"),
        ("/websites/python_langchain", "/langchain-ai/langchain@0.3"),
        ("/facebook/react", "/reactjs/react.dev"),
        ("/prisma/docs", "/prisma/prisma"),
        ("/acme/Widget-Docs", "/websites/widgets_org"),
    ],
)
def test_spellings_of_one_product_are_accepted(first, second):
    assert check_same_product(on_context7(first), on_context7(second), Options()) is None


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("/facebook/react", "/preactjs/preact"),
        ("/vuejs/vue", "/vuejs/vuex"),
        ("/vercel/next.js", "/nuxt/nuxt.js"),
        ("/prisma/docs", "/vuejs/docs"),
        ("/websites/docs_github_com", "/websites/docs_python_org"),
    ],
)
def test_different_products_are_refused_unless_allowed(first, second):
    with pytest.raises(InputError, match="--allow-different-products"):
        check_same_product(on_context7(first), on_context7(second), Options())
    check_same_product(
        on_context7(first), on_context7(second), Options(allow_different_products=True)
    )


def test_a_file_goes_by_what_its_snippets_call_the_library(libraries):
    file = read_file(libraries["other"].path)
    check_same_product(file, on_context7(f"/acme/{libraries['other'].name.lower()}"), Options())
    with pytest.raises(InputError, match="same product"):
        check_same_product(file, read_file(libraries["python"].path), Options())


def test_a_gap_in_two_small_samples_alone_names_no_winner(context7, gemini):
    questions = ["How do I get tide predictions?", "How do I import the client?"]
    weights = {"question": 0, "llm": 0, "formatting": 1, "metadata": 0, "initialization": 0}
    comparison = compare_libraries(LIBRARY, WEBSITE, questions, {"weights": weights})
    assert comparison.difference != 0
    assert comparison.too_close_to_call


def on_context7(name):
    return Library(name, source="context7")
