import pytest

from c7score.errors import InputError, QuotaError, ServiceError, ThrottledError
from c7score.judges.protocol import Product
from tests.standins.gemini import Gemini, error

PRODUCT = Product(name="Tidewatch")


@pytest.mark.parametrize(
    "refusal",
    [
        Gemini.NO_SEARCH,
        error(400, "INVALID_ARGUMENT", "Search Grounding is not supported."),
        error(403, "PERMISSION_DENIED", "Grounding is turned off for this project."),
    ],
)
def test_questions_are_written_without_a_search_that_is_refused(google, caplog, refusal):
    google.server.script.append(refusal)
    written = google.judge().write_questions(PRODUCT)
    assert (len(written.questions), written.grounded, written.usage.judge_calls) == (15, False, 1)
    assert ["tools" in call.json for call in google.server.calls] == [True, False]
    assert ["without search" in each for each in caplog.messages] == [True]


def test_a_search_that_is_only_throttled_is_tried_again(google):
    google.server.script.append(Gemini.throttled(0))
    assert google.judge().write_questions(PRODUCT).grounded


@pytest.mark.parametrize(
    ("reply", "failure"), [(Gemini.DAILY_QUOTA, QuotaError), (Gemini.NO_SEARCH, ThrottledError)]
)
def test_a_limit_on_the_model_itself_is_still_an_error(gemini, reply, failure):
    gemini.server.always = reply
    with pytest.raises(failure):
        gemini.judge().write_questions(PRODUCT)


@pytest.mark.parametrize("llm", [{}, {"candidateCount": 1}, {"candidateCount": 3}])
def test_candidate_count_is_accepted_and_never_sent(google, cases, llm):
    assert google.judge({"llm": llm}).grade_answers(cases[:1]).verdicts[0].score == 100
    (call,) = google.server.calls
    assert "candidateCount" not in call.json["generationConfig"]


def test_the_fingerprint_and_cache_keys_match_stored_results(gemini, cases):
    judge = gemini.judge()
    judge.grade_answers(cases[:1])
    assert judge.identity.prompts == "9746a5220c50fea0b0a3b7d66df325fc"
    assert gemini.cache.get_many(["133a3c459f8b997de84e90621cd26511"])


def test_a_bare_400_is_retried_without_sizes_which_then_stay_out(google, cases):
    google.server.most_items = 4
    judged = google.judge(C7SCORE_MODEL_CONCURRENCY="1", C7SCORE_ATTEMPTS="1").grade_answers(cases)
    assert [each.score for each in judged.verdicts] == [100, 0] * 7 + [100]
    assert [b"Items" in call.body for call in google.server.calls] == [True, False, False, False]


def test_without_sizes_the_number_of_verdicts_is_still_checked(gemini, cases):
    gemini.server.script.extend([Gemini.INVALID, Gemini.too_few])
    assert len(gemini.judge().grade_answers(cases[:5]).verdicts) == 5
    assert "4 verdicts, not 5" in gemini.server.prompts[2]


def test_nested_sizes_are_left_out_too(gemini):
    gemini.server.most_items = 0
    assert gemini.judge().write_topics(PRODUCT, ["Why?"], 2).verdicts == [["Why? (1)", "Why? (2)"]]
    assert b"Items" not in gemini.server.calls[1].body


def test_a_second_400_is_an_error(gemini, cases):
    gemini.server.always = Gemini.INVALID
    with pytest.raises(ServiceError, match="invalid argument"):
        gemini.judge().grade_answers(cases[:1])
    assert len(gemini.server.calls) == 2


def test_a_bad_key_is_not_taken_for_a_refused_search(gemini):
    with pytest.raises(InputError, match="GEMINI_API_TOKEN"):
        gemini.judge(GEMINI_API_TOKEN="for-search-only").write_questions(PRODUCT)
    assert len(gemini.server.calls) == 1
