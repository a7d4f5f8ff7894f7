import pytest

from c7score.errors import InputError
from c7score.rules import copies
from tests.unit.test_pipeline import FixedJudge, score


def broken(result):
    return {finding.rule for finding in result.findings}


def test_an_advisory_rule_changes_no_score_and_no_fingerprint():
    on, off = score(), score(disabled_rules=["duplicate"])
    assert broken(on) - broken(off) == {"duplicate"}
    assert (on.scores, on.method) == (off.scores, off.method)


@pytest.mark.parametrize(
    ("rule", "metric", "expected"),
    [("short-code", "formatting", 100), ("unclear", "llm", 82.5), ("invalid-syntax", "llm", 77.5)],
)
def test_every_snippet_passes_a_scored_rule_that_is_off(rule, metric, expected):
    on, off = score(), score(disabled_rules=[rule])
    assert broken(on) - broken(off) == {rule}
    assert off.scores.model_dump() == pytest.approx(on.scores.model_dump() | {metric: expected})
    assert on.method.rules != off.method.rules
    assert on.method.fingerprint != off.method.fingerprint


def test_an_unknown_rule_is_refused_before_the_judge_is_asked():
    judge = FixedJudge()
    with pytest.raises(InputError, match=r"no rule called 'secrets'.* secret, short-code"):
        score(judge=judge, disabled_rules=["secrets"])
    assert judge.read == []


def test_one_run_looks_for_copies_once(monkeypatch):
    searches = []
    monkeypatch.setattr(copies, "find_copies", lambda each: searches.append(each) or {})
    score()
    assert len(searches) == 1
