import json
import traceback

import pytest

from c7score.errors import InputError, QuotaError, ServiceError, ThrottledError, TransientError
from c7score.metrics.question import score_questions
from tests.standins.server import Reply

PASSING = {
    "UNAVAILABLE": "503",
    "DROPPED": "connection",
    "HTML": "not its API's JSON",
    "cut_off": "cut its reply off",
    "not_json": "not JSON",
    "out_of_range": "less than or equal to 100",
    "too_few": "4 verdicts, not 5",
}


@pytest.mark.parametrize(("fault", "cause"), PASSING.items())
def test_a_fault_is_retried_and_never_becomes_a_score(hosted, cases, fault, cause):
    server = hosted.server
    server.script.extend([getattr(server, fault)] * 3)
    with pytest.raises(TransientError, match=cause):
        score_questions(hosted.judge(), cases[:5])
    assert len(server.calls) == 2

    score = score_questions(hosted.judge(), cases[:5])
    assert [each.score for each in score.questions] == [100, 0, 100, 0, 100]
    good_neighbours = 4 if fault == "out_of_range" else 0
    assert (len(server.calls), score.usage.cached_verdicts) == (4, good_neighbours)


@pytest.mark.parametrize("rating", [True, "85", None, float("nan"), -1])
def test_only_a_number_in_range_is_a_rating(gemini, cases, rating):
    verdict = dict.fromkeys(["reason", "quote", "page"], "")
    verdict |= {"status": "missing", "snippet": 0, "score": rating}
    gemini.server.always = gemini.server.saying(json.dumps({"verdicts": [verdict]}))
    with pytest.raises(TransientError, match=r"\(score: "):
        gemini.judge().grade_answers(cases[:1])


@pytest.mark.parametrize(
    "body", ["", "null", "[]", "3", {}, {"candidates": [{}]}, {"candidates": 1, "choices": [1]}]
)
def test_a_body_of_the_wrong_shape_is_an_expected_error(gemini, openai, cases, body):
    for backend in (gemini, openai):
        backend.server.always = Reply(body)
        with pytest.raises(TransientError):
            backend.judge().grade_answers(cases[:1])


def test_an_unusable_reply_is_paid_for_and_the_model_is_told(hosted, cases):
    hosted.server.script.append(hosted.server.too_few)
    usage = hosted.judge().grade_answers(cases[:2]).usage
    assert (usage.judge_calls, usage.input_tokens) == (2, hosted.server.input_tokens)
    assert "1 verdicts, not 2" in hosted.server.prompts[1]


def test_a_blocked_prompt_is_not_sent_again(hosted, cases):
    hosted.server.always = hosted.server.BLOCKED
    with pytest.raises(ServiceError, match="blocked") as raised:
        hosted.judge().grade_answers(cases[:5])
    assert raised.type is ServiceError
    assert len(hosted.server.calls) == 1


def test_the_servers_delay_is_honoured(hosted, cases):
    hosted.server.script.append(hosted.server.throttled(0.6))
    judged = hosted.judge(C7SCORE_MAX_WAIT="1").grade_answers(cases[:1])
    refused, retried = hosted.server.calls
    assert retried.time - refused.time >= 0.6
    assert judged.verdicts[0].score == 100


def test_a_delay_too_long_to_wait_for_is_passed_on(hosted, cases):
    hosted.server.always = hosted.server.throttled(26)
    with pytest.raises(ThrottledError, match="in 26 s") as raised:
        hosted.judge().grade_answers(cases[:1])
    assert (raised.value.retry_after, len(hosted.server.calls)) == (26, 1)


def test_a_daily_quota_stops_the_run_and_the_next_pays_only_for_the_rest(hosted, cases):
    hosted.server.script.extend([None, hosted.server.DAILY_QUOTA])
    with pytest.raises(QuotaError, match=r"daily quota.*resets in") as raised:
        hosted.judge(C7SCORE_MODEL_CONCURRENCY="1").grade_answers(cases)
    assert 0 < raised.value.retry_after <= 25 * 3600
    assert len(hosted.server.calls) == 2

    usage = hosted.judge().grade_answers(cases).usage
    assert (usage.judge_calls, usage.cached_verdicts) == (2, 5)


def test_no_credit_is_a_quota(openai, cases):
    openai.server.always = openai.server.NO_CREDIT
    with pytest.raises(QuotaError, match="spending limit"):
        openai.judge().grade_answers(cases[:1])


def test_a_slow_reply_times_out(hosted, cases):
    hosted.server.delay = 0.5
    with pytest.raises(TransientError, match="C7SCORE_TIMEOUT"):
        hosted.judge(C7SCORE_TIMEOUT="0.05").grade_answers(cases[:1])


def test_an_unknown_model_is_bad_input(hosted, cases):
    with pytest.raises(InputError, match=r"nonesuch.*C7SCORE_MODEL"):
        hosted.judge({"model": "nonesuch"}).grade_answers(cases[:1])


def test_a_refused_key_is_named_but_never_shown(gemini, openai, cases, caplog):
    caplog.set_level("DEBUG")
    key = "a-wrong-" + "secret"
    for backend, variable in ((gemini, "GEMINI_API_TOKEN"), (openai, "OPENAI_API_KEY")):
        with pytest.raises(InputError, match=variable) as raised:
            backend.judge(**{variable: key}).grade_answers(cases[:1])
        assert key not in "".join(traceback.format_exception(raised.value)) + caplog.text
        assert len(backend.server.calls) == 1


def test_refused_vertex_credentials_are_bad_input(vertex, cases):
    vertex.server.token_reply = Reply({"error": "invalid_grant"}, 400)
    with pytest.raises(InputError, match=r"invalid_grant.*GOOGLE_APPLICATION_CREDENTIALS"):
        vertex.judge().grade_answers(cases[:1])
