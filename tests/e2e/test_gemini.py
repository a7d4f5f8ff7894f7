"""The stack with the Gemini judge, against the stand-ins for Gemini and Context7."""

import json
from dataclasses import replace

import pytest

from c7score.results import Comparison
from c7score.sources.files import read_file
from tests.e2e.stacks import finished_job, read, request, result_of, upload, upload_library
from tests.standins.server import Reply


def test_upload_gets_the_commands_scores_and_a_second_job_makes_no_model_call(
    hosted, examples, cli, monkeypatch
):
    stack, gemini = hosted.stack, hosted.gemini
    snippets, questions = examples / "tidewatch.txt", examples / "tidewatch-questions.txt"
    upload_library(stack, "/first/tidewatch", snippets, questions)
    first = result_of(stack, "/first/tidewatch")
    assert first["method"]["judge"] == "gemini"
    assert first["usage"]["judgeCalls"] == len(gemini.requests) > 0
    assert {each.headers["x-goog-api-key"] for each in gemini.requests} == {gemini.KEY}

    gemini.requests.clear()
    lines = [each["question"] for each in first["questions"]]
    request(stack, "/second/tidewatch", snippets=snippets.read_text(), questions=lines)
    second = result_of(stack, "/second/tidewatch")
    assert not gemini.requests
    assert second["usage"]["cachedVerdicts"] > len(lines)
    assert second["scores"] == first["scores"]

    for name, value in gemini.environment.items():
        monkeypatch.setenv(name, value)
    expected = cli("score", snippets, "--questions", questions, "--format", "json").json
    assert first["scores"] == pytest.approx(expected["scores"])
    assert first["method"] == expected["method"]


def test_two_context7_libraries_are_compared_on_generated_questions(hosted, examples):
    entries = [
        replace(each, title=f"How to: {each.title}")
        for each in read_file(examples / "tidewatch.txt").entries
    ]
    hosted.context7.libraries |= {"/full/tidewatch": entries, "/thin/tidewatch": entries[:1]}
    request(hosted.stack, "/full/tidewatch", rival="/thin/tidewatch")
    comparison = Comparison.model_validate(result_of(hosted.stack, "/full/tidewatch"))

    assert [each.library for each in comparison.results] == ["/full/tidewatch", "/thin/tidewatch"]
    generated = read(hosted.stack, "generated/full/tidewatch/questions.json")["questions"]
    assert [each.question for each in comparison.questions] == generated
    assert len(generated) == 15
    calls = hosted.context7.requests
    assert sum(each.usage.context7_calls for each in comparison.results) == len(calls) == 32
    assert {each.headers["authorization"] for each in calls} == {f"Bearer {hosted.context7.KEY}"}


def test_keys_are_in_no_log_file_job_or_variable_even_when_a_service_quotes_them(hosted, examples):
    stack, gemini, context7 = hosted.stack, hosted.gemini, hosted.context7
    refusal = {"code": 403, "status": "PERMISSION_DENIED", "message": f"Bad key {gemini.KEY}"}
    gemini.always = Reply({"error": refusal}, 403)
    context7.always = Reply({"error": "invalid_api_key", "message": f"Bad {context7.KEY}"}, 401)
    upload(stack, "uploads/refused/file.txt", (examples / "tidewatch.txt").read_bytes())
    request(stack, "/refused/id", questions=["How do I open a gauge?"])
    jobs = [finished_job(stack, library) for library in ("/refused/file", "/refused/id")]
    assert [job["status"] for job in jobs] == ["failed", "failed"]
    assert "Gemini" in jobs[0]["error"]["message"]
    assert "Context7" in jobs[1]["error"]["message"]

    files = stack.client("s3").list_objects_v2(Bucket=stack.outputs["resultBucket"])["Contents"]
    stored = [read(stack, file["Key"]) for file in files if file["Key"].endswith(".json")]
    functions = stack.client("lambda").list_functions()["Functions"]
    everything = stack.logs() + json.dumps([jobs, stored, functions], default=str)
    assert "step failed" in everything
    assert [key for key in (gemini.KEY, context7.KEY) if key in everything] == []


def layers(stack):
    functions = stack.client("lambda").list_functions()["Functions"]
    return {each["FunctionName"]: str(each["Layers"]) for each in functions}


def test_only_the_chosen_judges_layer_is_attached_and_only_where_it_is_called(hosted, stack):
    def holders(stack, layer):
        steps = ("Ingest", "Question", "Llm", "Formatting", "Metadata", "Initialization", "Advice")
        names = " ".join(name for name, arns in layers(stack).items() if layer in arns)
        return [step for step in steps if f"{step}Function" in names]

    assert holders(hosted.stack, "GeminiLayer") == ["Ingest", "Question", "Llm"]
    assert holders(stack, "EmbeddedLayer") == ["Question", "Llm"]
    assert holders(hosted.stack, "EmbeddedLayer") == holders(stack, "GeminiLayer") == []


def test_a_free_key_gets_questions_without_search_and_the_log_says_so(
    hosted, examples, monkeypatch
):
    stack = hosted.stack
    monkeypatch.setattr(hosted.gemini, "free_key", True)
    upload(stack, "uploads/free/tidewatch.txt", (examples / "tidewatch.txt").read_bytes())
    assert len(result_of(stack, "/free/tidewatch")["questions"]) == 15
    assert read(stack, "generated/free/tidewatch/questions.json")["grounded"] is False
    assert "written without search" in stack.logs()
