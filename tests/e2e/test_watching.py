"""What an operator sees of a job: its event, its log lines and its metric."""

import json
import time
from functools import partial
from pathlib import Path

import pytest

from tests.e2e.stacks import finished_job, read, upload_library

EXAMPLES = Path(__file__).parents[2] / "examples"
LIBRARY = "/watched/tidewatch"


@pytest.fixture(scope="module")
def listener(stack):
    sqs, events, bus = stack.client("sqs"), stack.client("events"), stack.outputs["eventBusName"]
    url = sqs.create_queue(QueueName="listener")["QueueUrl"]
    arn = sqs.get_queue_attributes(QueueUrl=url, AttributeNames=["All"])["Attributes"]["QueueArn"]
    allow = {
        "Effect": "Allow",
        "Principal": {"Service": "events.amazonaws.com"},
        "Action": "sqs:SendMessage",
        "Resource": arn,
    }
    policy = json.dumps({"Version": "2012-10-17", "Statement": [allow]})
    sqs.set_queue_attributes(QueueUrl=url, Attributes={"Policy": policy})
    pattern = {"source": ["c7score"], "detail": {"results": {"library": [LIBRARY]}}}
    events.put_rule(Name="watched", EventBusName=bus, EventPattern=json.dumps(pattern))
    events.put_targets(Rule="watched", EventBusName=bus, Targets=[{"Id": "queue", "Arn": arn}])
    return url


@pytest.fixture(scope="module")
def job(stack, listener):
    upload_library(stack, LIBRARY, EXAMPLES / "tidewatch.txt", EXAMPLES / "tidewatch-questions.txt")
    return finished_job(stack, LIBRARY)


def logged(stack, wanted, seconds=30):
    """The functions' JSON lines, once one of them is `wanted`. A call logs only when it ends."""
    deadline = time.monotonic() + seconds
    while True:
        text = stack.logs_by_source()[stack.outputs["logGroup"]]
        lines = [json.loads(line) for line in text.splitlines() if line.startswith("{")]
        if any(map(wanted, lines)):
            return lines
        assert time.monotonic() < deadline
        time.sleep(0.5)


def is_from(function, job_id, line):
    return line.get("job_id") == job_id and f"-{function}-" in line.get("function_name", "")


def test_listener_hears_where_the_result_is(stack, listener, job):
    (message,) = stack.client("sqs").receive_message(QueueUrl=listener, WaitTimeSeconds=20)[
        "Messages"
    ]
    event = json.loads(message["Body"])
    detail = event["detail"]
    assert (event["detail-type"], detail["jobId"]) == ("Score Ready", job["jobId"])
    assert detail["results"][0]["averageScore"] == read(stack, detail["key"])["averageScore"]


def test_job_id_finds_every_step_and_the_metric(stack, job):
    metrics = ("Question", "Llm", "Formatting", "Metadata", "Initialization")
    # The emulator gathers each function's lines on its own, so they arrive in any order.
    for name in ("Ingest", "Check", *metrics, "Advice", "Aggregate"):
        logged(stack, partial(is_from, f"{name}Function", job["jobId"]))
    lines = logged(stack, lambda line: "JobsSucceeded" in line and line["job_id"] == job["jobId"])
    assert all("job_id" in line for line in lines if line.get("message", "").startswith("step "))
    ours = [line for line in lines if line.get("job_id") == job["jobId"]]
    (metric,) = [line for line in ours if "JobsSucceeded" in line]
    (declared,) = metric["_aws"]["CloudWatchMetrics"]
    # The alarms watch this namespace and this dimension.
    assert (declared["Namespace"], declared["Dimensions"]) == ("c7score", [["service"]])


def test_schedule_calls_the_sweep(stack):
    deadline = time.monotonic() + 90
    while not any(
        "EventBridge" in line and "SweepFunction" in line
        for line in stack.logs_by_source()["ministack"].splitlines()
    ):
        assert time.monotonic() < deadline
        time.sleep(1)
