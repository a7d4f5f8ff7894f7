"""Expected figures are worked out on paper, from variances and a printed table of Student's t."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from c7score.benchmark.blinding import blind
from tests.standins.gemini import Gemini
from tests.standins.openai import OpenAI

# Means 2 and 5, variances 1 and 13, covariance 3.5. The log ratio's variance is
# (1/4 + 13/25 - 7/10) / 3, and t for 2 degrees of freedom is 4.30265: 0.4 * exp(±0.65724).
CONTEXT7, SEARCH = {"a": 1, "b": 2, "c": 3}, {"c": 9, "a": 2, "b": 4}
INTERVAL = pytest.approx([22.8215, 79.2688], abs=1e-3)
SCALES = {
    "totalCost": 1, "inputTokens": 10, "outputTokens": 20, "cacheCreationInputTokens": 30,
    "cacheReadInputTokens": 40, "totalTokens": 100, "toolCallCount": 2,
}  # fmt: skip
FORMATS = ["text", "json", "markdown", "html"]


def record(size, said="An answer.", **more):
    measures = {name: size * scale for name, scale in SCALES.items()}
    return {"generatedResponse": said, **measures, "toolNames": [], **more}


def write(name, context7, search):
    for arm, records in (("context7", context7), ("search", search)):
        data = {q: each if isinstance(each, dict) else record(each) for q, each in records.items()}
        data["summary"] = {"type": "summary", "questionCount": 99, "averages": record(99)}
        path = Path("results", arm, f"{name}.json")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(data))


@pytest.fixture
def report(cli):
    return lambda *flags, form="json": cli("benchmark", "report", ".", "--format", form, *flags)


@pytest.fixture(params=[Gemini, OpenAI])
def grader(request, use):
    """Gives the score that an answer names, over three questions."""
    scores = {"a": (90, 80), "b": (70, 40), "c": (80, 60)}
    write(
        "one",
        {q: record(n, f"Context7 says {q} ={scores[q][0]}") for q, n in CONTEXT7.items()},
        {q: record(n, f"Web search says {q} ={scores[q][1]}") for q, n in SEARCH.items()}
        | {"unpaired": 1},
    )
    with request.param() as stand_in:

        def answer(sent):
            score = int(re.search(r" =(\d+)", stand_in.prompt_of(sent))[1])
            return stand_in.saying(
                json.dumps({"verdicts": [{"explanation": "So.", "score": score}]})
            )

        stand_in.answer = answer
        yield use(stand_in)


def test_every_measure_has_its_means_a_ratio_of_means_and_a_paired_interval(report):
    write("one", CONTEXT7, SEARCH)
    found = report().json
    for measure, scale in SCALES.items():
        assert found["overall"][measure] == {
            "context7": 2 * scale, "search": 5 * scale, "reductionPercent": 60, "interval": INTERVAL
        }  # fmt: skip
    assert found == {"overall": found["overall"], "sets": {"one": found["overall"]}}


def test_overall_weighs_questions_and_not_sets(report):
    write("one", {"a": 1, "b": 2}, {"a": 2, "b": 4})
    write("two", {"c": 3}, {"c": 9})
    found = report().json
    assert found["overall"]["totalCost"]["interval"] == INTERVAL
    assert found["sets"]["one"]["totalCost"]["interval"] == [50, 50]
    assert found["sets"]["two"]["totalCost"] == {
        "context7": 3, "search": 9, "reductionPercent": pytest.approx(200 / 3), "interval": None
    }  # fmt: skip


@pytest.mark.parametrize("again", ["one.run2", "another"])
def test_a_question_asked_again_is_averaged_and_narrows_nothing(report, again):
    write("one", CONTEXT7 | {"c": 1}, SEARCH | {"c": 8})
    write(again, {"c": 5}, {"c": 10})
    overall = report().json["overall"]
    assert overall["totalCost"]["interval"] == INTERVAL
    assert (overall["questionCount"], overall["pairedRuns"]) == (3, {"context7": 4, "search": 4})


def test_failed_and_unpaired_runs_are_counted_and_left_out(report):
    lost = {"d": record(7, failed=True, error="timed out"), "silent": record(0, "")}
    write("one", CONTEXT7 | lost | {"e": 50}, SEARCH | {"d": 50, "silent": 50})
    overall = report().json["overall"]
    assert overall["totalCost"]["interval"] == INTERVAL
    assert overall["failedRuns"] == {"context7": 2, "search": 0}
    assert overall["failedCost"] == {"context7": 7, "search": 0}
    assert overall["unpairedRuns"] == {"context7": 1, "search": 2}
    assert "Failed runs, left out: 2 Context7, 0 web search" in report(form="markdown").out


@pytest.mark.parametrize(
    ("context7", "search", "percent"), [(1, 0, None), (0, 1, 100), (0, 0, None)]
)
def test_a_zero_mean_has_no_interval(report, context7, search, percent):
    write("one", dict.fromkeys("ab", context7), dict.fromkeys("ab", search))
    cost = report().json["overall"]["totalCost"]
    assert (cost["reductionPercent"], cost["interval"]) == (percent, None)
    assert all(report(form=form).status == 0 for form in FORMATS)


@pytest.mark.parametrize(
    ("context7", "search", "said"),
    [
        (CONTEXT7, SEARCH, "60.0% less than web search, from too few pairs to trust"),
        (SEARCH, CONTEXT7, "150.0% more than web search, from too few pairs to trust"),
        ({"a": 1, "b": 3}, {"a": 4, "b": 1}, "20.0% less than web search, which could be noise"),
        (CONTEXT7, {}, "No question was answered by both arms"),
    ],
)
def test_the_verdict_gives_the_direction_and_how_sure_it_is(report, context7, search, said):
    write("one", context7, search)
    for form in ("text", "markdown", "html"):
        assert said in " ".join(report(form=form).out.split())


def test_a_set_name_stays_text(report):
    write("<img src=x>[red]|", CONTEXT7, SEARCH)
    assert "<img src=x>[red]|" in report(form="text").out
    assert "&lt;img src=x&gt;\\[red\\]\\|" in report(form="markdown").out
    page = report(form="html").out
    assert "<img" not in page
    assert "style=" not in page
    assert 'width="40.00%"' in page


def test_the_folder_is_the_results_or_holds_them(cli, report):
    assert "holds no results" in report().err
    write("one", CONTEXT7, SEARCH)
    assert cli("benchmark", "report", "results", "--format", "json").json == report().json
    assert "is one of the inputs" in report("--output", "results/search/one.json").err


def test_the_report_needs_no_agent_sdk():
    write("one", CONTEXT7, SEARCH)
    program = (
        "import sys; sys.modules['claude_agent_sdk'] = None\n"
        "from c7score.cli.app import run; run(['benchmark', 'report', '.'])"
    )
    assert b"60.0%" in subprocess.check_output([sys.executable, "-c", program])


def test_grades_add_quality_and_cost_per_good_answer(report, grader):
    overall = report("--grade").json["overall"]
    # The gaps are 10, 30 and 20: 20 ± 4.30265 * 10 / sqrt(3).
    assert overall["quality"] == {
        "context7": 80, "search": 60, "difference": 20,
        "interval": pytest.approx([-4.8414, 44.8414], abs=1e-3),
    }  # fmt: skip
    assert overall["goodPercent"]["search"] == pytest.approx(100 / 3)
    # $6 over 3 and $15 over 1. The questions pull the log ratio by 2.1, -0.8 and -1.3, whose
    # variance is 3.37: 2/15 * exp(±4.56027).
    assert overall["costPerGoodAnswer"] == {
        "context7": 2, "search": 15, "reductionPercent": pytest.approx(86.6667, abs=1e-3),
        "interval": pytest.approx([-1174.79, 99.8605], rel=1e-4),
    }  # fmt: skip


def test_the_judge_sees_each_paired_answer_alone_once_and_without_its_arm(report, grader):
    for form in FORMATS:
        assert "grades are a model" in " ".join(report("--grade", form=form).out.split())
    assert [prompt.count("<c7-answer>") for prompt in grader.prompts] == [1] * 6
    assert not re.search("context7|search says", "".join(grader.prompts), re.IGNORECASE)


def test_half_a_surrogate_pair_stops_no_grading(report, grader):
    write("one", {"a\ud83d": record(1, "\ud83d =69")}, {"a\ud83d": record(2, "x =70")})
    assert report("--grade").json["overall"]["quality"]["difference"] == -1


def test_an_unusable_grade_is_asked_for_again(report, grader):
    grader.script.append(grader.not_json)
    assert report("--grade").json["grading"]["usage"]["judgeCalls"] == 7


def test_an_arm_with_no_good_answer_has_no_cost_for_one(report, grader):
    write("one", {"a": record(1, "x =69")}, {"a": record(2, "x =70")})
    assert report("--grade").json["overall"]["costPerGoodAnswer"] == {
        "context7": None, "search": 2, "reductionPercent": None, "interval": None
    }  # fmt: skip
    assert report("--grade", form="html").status == 0


@pytest.mark.parametrize("flags", [(), ("--judge", "embedded"), ("--judge", "gemini")])
def test_grading_without_a_key_names_it(report, flags):
    write("one", CONTEXT7, SEARCH)
    outcome = report("--grade", *flags)
    assert (outcome.status, outcome.out) == (2, "")
    assert "GEMINI_API_TOKEN" in outcome.err


@pytest.mark.parametrize(
    ("answer", "shown"),
    [
        ("Per Context7's docs, call f.", "Per [source]'s docs, call f."),
        ("mcp__context7__query-docs found it.", "[source] found it."),
        ("Based on the search results, call f.", "Based on the [source], call f."),
        ("I used WebFetch and a web search.", "I used [source] and a [source]."),
        ("Call f.\n\n**Sources:**\n- [A](https://a.test)\n- [B](https://b.test)", "Call f."),
        ("Call f.\n\nSource: https://a.test", "Call f."),
        ("See [the guide](https://a.test).", "See the guide."),
    ],
)
def test_blinding_takes_out_how_an_answer_was_researched(answer, shown):
    assert blind("How do I call f?", answer) == shown


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("How do I add web search to an agent?", "Turn on Web Search."),
        ("How do I set up Context7?", "Install context7."),
        ("How do I call f?", "## Reference\n- f takes a path."),
        ("How do I page?", "Loop over the search results."),
        ("How do I link?", "```md\n[a](https://a.test)\n```\nOr `[b](https://b.test)`."),
        ("How do I set up dbt?", "```yaml\nsources:\n  - name: shop\n```"),
    ],
)
def test_blinding_keeps_the_substance(question, answer):
    assert blind(question, answer) == answer
