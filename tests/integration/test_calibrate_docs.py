import json
from pathlib import Path

import pytest

from c7score.calibration.answers import Outcome
from c7score.calibration.docsets import open_docset
from c7score.calibration.statistics import share

PAGE = """\
# Server

## Open a port

Open port 80 on the server.

```python
server.open_port(80)
```

## Deadlines

Pass a timeout to the client.

```python
client.get(url, timeout=10)
```
"""
LABELS = [
    {"question": "How do I open port 80?", "answered": True, "where": "guide.md", "line": 8},
    {
        "question": "Can I give up waiting?",
        "answered": True,
        "where": "guide.md",
        "line": 16,
        "queries": ["client timeout"],
    },
    {"question": "How do I bake bread?", "answered": False, "where": None, "queries": ["oven"]},
]


def docset(name="server", labels=LABELS):
    Path(name, "docs").mkdir(parents=True)
    Path(name, "docs", "guide.md").write_text(PAGE.replace("Pass a", f"In {name}, pass a"))
    Path(name, "labels.jsonl").write_text("".join(json.dumps(row) + "\n" for row in labels))
    return name


def test_a_folder_gives_each_questions_outcome_and_the_figures(cli, gemini):
    report = cli("calibrate", docset(), "--format", "json").json
    found = {each["question"]: each["found"] for each in report["outcomes"]}
    assert [found[row["question"]] for row in LABELS] == [True, True, None]
    assert (report["total"]["located"], report["total"]["found"]["value"]) == (2, 1)
    apart = cli("calibrate", "server/labels.jsonl", "--docs", "server/docs", "--format", "json")
    assert apart.json["total"] == report["total"]
    assert "search found it" in cli("calibrate", "server").out


def test_a_label_on_another_section_counts_as_a_miss_of_search(cli, gemini):
    folder = docset(labels=[LABELS[1] | {"line": 8}, LABELS[2]])
    assert cli("calibrate", folder, "--format", "json").json["total"]["found"]["value"] == 0


def test_the_agent_gets_every_folders_prompts_in_one_round(cli):
    folders = [docset(name, LABELS[1:]) for name in ("north", "south")]
    assert cli("calibrate", *folders, "--judge", "agent", "--exchange", "out").status == 4
    prompts = "".join(path.read_text() for path in Path("out").glob("*.prompt"))
    assert "In north, pass a timeout" in prompts
    assert "In south, pass a timeout" in prompts


def test_own_queries_has_the_judge_write_them_first(cli):
    flags = ("--judge", "agent", "--exchange", "out", "--own-queries")
    assert cli("calibrate", docset(labels=LABELS[1:]), *flags).status == 4
    prompts = "".join(path.read_text() for path in Path("out").glob("*.prompt"))
    assert "Can I give up waiting?" in prompts
    assert "timeout=10" not in prompts


@pytest.mark.parametrize(
    ("status", "score", "answered", "right"),
    [
        ("answered", 40, True, True),
        ("incomplete", 60, True, False),
        ("incomplete", 60, False, True),
        ("estimated", 50, True, True),
        ("estimated", 49, True, False),
    ],
)
def test_only_an_estimate_is_right_or_wrong_by_its_score(status, score, answered, right):
    rest = {"docs": "", "question": "", "found": None, "explanation": ""}
    assert Outcome(status=status, score=score, answered=answered, **rest).is_right is right


def test_a_share_has_wilsons_interval():
    assert share([True] * 10).interval == pytest.approx((0.7225, 1), abs=1e-4)
    assert share([True, False] * 50).interval == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert share([]) is None


def test_a_label_without_a_line_points_to_the_whole_page():
    folder = docset(labels=[LABELS[0] | {"line": None, "where": ".\\guide.md"}])
    assert len(open_docset(Path(folder)).labels[0].sections) == 2


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"answered": "yes"}, "true or false"),
        ({"where": "gone.md"}, "no such page"),
        ({"line": 0}, "not a line number"),
        ({"line": 500}, "past the end"),
        ({"queries": "port"}, "not a list"),
        ({"question": LABELS[2]["question"]}, "repeats"),
    ],
)
def test_a_bad_label_is_named_before_any_call(cli, gemini, change, cause):
    outcome = cli("calibrate", docset(labels=[LABELS[2], LABELS[0] | change]))
    assert (outcome.status, gemini.requests) == (2, [])
    assert "line 2" in outcome.err
    assert cause in " ".join(outcome.err.split())


def test_labels_about_docs_ask_for_the_docs(cli):
    assert "--docs" in cli("calibrate", f"{docset()}/labels.jsonl").err
    assert "--docs" in cli("calibrate", "server/docs").err
