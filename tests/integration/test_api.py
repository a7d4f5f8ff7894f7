import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from c7score import InputError, Options, ReportOptions, compare_libraries, get_score, score_qa
from c7score.results import rounded
from tests.formats import WRITERS, current, snippet

pytestmark = pytest.mark.usefixtures("embedded")

LIBRARY, WEBSITE = "/acme/tidewatch", "/websites/tidewatch_docs"
RULES_ONLY = {"question": 0, "llm": 0, "formatting": 1, "metadata": 0, "initialization": 0}


def test_questions_may_be_a_list_a_text_or_a_file(examples, asked):
    file = examples / "tidewatch-questions.txt"
    forms = (asked, file.read_text(), file, str(file))
    results = [get_score(examples / "tidewatch.txt", each) for each in forms]
    assert len({result.average_score for result in results}) == 1
    assert [each.question for each in results[0].questions] == asked


def test_it_works_inside_a_running_event_loop(context7, gemini, asked):
    async def notebook_cell():
        return get_score(LIBRARY, asked)

    assert asyncio.run(notebook_cell()).method.judge == "gemini"


def test_fifteen_questions_take_few_calls_and_a_repeat_takes_no_model_call(context7, gemini, asked):
    questions = [*asked, "How do I plot a curve?", "How do I cite it?", "What is chart datum?"]
    first = get_score(LIBRARY, questions)
    assert len(context7.requests) == 15
    assert len(gemini.requests) == first.usage.judge_calls <= 6
    again = get_score(LIBRARY, questions)
    assert len(gemini.requests) == first.usage.judge_calls
    assert (again.scores, again.questions) == (first.scores, first.questions)


@pytest.mark.parametrize(
    "options",
    [
        {"report": {"returnScore": True}},
        {"report": {"return_score": True}},
        Options(report=ReportOptions(return_score=True)),
    ],
)
def test_a_partial_group_keeps_its_other_defaults(examples, asked, options, capsys):
    number = get_score(examples / "tidewatch.txt", asked, options)
    assert isinstance(number, int)
    assert capsys.readouterr().out.startswith(
        f"== Average Score ==\n\n{number}\n\n== Questions Score"
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"reports": {}}, "unknown key 'reports'"),
        ({"llm": {"topQ": 1}}, "unknown key 'llm.topQ'"),
        ({"weights": {"question": 1}}, "name all five"),
        ({"report": {"folderPath": "absent"}}, "does not exist"),
        ({"report": {"humanReadable": True}}, "needs report.folderPath"),
        ({"report": {"folderPath": "."}}, "result.json is not valid JSON"),
        ({"prompts": {"questionEvaluation": "Grade {{questions}}"}}, "contexts"),
    ],
)
def test_bad_options_are_refused_before_any_call(context7, gemini, asked, options, cause):
    Path("result.json").write_text('{"/cut/off": {')
    with pytest.raises(InputError, match=cause):
        get_score(LIBRARY, asked, options)
    assert context7.requests == gemini.requests == []
    assert Path("result.json").read_text() == '{"/cut/off": {'


def test_reports_keep_other_libraries_and_warn_of_another_judge(context7, asked, caplog, capsys):
    context7.libraries["/Acme/tide_watch.js"] = context7.libraries[LIBRARY]
    before = {"/other/one": {"averageScore": 5}, "/Acme/tide_watch.js": {"judge": "gemini"}}
    Path("result.json").write_text(json.dumps(before))
    report = {"folderPath": ".", "humanReadable": True, "console": False}
    result = get_score("/Acme/tide_watch.js", asked, {"report": report})
    index = json.loads(Path("result.json").read_text())
    assert index["/other/one"] == {"averageScore": 5}
    entry = index["/Acme/tide_watch.js"]
    assert (entry["averageScore"], entry["judge"]) == (rounded(result.average_score), "embedded")
    assert entry["scores"] == result.scores.model_dump()
    assert "== Project Metadata Score ==" in Path("result--acme-tide-watch-js.txt").read_text()
    assert "another judge: gemini" in caplog.text
    assert capsys.readouterr().out == ""


def test_concurrent_runs_lose_no_entry():
    names = [f"docs{number}.txt" for number in range(12)]
    for name in names:
        Path(name).write_text(current([snippet()]))
    options = {"weights": RULES_ONLY, "report": {"folderPath": ".", "console": False}}
    with ThreadPoolExecutor(12) as pool:
        list(pool.map(lambda name: get_score(name, None, options), names))
    assert sorted(json.loads(Path("result.json").read_text())) == sorted(names)


def test_a_comparison_returns_a_mapping_and_writes_its_own_files(context7, asked):
    report = {"folderPath": ".", "humanReadable": True, "returnScore": True}
    scores = compare_libraries(LIBRARY, WEBSITE, asked, {"report": report})
    assert scores[LIBRARY] > scores[WEBSITE]
    index = json.loads(Path("result-compare.json").read_text())
    assert {name: entry["averageScore"] for name, entry in index.items()} == scores
    assert Path("result-compare--websites-tidewatch-docs.txt").exists()
    assert not Path("result.json").exists()


def test_topics_replace_the_question_only_when_asked_for(context7, gemini, asked):
    compare_libraries(LIBRARY, WEBSITE, asked[:2], {"topicCount": 3, "cache": False})
    searches = [each.query for each in context7.requests if each.path.endswith("context")]
    first, second = (
        {s["query"] for s in searches if s["libraryId"] == n} for n in (LIBRARY, WEBSITE)
    )
    assert first == second
    assert 3 <= len(first) <= 6
    assert not first & set(asked)


CODE = "with open(path) as file:\n    data = json.load(file)"
ANSWER = snippet("Read a JSON file", CODE, description="Loads JSON from a path.")


@pytest.mark.parametrize(
    "context",
    [
        *(write([ANSWER]) for write in WRITERS),
        CODE,
        f"Load it like this:\n\n```python\n{CODE}\n```",
        "To read a JSON file, open the file and pass it to the load function of the json module.",
    ],
)
def test_score_qa_takes_any_kind_of_context(context, capsys):
    answer = score_qa("How do I read a JSON file?", context)
    assert answer.score > 50
    expected = f"Score: {rounded(answer.score)}\nExplanation: {answer.explanation}\n"
    assert capsys.readouterr().out.startswith(expected)
    assert score_qa("How do I animate a button?", context).score < 15


@pytest.mark.parametrize("context", ['{"name": "widget"}', "<html><p>Hello</p></html>", ""])
def test_score_qa_judges_what_would_be_refused_as_a_file(context):
    assert 0 <= score_qa("How do I read a JSON file?", context).score < 50


def test_the_qa_command(cli):
    Path("answer.py").write_text(CODE)
    assert cli("qa", "How do I read a JSON file?", "answer.py").out.startswith("Score: ")
    assert cli("qa", " ", "answer.py").status == 2


@pytest.mark.parametrize("name", ["my questions.txt", "docs/Questions.TXT", "qs.yaml"])
def test_a_mistyped_file_name_is_not_scored_as_a_question(examples, name):
    with pytest.raises(InputError, match="file not found"):
        get_score(examples / "tidewatch.txt", name)


def test_a_saved_prompt_for_score_does_not_break_qa(gemini):
    Path("c7score.toml").write_text(
        '[prompts]\nquestionEvaluation = "Mine {{questions}} {{contexts}}"'
    )
    assert score_qa("How do I read a JSON file?", CODE).judge == "gemini"
    assert b"Mine " not in gemini.requests[0].body
