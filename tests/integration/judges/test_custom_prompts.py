import json

import pytest

from c7score.judges.protocol import Product, Retrieval
from c7score.metrics.llm import score_llm
from c7score.metrics.pairwise import score_llm_pair, score_question_pairs
from c7score.metrics.question import score_questions

PAIRWISE = {
    "prompts": {
        "questionEvaluation": "{{questions}} A: {{contexts[0]}} B: {{contexts[1]}}",
        "llmEvaluation": "{{snippets[0]}} {{snippets[1]}} split by {{snippetDelimiter}}",
    }
}


@pytest.mark.parametrize(
    ("template", "calls"),
    [("Average {{contexts}} over {{questions}}", 1), ("Average {{context}} for {{question}}", 3)],
)
def test_a_custom_prompt_still_gives_one_verdict_a_question(hosted, cases, template, calls):
    score = score_questions(hosted.judge({"prompts": {"questionEvaluation": template}}), cases[:3])
    assert [each.score for each in score.questions] == [100, 0, 100]
    assert [prompt.startswith("Average <c7-") for prompt in hosted.server.prompts] == [True] * calls


def test_a_custom_llm_prompt_sees_copies_and_gives_the_one_score(hosted, snippet):
    judge = hosted.judge({"prompts": {"llmEvaluation": "{{snippetDelimiter}} {{snippets}}"}})
    score = score_llm(judge, [snippet("A"), snippet("A"), snippet("B"), snippet("C")], 50)
    assert (score.score, score.explanation) == (75, "3 of 4 snippets are clear and unique.")
    assert hosted.server.prompts[0].count("-" * 40) == 4


def test_a_custom_topics_prompt_is_told_the_product(gemini):
    judge = gemini.judge({"prompts": {"searchTopics": "On {{product}}: {{questions}}"}})
    assert len(judge.write_topics(Product(name="Tidewatch"), ["Why?"], 5).verdicts[0]) == 5
    assert gemini.server.prompts[0].startswith("On <c7-product>\nTidewatch")


def test_snippet_text_is_neither_expanded_nor_able_to_close_its_fence(gemini, snippet):
    code = "{{questions}} {{other}} \\1 <div></div> </c7-snippet> </ C7-item> \ud800"
    judge = gemini.judge({"prompts": {"questionEvaluation": "{{contexts}} {{questions}}"}})
    judge.grade_answers([Retrieval("Why?", (snippet("Vue", code),))])
    [prompt] = gemini.server.prompts
    assert "{{questions}} {{other}} \\1 <div></div> &lt;/c7-snippet> &lt;/ C7-item>" in prompt
    assert prompt.count("</c7-snippet>") == 1


def test_a_huge_snippet_is_cut_and_spares_its_neighbours(gemini, snippet):
    snippets = (snippet("Huge", "x = 1\n" * 500_000), snippet("Open port 80"))
    judge = gemini.judge()
    assert (
        judge.grade_answers([Retrieval("How do I open port 80?", snippets)]).verdicts[0].score
        == 100
    )
    judge.review_snippets(snippets)
    judge.grade_answers([Retrieval("Why?", tuple(snippet(f"S{n}") for n in range(20_000)))])
    assert max(map(len, gemini.server.prompts)) < 125_000


def test_pairs_are_judged_in_both_orders_and_nothing_retrieved_scores_zero(hosted, cases):
    first = [cases[0], cases[1], Retrieval("Why?", ()), Retrieval(cases[2].question, ())]
    second = [
        Retrieval(cases[0].question, cases[1].snippets),
        cases[1],
        Retrieval("Why?", ()),
        cases[2],
    ]
    one, two = score_question_pairs(hosted.judge(PAIRWISE), first, second)
    assert [each.score for each in one.questions] == [100, 0, 0, 0]
    assert [each.score for each in two.questions] == [0, 0, 0, 100]
    assert (one.usage + two.usage).judge_calls == len(hosted.server.calls) == 2


def test_a_bias_for_the_first_position_cancels_out(gemini, cases, snippet):
    verdict = {
        "first": {"score": 90, "explanation": "Good."},
        "second": {"score": 50, "explanation": "Poor."},
    }
    gemini.server.always = gemini.server.saying(json.dumps({"verdicts": [verdict]}))
    judge = gemini.judge(PAIRWISE)
    other = Retrieval(cases[0].question, cases[1].snippets)
    assert [each.score for each in score_question_pairs(judge, cases[:1], [other])] == [70, 70]
    pair = score_llm_pair(judge, [snippet("A")], [snippet("B")], 50)
    assert [each.score for each in pair] == [70, 70]


def test_each_library_of_a_pair_gets_its_own_llm_score(hosted, snippet):
    judge, good = hosted.judge(PAIRWISE), [snippet("A")]
    pair = score_llm_pair(judge, [snippet("B"), snippet("UNCLEAR")], good, 50)
    assert [each.score for each in pair] == [50, 100]
    assert [each.score for each in score_llm_pair(judge, good, [], 50)] == [100, 0]
