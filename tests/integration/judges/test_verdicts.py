import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from c7score.errors import TransientError
from c7score.judges.protocol import Product, PromptedJudge, Retrieval
from c7score.metrics.llm import score_llm
from c7score.metrics.question import score_questions

PRODUCT = Product(name="Tidewatch", description="A tide table library.")


def test_fifteen_questions_take_three_calls_and_keep_their_order(hosted, cases):
    judge = hosted.judge(C7SCORE_INPUT_PRICE="2", C7SCORE_OUTPUT_PRICE="10")
    score = score_questions(judge, cases)
    assert [each.score for each in score.questions] == [100, 0] * 7 + [100]
    usage = score.usage
    read = hosted.server.input_tokens
    assert (usage.judge_calls, usage.input_tokens, usage.output_tokens) == (3, read, 600)
    assert usage.cost_usd == pytest.approx(read * 2e-6 + 0.006)
    assert usage.model_versions == [hosted.server.VERSION]
    wanted = hosted.server.schema_of(hosted.server.calls[0])["properties"]["verdicts"]
    assert wanted["minItems"] == wanted["maxItems"] == 5


def test_a_sample_of_fifty_takes_three_calls(hosted, snippet):
    snippets = [snippet(f"Step {n}", f"step_{n}()") for n in range(49)]
    score = score_llm(hosted.judge(), [*snippets, snippet("Broken", "SYNTAX ERROR")], 50)
    assert score.score == pytest.approx(99.2)
    assert [(each.rule, each.title) for each in score.findings] == [("invalid-syntax", "Broken")]
    assert len(hosted.server.calls) == 3


def test_a_repeat_makes_no_call_however_the_cases_are_batched_named_or_moved(hosted, cases):
    first = hosted.judge().grade_answers(cases)
    moved = [
        Retrieval(case.question, (replace(case.snippets[0], path="b.md", line=9),), ("other",))
        for case in reversed(cases)
    ]
    again = hosted.judge({"questionsPerCall": 2}).grade_answers(moved)
    assert again.verdicts == first.verdicts[::-1]
    assert (again.usage.judge_calls, again.usage.cached_verdicts) == (0, 15)
    assert again.usage.model_versions == first.usage.model_versions
    assert len(hosted.server.calls) == 3


@pytest.mark.parametrize("change", [{"model": "gemini-x"}, {"llm": {"seed": 1}}, {"cache": False}])
def test_another_model_or_setting_is_judged_afresh(gemini, cases, change):
    gemini.judge().grade_answers(cases[:1])
    assert gemini.judge(change).grade_answers(cases[:1]).usage.judge_calls == 1


def test_what_two_threads_ask_at_once_is_paid_for_once(gemini, cases):
    gemini.server.delay = 0.1
    with ThreadPoolExecutor() as pool:
        one, two = pool.map(gemini.judge().grade_answers, [cases, cases])
    assert one.verdicts == two.verdicts
    assert len(gemini.server.calls) == 3


def test_calls_overlap_up_to_the_limit(hosted, cases):
    hosted.server.delay = 0.15
    hosted.judge({"questionsPerCall": 3}, C7SCORE_MODEL_CONCURRENCY="3").grade_answers(cases)
    assert hosted.server.most_at_once == 3


def test_a_cached_run_never_imports_the_sdk(gemini):
    program = f"""
import sys
from c7score.judges.providers import local_cache, open_judge
from c7score.settings import Settings
from c7score.snippets.model import Snippet
settings = Settings.from_environment({gemini.environment | {"C7SCORE_CACHE_DIR": "kept"}!r})
open_judge(settings, settings.options(), local_cache(settings)).review_snippets([Snippet("A")])
print("google.genai" in sys.modules)
"""
    said = [subprocess.check_output([sys.executable, "-c", program], text=True) for _ in range(2)]
    assert said == ["True\n", "False\n"]


def test_questions_are_searched_for_in_prose_and_then_structured(google):
    judge = google.judge()
    assert isinstance(judge, PromptedJudge)
    written = judge.write_questions(PRODUCT)
    assert len(set(written.questions)) == 15
    assert (written.grounded, written.usage.judge_calls) == (True, 2)
    search, structure = google.server.calls
    assert search.json["tools"] == [{"googleSearch": {}}]
    assert google.server.schema_of(search) is None
    assert "tools" not in structure.json
    assert PRODUCT.description in google.server.prompts[0]


def test_questions_written_without_a_search_say_so(gemini, openai):
    gemini.server.searches = False
    assert not gemini.judge().write_questions(PRODUCT).grounded
    written = openai.judge().write_questions(PRODUCT)
    assert (len(written.questions), written.grounded, written.usage.judge_calls) == (15, False, 1)


def test_too_few_questions_are_refused(openai):
    openai.server.always = openai.server.saying('{"common": ["Why?"], "edgeCases": []}')
    with pytest.raises(TransientError, match="10 common and 5 edge"):
        openai.judge().write_questions(PRODUCT)


def test_topics_take_one_call_and_are_cached(hosted, cases):
    questions = [case.question for case in cases]
    topics = hosted.judge().write_topics(PRODUCT, questions, 3).verdicts
    assert topics == [[f"{question} ({n})" for n in (1, 2, 3)] for question in questions]
    assert hosted.judge().write_topics(PRODUCT, questions[3:], 3).verdicts == topics[3:]
    assert len(hosted.server.calls) == 1
