"""Files go into the real template's bucket, and scores come out of S3 and DynamoDB."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.e2e.stacks import finished_job, query, read, result_of, upload, upload_library


def score_by_command(snippets, questions):
    command = [Path(sys.executable).with_name("c7score"), "score", snippets, "--judge", "embedded"]
    command += ["--questions", questions, "--format", "json"]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def assert_stored_scores_are(expected, stack, library):
    job = finished_job(stack, library)
    assert (job["status"], job["error"]) == ("succeeded", None)

    result = read(stack, f"results{library}/{job['jobId']}.json")
    assert result == read(stack, f"results{library}/latest.json")
    assert result["library"] == library
    for field in ("averageScore", "scores", "interval"):
        assert result[field] == pytest.approx(expected[field])
    for field in ("partial", "counts", "method"):
        assert result[field] == expected[field]
    assert [(each["question"], each["score"]) for each in result["questions"]] == [
        (each["question"], pytest.approx(each["score"])) for each in expected["questions"]
    ]
    assert [(each["rule"], each["line"]) for each in result["findings"]] == [
        (each["rule"], each["line"]) for each in expected["findings"]
    ]

    (history,) = query(stack, "pk", f"LIBRARY#{library}")
    (latest,) = (item for item in query(stack, "pk", "LATEST") if item["library"] == library)
    for item in (history, latest):
        assert item["jobId"] == job["jobId"]
        assert float(item["averageScore"]) == result["averageScore"]
        assert {name: float(score) for name, score in item["scores"].items()} == result["scores"]


def test_corpus_upload_gets_the_scores_that_the_command_gives(stack, libraries, tmp_path):
    library = libraries["python"]
    questions = tmp_path / "questions.txt"
    asked = list(library.questions)[:7]
    questions.write_text("".join(f"{number}. {each}\n" for number, each in enumerate(asked, 1)))
    name = f"/corpus/{library.name.lower()}"
    upload_library(stack, name, library.path, questions)
    assert_stored_scores_are(score_by_command(library.path, questions), stack, name)


def test_key_with_a_space_a_plus_and_an_accent_is_scored(stack, examples):
    files = examples / "tidewatch.txt", examples / "tidewatch-questions.txt"
    upload_library(stack, "/café/c++ tides", *files)
    assert_stored_scores_are(score_by_command(*files), stack, "/café/c++ tides")


def test_npm_tarball_is_checked_and_a_damaged_one_fails_its_job(stack, tmp_path):
    package = tmp_path / "package"
    package.mkdir()
    (package / "package.json").write_text('{"name": "tides", "version": "1.0.0"}')
    (package / "index.d.ts").write_text("export function readLevel(port: string): number;")
    tarball = Path(shutil.make_archive(tmp_path / "tides", "gztar", tmp_path, "package"))
    page = b"# Levels\n\n```ts\nimport { readLevels } from 'tides'\n```\n"
    for name, data in (("whole", tarball.read_bytes()), ("cut", tarball.read_bytes()[:60])):
        upload(stack, f"packages/npm/{name}.tar.gz", data)
        upload(stack, f"uploads/npm/{name}.md", page)

    findings = result_of(stack, "/npm/whole")["findings"]
    assert [each["line"] for each in findings if each["rule"] == "unknown-import"] == [4]
    error = finished_job(stack, "/npm/cut")["error"]
    assert "packages/npm/cut.tar.gz is a damaged archive" in error["message"]


def test_malformed_uploads_fail_with_their_cause_and_hold_up_nothing(stack, examples):
    malformed = {
        "empty": b"",
        "binary": bytes(range(256)),
        "HTML": b"<!DOCTYPE html><html><title>Library Not Found</title></html>",
    }
    for number, body in enumerate(malformed.values()):
        upload(stack, f"uploads/broken/file{number}.txt", body)
    upload(stack, "uploads/stray.txt", b"not in an owner's folder")
    upload(stack, "uploads/sound/tides.txt", (examples / "tidewatch.txt").read_bytes())

    for number, cause in enumerate(malformed):
        job = finished_job(stack, f"/broken/file{number}")
        assert (job["status"], job["error"]["type"]) == ("failed", "InputError")
        assert f"uploads/broken/file{number}.txt" in job["error"]["message"]
        assert cause in job["error"]["message"]
        assert read(stack, f"events/{job['jobId']}/request.json")["library"] == job["library"]

    result = read(stack, finished_job(stack, "/sound/tides")["resultKey"])
    assert result["partial"]
    assert result["scores"]["question"] is None
    letters = stack.client("sqs").receive_message(QueueUrl=stack.outputs["deadLetterQueueUrl"])
    assert not letters.get("Messages")
