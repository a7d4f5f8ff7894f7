import pytest

from c7score.errors import ServiceError
from c7score.judges.protocol import AnswerVerdict, Judged, JudgeIdentity, SnippetVerdict
from c7score.metrics.intervals import t_quantile
from c7score.options import Options, Weights
from c7score.pipeline.retrieval import search_library
from c7score.results import Result, Usage, rounded
from c7score.rules.copies import find_copies
from c7score.rules.registry import RULES, Violation, library_rule
from c7score.snippets.model import Library
from tests.formats import snippet
from tests.scoring import score_library

LIBRARY = Library(
    "/acme/widgets",
    (
        snippet("Paint a widget", "widget.paint(colour, gloss, coats, brush, size)"),
        snippet("Spin a widget", "spin()"),
        snippet("Spin it again", "spin()"),
        snippet("Weigh a widget", "grams = weighOnScale(widget, tare, unit)"),
        snippet("About packaging", blocks=(), prose=True),
    ),
)
QUESTIONS = ["How do I paint?", "Is there packaging?", "What of zebras?"]


class FixedJudge:
    identity = JudgeIdentity(name="fixed", model="none", prompts="")

    def __init__(self):
        self.read = []

    def grade_answers(self, cases, progress):
        self.read += cases
        verdict = AnswerVerdict(relevance=100, coverage=40, practicality=20, reason="so-so")
        return Judged([verdict] * len(cases), Usage(judge_calls=1))

    def review_snippets(self, snippets, progress):
        self.read += snippets
        verdicts = [
            SnippetVerdict(clear="Spin" not in each.title, valid_syntax="Weigh" not in each.title)
            for each in snippets
        ]
        return Judged(verdicts, Usage(judge_calls=1))


def score(questions=QUESTIONS, library=LIBRARY, judge=None, **options):
    return score_library(library, questions, judge or FixedJudge(), Options(**options))


def retrieve(library, questions):
    return search_library(library, questions, [[each] for each in questions])


def test_code_does_the_arithmetic():
    result = score()
    assert [question.score for question in result.questions] == pytest.approx([67, 67, 0])
    assert result.scores.model_dump() == pytest.approx(
        {"question": 134 / 3, "llm": 67.5, "formatting": 50, "metadata": 100, "initialization": 100}
    )
    assert result.average_score == pytest.approx(0.8 * 134 / 3 + 0.05 * 317.5)
    assert (result.counts.snippets, result.counts.prose, result.partial) == (4, 1, False)
    assert result.usage.judge_calls == 2
    assert [each.title for each in result.questions[1].evidence] == ["About packaging"]
    assert Result.model_validate_json(result.model_dump_json()) == result


def test_without_questions_the_result_is_partial():
    result = score([])
    assert (result.scores.question, result.partial, result.interval) == (None, True, None)
    assert result.average_score == pytest.approx(317.5 / 4)


def test_a_judged_metric_with_no_weight_is_not_run():
    judge = FixedJudge()
    weights = Weights(question=0, llm=0, formatting=0.5, metadata=0.5, initialization=0)
    result = score(judge=judge, weights=weights)
    assert (result.scores.question, result.scores.llm, judge.read) == (None, None, [])
    assert (result.average_score, result.partial) == (75, False)


def test_a_failing_judge_fails_the_run():
    class Failing(FixedJudge):
        def review_snippets(self, snippets, progress):
            raise ServiceError("down")

    with pytest.raises(ServiceError):
        score(judge=Failing())


def test_the_interval_is_students_over_the_questions():
    result = score([f"Paint {n}?" for n in range(8)] + ["Zebras?", "Yaks?"])
    # Eight 67s and two 0s: standard error 8.9333, and t(9) = 2.2622.
    assert result.interval[1] - result.average_score == pytest.approx(0.8 * 20.209, abs=0.01)


@pytest.mark.parametrize(("freedom", "t"), [(1, 12.706), (2, 4.303), (14, 2.145), (199, 1.972)])
def test_t_quantiles_match_the_tables(freedom, t):
    assert t_quantile(freedom) == pytest.approx(t, abs=0.001)


def test_the_fingerprint_follows_the_method_and_not_the_snippets():
    fingerprint = score().method.fingerprint
    assert (
        score(QUESTIONS[::-1], Library("x", LIBRARY.entries[:1])).method.fingerprint == fingerprint
    )
    assert score(QUESTIONS[:2]).method.fingerprint != fingerprint
    even = Weights(question=0.2, llm=0.2, formatting=0.2, metadata=0.2, initialization=0.2)
    assert score(weights=even).method.fingerprint != fingerprint
    assert score(sample_size=2).method.fingerprint != fingerprint


def test_retrieval_ties_do_not_depend_on_the_order_of_the_file():
    tied = tuple(snippet(f"Paint {n}") for n in range(100, 130))
    forward, backward = (retrieve(Library("x", each), ["paint"])[0] for each in (tied, tied[::-1]))
    assert forward == backward
    assert len(forward.snippets) == 10


def test_retrieval_finds_words_inside_identifiers():
    assert retrieve(LIBRARY, ["Which scales?"])[0].snippets[0].title == "Weigh a widget"


def test_near_copies_are_found_and_different_code_is_not():
    code = "\n".join(f"step_{n} = run(step_{n - 1}, {n})" for n in range(1, 30))
    texts = [
        code,
        "other = thing()",
        code.replace("step_29", "last"),
        "other  =  thing()",
        code[:99],
    ]
    assert find_copies([snippet(code=text) for text in texts]) == {2: 0, 3: 1}


def test_scores_round_half_up():
    assert [rounded(value) for value in (72.5, 73.5, 72.49)] == [73, 74, 72]


def test_a_rule_that_needs_the_whole_library_is_one_function(monkeypatch):
    monkeypatch.setitem(RULES, "last-entry", None)

    @library_rule("last-entry", when="it comes last")
    def last_entry(context):
        """Nothing follows it.

        Add more.
        """
        yield context.library.entries[-1], Violation(f"{len(context.snippets)} come before it")

    result = score()
    (finding,) = (each for each in result.findings if each.rule == "last-entry")
    assert (finding.title, finding.message) == ("About packaging", "4 come before it")
    assert result.average_score == score(disabled_rules=["last-entry"]).average_score
    assert finding.model_dump()["remedy"] == "Add more."
