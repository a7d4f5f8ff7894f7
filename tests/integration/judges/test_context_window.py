from itertools import takewhile
from operator import eq

import pytest

from c7score.errors import ServiceError
from c7score.judges.hosted.judge import HostedJudge
from c7score.judges.protocol import Product, Retrieval
from c7score.options import Options
from c7score.settings import Settings
from tests.standins.openai import error


@pytest.fixture
def long(snippet):
    """About 5,100 tokens to the stand-in."""
    context = (snippet("Open a port", "listener.open(port)\n" * 900),)
    return [Retrieval("How do I open a port?", context, given=True)]


def leaving_out_the_cached(window=None):
    """A tokenizer that does not count a prefix that the last prompt had too."""
    last = ""

    def count(text):
        nonlocal last
        text = text[-4 * window :] if window else text
        shared, last = sum(takewhile(bool, map(eq, last, text))), text
        return max(1, (len(text) - shared) // 4)

    return count


@pytest.mark.parametrize(
    ("window", "kept"), [(4096, 4096), (4096, 4095), (4096, 2050), (5000, 2502), (512, 512)]
)
def test_a_cut_prompt_ends_the_run_and_nothing_of_it_is_cached(openai, long, window, kept):
    openai.server.window, openai.server.kept = window, kept
    with pytest.raises(ServiceError, match=f"only {kept} tokens.*OLLAMA_CONTEXT_LENGTH") as raised:
        openai.judge().grade_answers(long)
    assert raised.type is ServiceError
    assert sum("max_tokens" not in call.json for call in openai.server.calls) == 1

    openai.server.window = 32768
    usage = openai.judge().grade_answers(long).usage
    assert (usage.judge_calls, usage.cached_verdicts) == (1, 0)


@pytest.mark.parametrize("window", [4000, 4500, 5000])
def test_a_slight_cut_is_seen_in_a_window_of_a_round_size(openai, long, window):
    openai.server.count = lambda text: len(text) // 3
    openai.server.window = window
    with pytest.raises(ServiceError, match="OLLAMA_CONTEXT_LENGTH"):
        openai.judge().grade_answers(long)


@pytest.mark.parametrize("count", [None, 100, 1000])
def test_verdicts_are_not_cached_from_a_server_whose_counts_would_hide_a_cut(openai, long, count):
    openai.server.count = lambda text: count
    assert openai.judge().grade_answers(long).verdicts[0].score == 100
    assert openai.judge().grade_answers(long).usage.cached_verdicts == 0


def test_what_was_cached_before_cuts_were_seen_is_asked_for_again(openai, cases):
    def ask(judge):
        questions, product = [cases[0].question], Product(name="ports")
        answers = judge.grade_answers(cases[:1])
        made = judge.write_queries(product, questions), judge.write_topics(product, questions, 2)
        return [each.usage.cached_verdicts for each in (answers, *made)]

    client = openai.judge().client
    client.scope = openai.environment["OPENAI_BASE_URL"]
    ask(HostedJudge(client, Settings(), Options(), openai.cache))
    assert ask(openai.judge()) == [0, 0, 0]
    assert ask(openai.judge()) == [1, 1, 1]


def test_a_cut_is_named_even_when_it_spoils_the_reply(openai, long):
    openai.server.window = 4096
    openai.server.always = openai.server.not_json
    with pytest.raises(ServiceError, match="OLLAMA_CONTEXT_LENGTH"):
        openai.judge().grade_answers(long)


def test_a_prompt_cache_does_not_hide_a_cut(openai, long):
    openai.server.count = leaving_out_the_cached(window=4096)
    for _ in range(2):
        with pytest.raises(ServiceError, match="OLLAMA_CONTEXT_LENGTH"):
            openai.judge().grade_answers(long)


def test_a_server_that_refuses_a_long_prompt_gets_the_same_advice(openai, long):
    openai.server.always = error(400, None, "request exceeds the available context size (4096)")
    with pytest.raises(ServiceError, match="OLLAMA_CONTEXT_LENGTH"):
        openai.judge().grade_answers(long)


@pytest.mark.parametrize(
    ("count", "calls"),
    [
        pytest.param(lambda text: len(text) // 3, 2, id="a usual tokenizer"),
        pytest.param(lambda text: None, 2, id="no count"),
        pytest.param(lambda text: 0, 2, id="a count of 0"),
        pytest.param(lambda text: 100, 3, id="a fixed count"),
        pytest.param(lambda text: len(text.split()), 5, id="a count of words"),
        pytest.param(leaving_out_the_cached(), 4, id="a prompt cache"),
    ],
)
def test_a_whole_prompt_raises_no_alarm_and_is_tested_once_at_most(openai, long, count, calls):
    openai.server.count = count
    judge = openai.judge({"cache": False})
    runs = [judge.grade_answers(long) for _ in range(2)]
    assert [run.verdicts[0].score for run in runs] == [100, 100]
    assert sum(run.usage.judge_calls for run in runs) == len(openai.server.calls) == calls


@pytest.mark.parametrize("refuses", [set(), {"max_tokens"}])
def test_a_prompt_that_happens_to_be_a_windows_size_raises_no_alarm(openai, long, refuses):
    lengths = []

    def count(text):
        lengths.append(len(text))
        return 4096 + (len(text) - lengths[0]) // 4

    openai.server.count, openai.server.refuses = count, refuses
    assert openai.judge().grade_answers(long).verdicts[0].score == 100
