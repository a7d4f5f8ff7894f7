import json

import pytest

from c7score.metrics.rule_metrics import score_rules
from c7score.options import RULE_METRICS
from c7score.rules import RuleContext
from c7score.sources.files import read_file


def test_files_give_the_expected_counts_and_rule_scores(corpus):
    listed = json.loads((corpus / "expected.json").read_text())
    files = {name: entry["expected"] for name, entry in listed.items() if "expected" in entry}
    assert files
    for name, expected in files.items():
        context = RuleContext(read_file(corpus / name))
        found = {metric: score_rules(metric, context).score for metric in RULE_METRICS}
        found["snippets"] = len(context.snippets)
        assert found == pytest.approx(expected, abs=0.01), name
