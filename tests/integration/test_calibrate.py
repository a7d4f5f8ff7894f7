import hashlib
import json
from pathlib import Path

import numpy as np
import pytest

from c7score import score_qa
from c7score.calibration.analysis import judge_pairs, word_overlap
from c7score.calibration.labels import choose, read_labels
from c7score.calibration.statistics import agreement
from c7score.errors import InputError
from c7score.judges.providers import open_real_judge
from c7score.options import Options
from c7score.runtime.progress import silent
from c7score.settings import Settings

pytestmark = pytest.mark.usefixtures("embedded")

GOOD = '{"question": "q", "code": "c", "label": 1, "other": 1}'


def lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def ports(count=12):
    """The stand-in gives 100 to the code that opens the port, and 0 to the other."""
    return [
        {"question": f"How do I open port {n}?", "code": code, "label": label}
        for n in range(100, 100 + count)
        for code, label in ((f"open_port({n})", 4), ("bake_bread()", 0))
    ]


def saved(rows):
    Path("labels.jsonl").write_bytes(lines(rows))
    return "labels.jsonl"


def test_statistics_match_values_worked_by_hand():
    # Ranks 1, 2.5, 2.5, 4 against 1.5, 1.5, 3, 4 give 3.75 / 4.5. Of four couples, one is a tie.
    spearman, auc = agreement([10, 20, 20, 90], [0, 0, 3, 4], "abcd", threshold=2)
    assert (spearman.value, auc.value) == pytest.approx((5 / 6, 3.5 / 4))
    # Without ties, 1 - 6 * (1 + 1 + 1 + 1 + 0) / (5 * 24).
    assert agreement([1, 2, 3, 4, 5], [2, 1, 4, 3, 5], "abcde", 3)[0].value == pytest.approx(0.8)
    assert spearman.interval is None


def test_a_constant_has_no_correlation_and_one_class_no_auc():
    spearman, auc = agreement([5, 5, 5], [0, 1, 0], "abc", threshold=0.5)
    assert (spearman, auc.value) == (None, 0.5)
    assert agreement([1, 2, 3], [0, 1, 0], "abc", threshold=1)[1] is None


def test_intervals_have_the_textbook_width_and_copies_within_a_question_do_not_narrow_them():
    scores, labels = np.random.default_rng(3).normal(size=(2, 400)).tolist()
    spearman, auc = agreement(scores, labels, range(400), threshold=0)
    # For unrelated values the standard errors are 1 / sqrt(n - 1) and sqrt((n + 1) / (12 a b)).
    assert np.ptp(spearman.interval) == pytest.approx(3.92 / 399**0.5, rel=0.12)
    assert np.ptp(auc.interval) == pytest.approx(3.92 * (401 / 12 / 200**2) ** 0.5, rel=0.12)
    copied, _ = agreement(scores * 4, labels * 4, [*range(400)] * 4, threshold=0)
    assert copied.interval == pytest.approx(spearman.interval)


def test_word_overlap_is_the_share_of_the_question_found():
    assert word_overlap("How do I read a gzip file?", "read_file(path)") == pytest.approx(2 / 3)


@pytest.mark.xdist_group("embedded")
def test_every_pair_gets_the_score_that_score_qa_gives(labels):
    files = sorted(labels.glob("*.jsonl"))
    pairs = [pair for file in files for pair in read_labels(file.read_bytes(), file.name)[:6]]
    pairs += read_labels(b'{"question": " odd   spaces ", "code": "", "label": 0}', "more")
    options = Options(cache=False)
    judge = open_real_judge(Settings(judge="embedded"), options)
    scores = judge_pairs(pairs, judge, options, silent).verdicts
    assert scores == [score_qa(pair.question, pair.code).score for pair in pairs]
    assert len(set(scores)) > 3


def test_a_hosted_judge_takes_the_calls_announced_and_none_the_second_time(cli, gemini):
    outcome = cli("calibrate", saved(ports()), "--format", "json")
    assert "24 distinct pairs in 5 calls" in outcome.err
    assert len(gemini.requests) == outcome.json["usage"]["judgeCalls"] == 5
    assert outcome.json["raters"][0]["auc"] == {"value": 1, "interval": [1, 1]}
    assert [band["meanLabel"] for band in outcome.json["bands"]] == [0, None, None, None, 4]
    assert (
        cli("calibrate", "labels.jsonl", "--format", "json").json["raters"]
        == outcome.json["raters"]
    )
    assert len(gemini.requests) == 5


def test_people_recorded_verdicts_and_languages_are_reported(cli, gemini):
    extras = [
        {"ratings": [4, 2], "rival": 0, "language": "\uff27o."},
        {"ratings": [1, 0], "rival": 3, "language": "go"},
        {"ratings": [4], "rival": None, "language": "[red]c"},
        {"language": "[red]c"},
    ]
    rows = [row | more | {"id": 7} for row, more in zip(ports(2), extras, strict=True)]
    found = cli("calibrate", saved(rows), "--format", "json").json
    rival, people = found["raters"][2:]
    assert (rival["name"], rival["pairs"], rival["spearman"]["value"]) == ("rival", 2, -1)
    # 4, 2, 1, 0 against 2, 4, 0, 1: every rank is one out, so 1 - 6 * 4 / (4 * 15).
    assert (people["pairs"], people["spearman"]["value"]) == (2, pytest.approx(0.6))
    assert [each["language"] for each in found["languages"]] == ["[red]c", "go"]
    text = cli("calibrate", "labels.jsonl").out
    assert "[red]c: word overlap" in text
    assert "above 2" in " ".join(text.split())


def test_parts_split_by_question_and_a_higher_limit_extends_a_lower():
    pairs = read_labels(lines(ports()), "labels")
    tuning, held_out = choose(pairs, "tuning", None), choose(pairs, "held-out", None)
    assert len(tuning) + len(held_out) == len(pairs)
    for part, parity in ((tuning, 0), (held_out, 1)):
        assert {hashlib.sha256(p.question.encode()).digest()[0] % 2 for p in part} == {parity}
    assert choose(pairs, "all", 4) == choose(pairs, "all", 10)[:4]
    assert len({pair.question for pair in choose(pairs, "all", 4)}) == 2


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"question": "q", "code"', "not JSON"),
        ("[", "JSON list"),
        ("[1]", "not a JSON object"),
        pytest.param("[" * 100_000, "deeply nested", id="deep"),
        ('{"question": "q", "label": 1}', 'no "code"'),
        ('{"question": " ", "code": "c", "label": 1}', "empty"),
        ('{"question": "q", "code": 3, "label": 1}', "not text"),
        ('{"question": "q", "code": "c", "label": "good"}', "number"),
        ('{"question": "q", "code": "c", "label": NaN}', "number"),
        ('{"question": "q", "code": "c", "label": 1, "ratings": 3}', "not a list"),
        ('{"question": "q", "code": "c", "label": 1, "other": "n/a"}', '"other"'),
    ],
)
def test_a_bad_line_is_named(line, cause):
    with pytest.raises(InputError, match=f"labels, line 4.*{cause}"):
        read_labels(f"{GOOD}\n// a note\n{GOOD}\n{line}\n```\n".encode(), "labels")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_labels_read_the_same_however_they_were_saved(encoding):
    text = '{"question": "café?", "code": "c", "label": true}\n' * 2
    windows = text.replace("\n", " \r\n").encode(encoding)
    assert read_labels(windows, "labels") == read_labels(text.encode(), "labels")


def test_labels_that_are_all_alike_are_refused_before_any_call(cli, gemini):
    outcome = cli("calibrate", saved(ports()[::2]))
    assert (outcome.status, gemini.requests) == (2, [])
    assert "different labels" in outcome.err
