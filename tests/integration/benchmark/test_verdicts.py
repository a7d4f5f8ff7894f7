"""The report's verdict, in every format and as a browser shows it."""

import html
import json
import re

import pytest
from playwright.sync_api import expect

from tests.integration.benchmark.test_report import FORMATS, record, write
from tests.integration.test_html_report import browser, show  # noqa: F401
from tests.standins.gemini import Gemini

pytestmark = pytest.mark.xdist_group("browser")

NO_WINNER = (
    "No winner: Context7 failed more often (15 of 20 runs, against 0 of 20) "
    "and spent 5.0 times as much in all."
)
TOTALS = (
    "Context7 failed 15 of 20 runs and spent $10.00 in all.",
    "Web search failed 0 of 20 runs and spent $2.00 in all.",
)


def answers(count, cost, grade=80, **more):
    return [record(1, f"It is so ={grade}", totalCost=cost, **more)] * count


def failures(count, cost, **more):
    return answers(count, cost, failed=True, **more)


def store(context7, search, name="one"):
    arms = ({f"{name} {n}": each for n, each in enumerate(arm)} for arm in (context7, search))
    write(name, *arms)


def store_survivors():
    store(answers(5, 0.035, 90) + failures(15, 0.655), answers(20, 0.1, 60))


@pytest.fixture
def report(cli):
    return lambda form, *flags: cli("benchmark", "report", ".", "--format", form, *flags)


@pytest.fixture
def grader(use):
    with Gemini() as stand_in:

        def answer(sent):
            score = float(re.search(r" =([\d.]+)", stand_in.prompt_of(sent))[1])
            verdicts = [{"explanation": "So.", "score": score}]
            return stand_in.saying(json.dumps({"verdicts": verdicts}))

        stand_in.answer = answer
        yield use(stand_in)


def words(outcome):
    return " ".join(html.unescape(outcome.out).replace("\\$", "$").split())


@pytest.mark.parametrize("form", FORMATS)
def test_failures_and_total_spend_come_before_a_saving_over_the_survivors(report, form):
    store_survivors()
    text = words(report(form))
    saving = (
        "only the 5 of 20 questions that both arms answered, "
        "Context7 cost 65.0% less than web search, which is no win"
    )
    places = [text.index(each) for each in (NO_WINNER, *TOTALS, saving)]
    assert places == sorted(places)
    assert "beyond noise" not in text


@pytest.mark.parametrize(
    ("context7", "search", "outcome", "said"),
    [
        (answers(5, 1), answers(5, 2), "context7", "Context7 is cheaper."),
        (answers(5, 2), answers(5, 1), "search", "Web search is cheaper."),
        (answers(19, 1) + failures(1, 1), answers(20, 2), "context7", "slightly more often"),
        (answers(18, 1) + failures(2, 0), answers(20, 2), "mixed", "Context7 failed more often"),
        (answers(20, 2), answers(18, 1) + failures(2, 0), "mixed", "web search failed more often"),
        (answers(18, 3) + failures(2, 3), answers(20, 2), "search", "Web search is cheaper."),
        (answers(18, 2) + failures(2, 2), answers(20, 2), "mixed", "Context7 failed more often"),
        (answers(19, 1) + failures(1, 61), answers(20, 2), "mixed", "2.0 times as much in all"),
        (answers(19, 1) + failures(1, 21.4), answers(20, 2), "mixed", "1.01 times as much"),
        (answers(19, 1.98) + failures(1, 1), answers(20, 2), "mixed", "more for each answer"),
        (answers(20, 1), answers(10, 1.5), "context7", "Context7 is cheaper."),
        (
            answers(4, 1),
            answers(4, 2),
            "too-few",
            "4 of 4 questions, and a verdict needs at least 5",
        ),
        (answers(20, 1), answers(9, 2), "too-few", "needs at least half"),
        (failures(5, 1), answers(5, 2), "too-few", "No question was answered by both arms"),
        ([], [], "too-few", "No question was answered by both arms"),
        (answers(3, 1) + answers(3, 3), answers(6, 2.1), "too-close", "includes zero"),
        (answers(5, 0), answers(5, 2), "no-cost", "recorded no cost"),
    ],
)
def test_a_win_needs_enough_pairs_and_must_hold_over_all_runs(
    report, context7, search, outcome, said
):
    store(context7, search)
    verdict = report("json").json["overall"]["verdict"]
    assert verdict["outcome"] == outcome
    assert said in verdict["headline"]
    assert verdict["headline"] in words(report("text"))


def test_a_run_of_unknown_cost_makes_the_total_a_floor_and_stops_a_win(report):
    store(answers(19, 1) + failures(1, 0, costUnknown=True), answers(20, 2))
    totals = report("json").json["overall"]["totals"]
    assert totals["context7"] == {"runs": 20, "failed": 1, "spend": 19, "unpriced": 1}
    text = words(report("text"))
    assert "No winner: Context7 has 1 run of unknown cost." in text
    assert "spent at least $19.00 in all" in text


@pytest.mark.parametrize("form", FORMATS)
def test_each_set_has_its_own_verdict(report, form):
    store_survivors()
    store(answers(6, 2), answers(6, 1), "two")
    text = words(report(form))
    assert all(each in text for each in (NO_WINNER, *TOTALS, "Web search is cheaper."))
    assert "87.3% more than web search, from too few pairs to trust" in text


@pytest.mark.parametrize(
    ("cost", "said"), [(0.9996, "0.04% less"), (0.00004, "99.996% less"), (0.00004, "$0.00004")]
)
def test_rounding_makes_nothing_look_equal_or_free(report, cost, said):
    store(answers(5, cost), answers(5, 1))
    assert said in words(report("text"))


def test_an_interval_that_includes_zero_is_marked(report):
    store(answers(3, 1) + answers(3, 3), answers(6, 2.1))
    assert re.search(r"\| Cost \|.*% \(spans 0\) \|", report("markdown").out)


def test_cheaper_answers_that_are_graded_lower_are_no_win(report, grader):
    store(answers(5, 1, 40), answers(5, 2, 90))
    verdict = report("json", "--grade").json["overall"]["verdict"]
    assert verdict["headline"] == "No winner: Context7 gave answers that a model graded lower."


@pytest.mark.parametrize("size", [(1280, 720), (320, 640)])
def test_a_graded_page_leads_with_failures_and_says_what_was_graded(report, grader, show, size):  # noqa: F811
    store_survivors()
    viewport = {"width": size[0], "height": size[1]}
    page = show(report("html", "--grade").out, viewport=viewport)
    for said in (NO_WINNER, *TOTALS):
        expect(page.get_by_text(said)).to_be_in_viewport(ratio=1)
    expect(page.locator("header")).to_contain_text(
        "Over only the 5 of 20 questions that both arms answered, a model graded Context7's "
        "answers 30.0 points higher, but Context7 failed more often, and failures get no grade."
    )
    spend = page.get_by_role("group", name="Total spend")
    expect(spend.locator(".lead")).to_have_text(["$10.00", "$2.00"])
    long, short = spend.locator(".value").evaluate_all("bars => bars.map(b => b.getBBox().width)")
    assert long / short == pytest.approx(5, rel=0.01)
    quality = page.get_by_role("group", name="Quality, out of 100")
    expect(quality.locator(".lead")).to_have_text(["90.0", "60.0"])
    expect(page.get_by_text("The grades are a model's")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= size[0]
