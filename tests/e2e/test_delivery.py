"""No job is lost or doubled, whatever the events, the judge or an operator do."""

import json
import threading
from datetime import datetime

import pytest

from tests.e2e.deliveries import depth, execution_arn, executions, run_sweep, until, upload_twice
from tests.e2e.stacks import finished_job, query, read, request, result_of, upload

PAYLOAD_LIMIT = 256 * 1024
QUESTIONS = ["How do I open a gauge?"]


def snippet(word):
    """Each word makes a text that the verdict cache has not seen."""
    code = f"```python\ngauge = tides.open({word!r})\n```"
    return f"### Open {word}\n\nSource: a.md\n\nOpens a gauge.\n\n{code}\n"


def jobs_of(stack, library):
    return query(stack, "library", library, IndexName="JobsByLibrary")


@pytest.fixture
def hold(hosted):
    """The judge keeps back its answers about the word "heldback" until `release` is set."""
    reached, release = threading.Event(), threading.Event()

    def answer(call):
        if b"heldback" in call.body:
            reached.set()
            release.wait(60)

    hosted.gemini.always = answer
    yield reached, release
    release.set()


def test_event_delivered_again_makes_one_job_one_execution_and_one_history_entry(hosted):
    stack = hosted.stack
    upload(stack, "questions/twice/tides.txt", QUESTIONS[0])
    repeat = upload_twice(stack, "uploads/twice/tides.txt", snippet("twice"))
    job = finished_job(stack, "/twice/tides")
    repeat()
    until(lambda: not depth(stack, stack.outputs["queueUrl"]))
    assert job["status"] == "succeeded"
    assert jobs_of(stack, "/twice/tides") == [job]
    assert len(query(stack, "pk", "LIBRARY#/twice/tides")) == 1
    assert [each["name"] for each in executions(stack)].count(job["jobId"]) == 1


def test_older_upload_that_finishes_last_does_not_become_the_latest(hosted, hold):
    stack, library, (reached, release) = hosted.stack, "/reverse/tides", hold
    upload(stack, f"questions{library}.txt", QUESTIONS[0])
    until(lambda: not depth(stack, stack.outputs["queueUrl"]))
    upload(stack, f"uploads{library}.txt", snippet("heldback"))
    assert reached.wait(60)
    upload(stack, f"uploads{library}.txt", snippet("newer") + "\n" + snippet("more"))

    def statuses():
        return [job["status"] for job in jobs_of(stack, library)]

    until(lambda: statuses() == ["running", "succeeded"])
    release.set()
    until(lambda: statuses() == ["succeeded", "succeeded"])
    older, newer = jobs_of(stack, library)
    (latest,) = (item for item in query(stack, "pk", "LATEST") if item["library"] == library)
    assert latest["jobId"] == newer["jobId"]
    file = read(stack, f"results{library}/latest.json")
    assert file == read(stack, newer["resultKey"]) != read(stack, older["resultKey"])


def test_daily_quota_holds_jobs_back_until_it_lifts_and_fails_none(hosted):
    stack = hosted.stack
    hosted.gemini.always = hosted.gemini.DAILY_QUOTA
    request(stack, "/quota/first", snippets=snippet("quota"), questions=QUESTIONS)
    (job,) = until(lambda: [job for job in jobs_of(stack, "/quota/first") if job.get("waiting")])
    assert (job["status"], job["waiting"]["cause"]["type"]) == ("running", "QuotaError")
    request(stack, "/quota/second", snippets=snippet("behind"), questions=QUESTIONS)
    hosted.gemini.always = None
    assert not result_of(stack, "/quota/first")["partial"]
    assert not result_of(stack, "/quota/second")["partial"]
    second = finished_job(stack, "/quota/second")
    (run,) = (each for each in executions(stack) if each["name"] == second["jobId"])
    assert run["startDate"] >= datetime.fromisoformat(job["waiting"]["until"])
    ended = {each["name"]: each["status"] for each in executions(stack)}
    assert ended[job["jobId"]] == "SUCCEEDED"
    assert f"{job['jobId']}-1" in ended


def test_sweep_fails_a_job_whose_execution_was_aborted(hosted, hold):
    stack = hosted.stack
    request(stack, "/aborted/tides", snippets=snippet("heldback too"), questions=QUESTIONS)
    assert hold[0].wait(60)
    (job,) = jobs_of(stack, "/aborted/tides")
    machine, arn = stack.client("stepfunctions"), execution_arn(stack, job["jobId"])
    machine.stop_execution(executionArn=arn)
    # The emulator stops an execution only between states.
    hold[1].set()
    until(lambda: run_sweep(stack) or jobs_of(stack, "/aborted/tides")[0]["error"], seconds=20)
    # Stopped inside a Parallel state, the emulator says FAILED where AWS says ABORTED.
    status = machine.describe_execution(executionArn=arn)["status"]
    assert finished_job(stack, "/aborted/tides")["error"]["type"] == f"Execution{status.title()}"


def test_no_state_carries_a_tenth_of_the_payload_limit_with_200_questions(hosted):
    stack = hosted.stack
    questions = [f"How do I open gauge {n}{', and then read it' * 10}?" for n in range(200)]
    request(stack, "/many/tides", snippets=snippet("many"), questions=questions)
    assert len(result_of(stack, "/many/tides")["questions"]) == 200
    arn = execution_arn(stack, finished_job(stack, "/many/tides")["jobId"])
    pages = stack.client("stepfunctions").get_paginator("get_execution_history")
    sizes = [
        len(json.dumps(event, default=str))
        for page in pages.paginate(executionArn=arn)
        for event in page["events"]
    ]
    print(f"{len(sizes)} events, the largest of {max(sizes)} bytes")
    assert max(sizes) < PAYLOAD_LIMIT / 10
