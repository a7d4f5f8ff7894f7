import json
import re
from pathlib import Path
from xml.etree import ElementTree

import jsonschema
import pytest
from markdown_it import MarkdownIt

from c7score.cli.formats import ScoreFormat
from tests.conftest import ROOT
from tests.formats import current, snippet

HOSTILE = (
    "::error file=x::<script>alert(1)</script> a|b \x1b[31m\x07\x9b\u202e [x](http://e.example) "
    "@team #12 ##[error] 100% {0} `c` *d*"
)
SOURCE = "my docs,v1.txt"


@pytest.fixture
def report(cli):
    snippets = [
        snippet(HOSTILE, "ls"),
        snippet("Send", "client.send(to=me, at=once, a=1, b=2, c=3)"),
    ]
    Path(SOURCE).write_text(current(snippets))
    Path("asked.txt").write_text(f"How do I send with the client?\n{HOSTILE} bread?")
    flags = ("--questions", "asked.txt", "--details", "--fail-under", "99")
    return lambda form: cli("score", SOURCE, "--format", form, *flags).out


@pytest.mark.parametrize("form", ScoreFormat)
def test_no_format_lets_a_title_steer_a_terminal_or_a_runner(report, form):
    text = report(form)
    assert "alert(1)" in text
    assert not re.search("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]", text)
    assert not re.search(r"^\s*::error file=x", text, re.MULTILINE)


def test_json_keeps_the_title_as_it_was(report):
    assert {each["title"] for each in json.loads(report("json"))["findings"]} == {HOSTILE}


def test_markdown_renders_a_title_as_one_cell_of_plain_text(report):
    page = MarkdownIt("commonmark").enable("table").render(report("markdown"))
    assert not re.search("<script|<a |<em>|<code>|@team|#12", page)
    cells = re.findall("<td>(.*)</td>", page.replace("<wbr>", ""))
    assert any(
        cell.startswith("::error") and "a|b" in cell and cell.endswith("*d*") for cell in cells
    )
    assert page.index("What to fix") < page.index("Metrics")


def test_annotations_are_one_escaped_line_each(report):
    lines = report("github").splitlines()
    assert all(re.match("::(notice|warning|error) [^:]*::", line) for line in lines)
    (short,) = [line for line in lines if "title=c7score short-code" in line]
    assert short.startswith("::warning file=my docs%2Cv1.txt,line=1,")
    assert "100%25" in short
    assert any(line.startswith("::error title=c7score::The score") for line in lines)


def test_junit_has_a_case_for_the_gate_each_question_and_each_broken_rule(report):
    root = ElementTree.fromstring(report("junit"))
    failed = {case.get("name"): case.find("failure") is not None for case in root.iter("testcase")}
    assert (failed["overall"], failed["short-code"]) == (True, True)
    assert not failed["How do I send with the client?"]
    assert (int(root.get("tests")), int(root.get("failures"))) == (
        len(failed),
        sum(failed.values()),
    )


def test_sarif_points_to_the_line_and_names_the_judge(report):
    (run,) = json.loads(report("sarif"))["runs"]
    (short,) = [each for each in run["results"] if each["ruleId"] == "short-code"]
    assert short["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "my%20docs%2Cv1.txt"},
        "region": {"startLine": 1},
    }
    assert {each["ruleId"] for each in run["results"]} == {
        r["id"] for r in run["tool"]["driver"]["rules"]
    }
    assert run["properties"]["method"]["judge"] == "embedded"


def test_sarif_is_valid_under_its_schema(report):
    schema = ROOT / ".tools/sarif.json"
    if not schema.exists():
        pytest.skip("`make validate` fetches the schema, and runs this test")
    jsonschema.validate(json.loads(report("sarif")), json.loads(schema.read_text()))


def test_fixes_are_ranked_by_what_they_could_gain(cli, examples):
    asking = ("--questions", examples / "tidewatch-questions.txt", "--format", "json")
    result = cli("score", examples / "tidewatch.txt", *asking).json
    gains = {fix["subject"]: fix["gain"] for fix in result["fixes"]}
    assert list(gains.values()) == sorted(gains.values(), reverse=True)
    assert gains[result["questions"][9]["question"]] == pytest.approx(0.8 * 100 / 12)
    assert gains["short-code"] == pytest.approx(0.05 * 100 * 3 / 16)
    assert gains["invalid-syntax"] == pytest.approx(0.05 * 40 / 16)
    assert gains["duplicate"] == pytest.approx(0.05 * 30 / 16)
    assert sum(fix["kind"] == "question" for fix in result["fixes"]) == 4


def test_a_comparison_can_be_markdown(cli, report):
    text = cli("compare", SOURCE, SOURCE, "--questions", "asked.txt", "--format", "markdown").out
    assert "Too close to call" in text
    assert "| formatting | 50 | 50 |" in text
