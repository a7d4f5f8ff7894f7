import json

import pytest

from c7score.metrics.rule_metrics import score_rules
from c7score.options import RULE_METRICS
from c7score.sources.files import read_file


def test_real_files_give_the_expected_counts_and_rule_scores(corpus):
    listed = json.loads((corpus / "expected.json").read_text())
    files = {name: entry["expected"] for name, entry in listed.items() if "expected" in entry}
    assert files
    for name, expected in files.items():
        snippets = read_file(corpus / name).snippets
        found = {metric: score_rules(metric, snippets).score for metric in RULE_METRICS}
        assert {"snippets": len(snippets), **found} == pytest.approx(expected, abs=0.01), name
