"""Counts what one score asks of AWS, on the local stack, and prices 1,000 of them.

The functions' calls are counted by botocore's client-side monitoring, which reports each to a
loopback port. Transitions come from the execution's history, and durations from the log.
"""

import json
import re
import socket
import threading
import time
from collections import Counter
from pathlib import Path

from c7score.local import LocalStack
from tests.e2e.stacks import finished_job, upload

EXAMPLES = Path(__file__).parents[2] / "examples"

# US dollars each, in us-east-1. docs/operations.md gives the sources.
PRICES = {
    "Step Functions transitions": 0.025 / 1e3,
    "Lambda GB-seconds": 0.00001667,
    "Lambda requests": 0.20 / 1e6,
    "S3 writes and lists": 0.005 / 1e3,
    "S3 reads": 0.0004 / 1e3,
    "DynamoDB write units": 0.625 / 1e6,
    "DynamoDB read units": 0.125 / 1e6,
    "SQS requests": 0.40 / 1e6,
    "EventBridge events": 1.00 / 1e6,
}
# A job's item is written to the table and to two indexes, and a new status moves it within one.
UNITS_A_WRITE = 4
_REPORT = re.compile(r"Billed Duration: (\d+) ms\s+Memory Size: (\d+) MB")


def listen(monitor, calls):
    while True:
        report = json.loads(monitor.recv(65536))
        if report["Type"] == "ApiCall":
            calls[report["Service"], report["Api"]] += 1


def score(stack, library):
    """Each library has its own words, so that no verdict comes from the cache."""
    for folder, name in (("questions", "tidewatch-questions.txt"), ("uploads", "tidewatch.txt")):
        text = re.sub("(?i)tide", library.split("/")[-1], (EXAMPLES / name).read_text())
        upload(stack, f"{folder}{library}.txt", text.encode())
    job = finished_job(stack, library)
    assert job["status"] == "succeeded", job
    # The dispatcher is woken once more after the job has ended.
    time.sleep(4)
    return job["jobId"]


def invocations(stack):
    reports = _REPORT.findall(stack.logs_by_source()[stack.outputs["logGroup"]])
    seconds = sum(int(ms) / 1000 * int(megabytes) / 1024 for ms, megabytes in reports)
    return Counter({"Lambda requests": len(reports), "Lambda GB-seconds": seconds})


def transitions(stack, job_id):
    machine = stack.outputs["stateMachineArn"].replace(":stateMachine:", ":execution:")
    history = stack.client("stepfunctions").get_paginator("get_execution_history")
    kinds = history.paginate(executionArn=f"{machine}:{job_id}").search("events[].type")
    # AWS also bills an execution's start and its end.
    return sum(kind.endswith("StateEntered") for kind in kinds) + 2


def billed(calls, verdicts):
    # The two uploads, and a send, a receive and a delete for each one's notification.
    units = Counter({"S3 writes and lists": 2, "SQS requests": 6})
    units["DynamoDB write units"] = units["DynamoDB read units"] = verdicts
    for (service, call), count in calls.items():
        reads = call.startswith(("Get", "Head", "Query"))
        if service == "S3":
            units["S3 reads" if reads else "S3 writes and lists"] += count
        elif service == "DynamoDB" and reads:
            units["DynamoDB read units"] += count
        elif service == "DynamoDB" and not call.startswith("Batch"):
            units["DynamoDB write units"] += count * UNITS_A_WRITE
        elif service == "SQS":
            # Lambda's own poller receives and deletes what is sent.
            units["SQS requests"] += count * (3 if call.startswith("Send") else 1)
        elif service == "EventBridge":
            units["EventBridge events"] += count
    return units


def cached_verdicts(stack):
    dynamodb = stack.client("dynamodb")
    (name,) = [name for name in dynamodb.list_tables()["TableNames"] if "Verdict" in name]
    return dynamodb.scan(TableName=name, Select="COUNT")["Count"]


def main():
    calls = Counter()
    monitor = socket.socket(type=socket.SOCK_DGRAM)
    monitor.bind(("127.0.0.1", 0))
    threading.Thread(target=listen, args=[monitor, calls], daemon=True).start()
    host, port = monitor.getsockname()
    environment = {"AWS_CSM_ENABLED": "true", "AWS_CSM_HOST": host, "AWS_CSM_PORT": str(port)}
    with LocalStack(parameters={"Judge": "embedded"}, environment=environment) as stack:
        events = stack.client("events")
        for rule in events.list_rules()["Rules"]:
            # The sweep costs the same however many scores there are.
            events.disable_rule(Name=rule["Name"])
        score(stack, "/cold/wave")
        calls.clear()
        used, cached = invocations(stack), cached_verdicts(stack)
        job_id = score(stack, "/warm/swell")
        units = billed(calls, cached_verdicts(stack) - cached) + (invocations(stack) - used)
        units["Step Functions transitions"] = transitions(stack, job_id)
    print("| item | one score | USD for 1,000 |\n|---|--:|--:|")
    for item, price in PRICES.items():
        print(f"| {item} | {units[item]:.3g} | {1000 * units[item] * price:.3f} |")
    print(f"| total | | {1000 * sum(units[item] * price for item, price in PRICES.items()):.2f} |")


if __name__ == "__main__":
    main()
