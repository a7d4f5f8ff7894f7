"""The shortcuts that large libraries need change nothing that is written."""

import pytest

from c7score.cli.formats import write_report
from c7score.snippets.model import Library
from c7score.text.escaping import escape_json_controls
from c7score.text.terms import terms
from tests.formats import snippet
from tests.unit.test_pipeline import score


@pytest.mark.parametrize("count", [0, 1, 1000, 2001])
def test_json_written_in_pieces_is_the_same_json(count, tmp_path):
    library = Library("docs", (snippet('\N{ROCKET}\u202e\n  "findings": []', "x"),))
    result = score([], library)
    result = result.model_copy(update={"findings": [result.findings[0]] * count})
    write_report("score", "json", result, tmp_path / "result.json")
    whole = escape_json_controls(result.model_dump_json(indent=2)) + "\n"
    assert (tmp_path / "result.json").read_text(encoding="utf-8") == whole


def test_ascii_text_has_the_terms_that_it_has_beside_other_scripts():
    text = "".join(f"readFile{chr(code)}HTTP2_x " for code in range(128)) + "long" * 40
    assert terms(text) == terms(f"{text} \N{ROCKET}")
