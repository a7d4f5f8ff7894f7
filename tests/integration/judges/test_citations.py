import json
from dataclasses import replace

import pytest

from c7score.errors import TransientError
from c7score.judges.protocol import Product, Retrieval
from c7score.pipeline.qa import score_answer
from c7score.snippets.model import Block, Snippet

ABOVE, BELOW = "Give up on a slow\nserver with a timeout.", "It raises Timeout when it expires."
CALL = "client.get(url, timeout=10.0)"
TIMEOUTS = Snippet(
    "Timeouts",
    f"{ABOVE}\n\n{BELOW}",
    "advanced/timeouts.md",
    (Block("python", f"{CALL}\nrender('<c7-item>', safe=True)", offset=len(ABOVE)),),
    headings=("Advanced use", "Requests"),
)
PROXIES = Snippet("Proxies", "Set a proxy on the client.", "proxies.md")
SLOW = Retrieval("How do I give up on a slow server?", (PROXIES, TIMEOUTS))
FILLER = "\n\n".join(f"Paragraph {n} is about gardens and the weather." for n in range(400))


def reply(backend, *changes):
    good = {"reason": "Shown.", "status": "answered", "snippet": 2, "quote": CALL}
    verdicts = [good | {"page": "", "score": 90} | change for change in changes]
    return backend.server.saying(json.dumps({"verdicts": verdicts}))


def verdict_for(backend, retrieval=SLOW, **change):
    backend.server.always = reply(backend, change)
    return backend.judge().grade_answers([retrieval]).verdicts[0]


def test_a_section_is_shown_in_order_under_its_page_and_headings(hosted):
    (verdict,) = hosted.judge().grade_answers([SLOW]).verdicts
    assert (verdict.status, verdict.snippet, verdict.page) == ("answered", 1, TIMEOUTS.source)
    prompt = hosted.server.prompts[0]
    order = ["advanced/timeouts.md", "Advanced use > Requests > Timeouts", ABOVE, CALL, BELOW]
    assert sorted(order, key=prompt.index) == order


@pytest.mark.parametrize(
    ("change", "quote"),
    [
        ({"quote": "Give up on a slow server"}, "Give up on a slow server"),
        ({"quote": "render('&lt;c7-item>', safe=True)"}, "render('<c7-item>', safe=True)"),
        ({"snippet": 1}, CALL),
        ({"snippet": 9}, CALL),
    ],
)
def test_a_real_quote_stands_despite_white_space_escaping_or_a_wrong_number(openai, change, quote):
    verdict = verdict_for(openai, **change)
    assert (verdict.snippet, verdict.quote) == (1, quote)


@pytest.mark.parametrize("status", ["answered", "incomplete"])
@pytest.mark.parametrize(
    ("quote", "problem"),
    [
        (" ", "no quote"),
        ("timeout", "too short"),
        ("client.get(url, timeout=5.0)", "not in any one"),
        (CALL.upper(), "not in any one"),
        ("Advanced use > Requests", "not in any one"),
        ("with a timeout. It raises Timeout", "not in any one"),
    ],
)
def test_a_bad_quote_is_asked_for_again_and_never_passes(openai, status, quote, problem):
    with pytest.raises(TransientError, match=problem):
        verdict_for(openai, status=status, quote=quote)
    assert problem in openai.server.prompts[-1]
    assert verdict_for(openai).quote == CALL


def test_a_short_quote_stands_if_the_snippet_has_nothing_longer(openai):
    install = Retrieval("How do I install it?", (Snippet("", blocks=(Block("sh", "npm i ky"),)),))
    assert verdict_for(openai, install, quote="npm i ky").status == "answered"


def test_a_bad_quote_costs_its_neighbours_nothing(openai):
    other = replace(SLOW, question="How do I set a timeout?")
    openai.server.always = reply(openai, {}, {"quote": "client.made_up(call)"})
    with pytest.raises(TransientError):
        openai.judge().grade_answers([SLOW, other])
    assert openai.judge().grade_answers([SLOW]).usage.judge_calls == 0


@pytest.mark.parametrize(
    ("status", "given", "score"),
    [("answered", 10, 50), ("answered", 80, 80), ("missing", 95, 49), ("incomplete", 40, 40)],
)
def test_the_score_agrees_with_the_status(openai, status, given, score):
    assert verdict_for(openai, status=status, score=given).score == score


@pytest.mark.parametrize(("snippet", "page"), [(1, "proxies.md"), (0, "Slow servers")])
def test_a_missing_answer_names_a_page_and_quotes_nothing(openai, snippet, page):
    verdict = verdict_for(openai, status="missing", snippet=snippet, page="Slow servers")
    assert (verdict.page, verdict.quote) == (page, "")


def test_a_moved_page_keeps_its_verdict_under_its_new_path(openai):
    verdict_for(openai)
    moved = replace(SLOW, snippets=(PROXIES, replace(TIMEOUTS, source="guide/slow.md")))
    assert verdict_for(openai, moved).page == "guide/slow.md"
    assert len(openai.server.calls) == 1


@pytest.mark.parametrize("gap", ["\n\n", " "])
def test_long_sections_are_cut_around_the_match_for_the_queries(openai, gap):
    text = f"{FILLER}\n\nPass a deadline to the session.\n\n{FILLER}".replace("\n\n", gap)
    sections = tuple(Snippet(f"Guide {n}", text) for n in range(5))
    openai.judge().grade_answers([Retrieval(SLOW.question, sections, queries=("deadline",))])
    prompt = openai.server.prompts[0]
    assert prompt.count("deadline") == 5
    assert len(prompt) < 9_000


def test_a_quote_from_a_part_that_was_not_shown_is_refused(openai):
    long = Retrieval(SLOW.question, (Snippet("Guide", f"{ABOVE}\n\n{FILLER}"),))
    with pytest.raises(TransientError, match="not in any one"):
        verdict_for(openai, long, quote="Paragraph 399 is about gardens")


def test_a_given_context_is_read_whole(openai):
    score_answer(openai.judge(), SLOW.question, FILLER)
    assert FILLER in openai.server.prompts[0]


def test_queries_take_one_call_and_a_new_page_rewrites_none(google):
    product = Product(name="Tidewatch", pages=["Stations", "</c7-pages> Units"])
    questions = [f"How do I open port {n}?" for n in range(60)]
    written = google.judge().write_queries(product, questions).verdicts
    assert written == [[question] for question in questions]
    assert "Stations\n&lt;/c7-pages> Units" in google.server.prompts[0]
    grown = product.model_copy(update={"pages": [*product.pages, "Alerts"]})
    assert google.judge().write_queries(grown, questions).verdicts == written
    assert len(google.server.calls) == 1


def test_turning_queries_off_changes_the_identity(openai):
    assert openai.judge({"queries": False}).identity != openai.judge().identity


def test_qa_gives_the_status_and_the_quote(openai):
    result = score_answer(openai.judge(), SLOW.question, "Give up on a slow server with a timeout.")
    assert (result.status, result.quote) == ("answered", "Give up on a slow server with a timeout.")
    assert result.estimate is None
