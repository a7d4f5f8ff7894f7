"""The shortcuts that large libraries need change nothing that is written."""

import pytest

from c7score.cli.display import as_json, deliver, json_pieces
from c7score.judges.protocol import JudgeIdentity
from c7score.metrics.average import aggregate, outline
from c7score.metrics.rule_metrics import score_rules
from c7score.options import RULE_METRICS, Options
from c7score.snippets.model import Library
from c7score.text.terms import terms
from tests.formats import snippet


@pytest.mark.parametrize("count", [0, 1, 1000, 2001])
def test_json_written_in_pieces_is_the_same_json(count, tmp_path):
    library = Library("docs", (snippet('\N{ROCKET}\u202e\n  "findings": []', "x"),))
    plan = outline(library, [], JudgeIdentity(name="embedded", model="m", prompts=""), Options())
    result = aggregate(plan, [score_rules(metric, library.snippets) for metric in RULE_METRICS])
    result = result.model_copy(update={"findings": [result.findings[0]] * count})
    deliver(json_pieces(result), tmp_path / "result.json")
    assert (tmp_path / "result.json").read_text(encoding="utf-8") == as_json(result)


def test_ascii_text_has_the_terms_that_it_has_beside_other_scripts():
    text = "".join(f"readFile{chr(code)}HTTP2_x " for code in range(128)) + "long" * 40
    assert terms(text) == terms(f"{text} \N{ROCKET}")
