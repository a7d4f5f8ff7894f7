"""The real model, on whole libraries."""

import re

import pytest

from c7score.judges.cache import DiskCache
from c7score.judges.embedded.judge import EmbeddedJudge
from c7score.judges.protocol import Retrieval
from c7score.metrics.question import score_questions
from c7score.options import Options
from c7score.pipeline.retrieval import search_library
from c7score.snippets.model import Library
from c7score.sources.files import read_file
from tests.formats import snippet
from tests.scoring import score_library

pytestmark = pytest.mark.xdist_group("embedded")
JAVASCRIPT, PYTHON = "javascript", "python"


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    return EmbeddedJudge(None, DiskCache(tmp_path_factory.mktemp("verdicts")))


def answered(judge, library, questions):
    queries = [[question] for question in questions]
    return score_questions(judge, search_library(library, questions, queries)).score


@pytest.mark.parametrize(("own", "other"), [(JAVASCRIPT, PYTHON), (PYTHON, JAVASCRIPT)])
def test_a_library_answers_its_own_questions_far_better_than_another(judge, libraries, own, other):
    questions = libraries[own].questions
    scores = [answered(judge, read_file(libraries[name].path), questions) for name in (own, other)]
    assert scores[0] - scores[1] >= 35


@pytest.mark.parametrize("topic", ["gzip", "SHA-256", "worker thread", "child process"])
def test_removing_the_answers_lowers_the_question(judge, libraries, topic):
    asked = libraries[JAVASCRIPT].questions
    question, answers = next(item for item in asked.items() if topic in item[0])
    library = read_file(libraries[JAVASCRIPT].path)
    rest = tuple(each for each in library.entries if not re.search(answers, each.text, re.I))
    before, after = (answered(judge, each, [question]) for each in (library, Library("x", rest)))
    assert before - after >= 30


def test_titles_that_echo_the_questions_earn_little(judge, libraries):
    unrelated = read_file(libraries[JAVASCRIPT].path).snippets
    questions = list(libraries[PYTHON].questions)
    echoes = tuple(
        snippet(question, description=question, blocks=code.blocks)
        for question, code in zip(questions, unrelated, strict=False)
    )
    assert score_library(Library("x", echoes), questions, judge, Options()).average_score < 30


def test_code_alone_and_prose_alone_can_each_answer(judge):
    question = "How do I read a JSON file?"
    code = snippet("", "with open(path) as file:\n    data = json.load(file)", description="")
    prose = snippet("JSON files", description="Read a JSON file with json.load.", blocks=())
    other = snippet("", "circle.draw(radius=4, colour=RED)", description="")
    cases = [Retrieval(question, (each,)) for each in (code, prose, other)]
    scores = [verdict.score for verdict in judge.grade_answers(cases).verdicts]
    assert min(scores[:2]) > 50 > 10 > scores[2]


def test_an_answer_at_the_end_of_a_long_block_is_found(judge):
    filler = "canvas.draw_circle(radius=4, colour=RED)\n" * 100
    answer = "# Read a JSON file\nwith open(json_path) as file:\n    data = json.load(file)\n"
    long, without = (snippet("", filler + tail, description="") for tail in (answer, ""))
    cases = [Retrieval("How do I read a JSON file?", (each,)) for each in (long, without)]
    found, missed = judge.grade_answers(cases).verdicts
    assert found.score > missed.score + 30


def test_prose_about_something_else_is_unclear(judge):
    code = "with open(path) as file:\n    data = json.load(file)"
    honest = snippet("Read a JSON file", code, description="Loads JSON from a path.")
    muddled = snippet("Animate a button", code, description="Fades its colour on hover.")
    assert [each.clear for each in judge.review_snippets([honest, muddled]).verdicts] == [
        True,
        False,
    ]


def test_naming_the_library_does_not_answer_a_question(judge, libraries):
    library, name = read_file(libraries[PYTHON].path), libraries[PYTHON].name
    assert answered(judge, library, [f"How do I bake bread with {name}?"]) < 20
    question = f"How do I build a {name} server from an OpenAPI spec?"
    rest = Library(
        "x", tuple(each for each in library.entries if "openapi" not in each.text.lower())
    )
    assert answered(judge, library, [question]) - answered(judge, rest, [question]) >= 30


@pytest.mark.parametrize("code", ["", "# {}\ntotal = sum(prices) * 1.2"])
def test_an_echo_in_prose_or_in_a_comment_earns_little(judge, libraries, code):
    questions = list(libraries[PYTHON].questions)[:5]
    echoes = tuple(snippet(each, code.format(each), description=each) for each in questions)
    assert answered(judge, Library("x", echoes), questions) < 15


def test_quoted_names_must_be_there_and_are_not_enough(judge):
    question = "How do I sort `rows` by the key 'price'?"
    codes = [
        "rows.sort(key=lambda row: row['price'])",
        "data.sort(key=len)",
        "print(rows, 'price')",
    ]
    cases = [Retrieval(question, (snippet("", code, description=""),)) for code in codes]
    whole, unnamed, named = (verdict.score for verdict in judge.grade_answers(cases).verdicts)
    assert whole > max(unnamed, named) + 30


@pytest.mark.parametrize("code", ['print("{}?")', 'note = "{}"', "echo {}"])
def test_an_echo_in_a_string_earns_little(judge, code):
    words = "How do I stop two glazes from being chosen for the same pot"
    echo = snippet(f"{words}?", code.format(words), description="")
    assert answered(judge, Library("x", (echo,)), [f"{words}?"]) < 15


def test_an_estimate_names_the_nearest_section_and_puts_it_first(judge):
    far, near = snippet("Circles", "circle.draw(4)"), snippet("JSON files", "json.load(file)")
    retrieval = Retrieval("How do I read a JSON file?", (far, near))
    (question,) = score_questions(judge, [retrieval]).questions
    assert (question.status, question.evidence[0].title) == ("estimated", "JSON files")
    assert question.explanation.endswith('The nearest section is "JSON files".')
