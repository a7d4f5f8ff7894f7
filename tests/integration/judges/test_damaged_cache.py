import json
import sqlite3
from contextlib import closing

import pytest

VERDICT = {"relevance": 1, "coverage": 1, "practicality": 1, "reason": ""}
MATCH = {"whole": 0.5, "words": 0.5, "code": None, "missing": []}
TEXTS = {
    "empty": "",
    "cut short": '{"verdict": {"rel',
    "null": "null",
    "a list": "[]",
    "too deep": "[" * 100_000,
    "no verdict": '{"verdict": 3}',
    "versions that are no list": json.dumps({"verdict": VERDICT, "versions": 3}),
    "a version that is no text": json.dumps({"verdict": VERDICT, "versions": [None]}),
    "a flag for a number": json.dumps(MATCH | {"whole": True}),
    "far out of range": json.dumps(MATCH | {"whole": -1e300}),
}
DAMAGE = {name: f"'{text}'" for name, text in TEXTS.items()} | {
    "NULL": "NULL",
    "bytes": "x'00ff'",
    "text that is not UTF-8": "CAST(x'7bff' AS TEXT)",
}


@pytest.mark.parametrize("name", ["embedded", "gemini", "openai"])
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_row_alone_is_judged_again_and_replaced(
    request, cases, tmp_path, caplog, name, damage
):
    backend = request.getfixturevalue("openai" if name == "openai" else "gemini")
    first = backend.judge({"judge": name}).grade_answers(cases[:3])
    with closing(sqlite3.connect(tmp_path / "verdicts.sqlite3")) as database, database:
        database.execute(f"UPDATE verdicts SET value = {DAMAGE[damage]} WHERE rowid = 2")
    for cached in (2, 3):
        again = backend.judge({"judge": name}).grade_answers(cases[:3])
        assert (again.verdicts, again.usage.cached_verdicts) == (first.verdicts, cached)
    assert caplog.messages == []
