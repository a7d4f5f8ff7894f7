"""What tests of delivery do to a running stack: repeat its events, and look at its executions."""

import json
import time
from urllib.parse import quote_plus

from tests.e2e.stacks import PATIENCE_SECONDS


def upload_twice(stack, key, body):
    """Upload once, and send a second copy of S3's notification. Returns a way to send more."""
    bucket = stack.outputs["uploadBucket"]
    version = stack.client("s3").put_object(Bucket=bucket, Key=key, Body=body)["VersionId"]
    file = {"key": quote_plus(key, safe="/"), "versionId": version}
    record = {"eventName": "ObjectCreated:Put", "s3": {"bucket": {"name": bucket}, "object": file}}

    def repeat():
        message = json.dumps({"Records": [record]})
        stack.client("sqs").send_message(QueueUrl=stack.outputs["queueUrl"], MessageBody=message)

    repeat()
    return repeat


def until(look, seconds=PATIENCE_SECONDS, every=0.1):
    deadline = time.monotonic() + seconds
    while not (seen := look()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(every)
    return seen


def depth(stack, url):
    reply = stack.client("sqs").get_queue_attributes(QueueUrl=url, AttributeNames=["All"])
    counts = reply["Attributes"].items()
    return sum(int(count) for name, count in counts if name.startswith("ApproximateNumberOf"))


def execution_arn(stack, job_id):
    return f"{stack.outputs['stateMachineArn'].replace(':stateMachine:', ':execution:')}:{job_id}"


def executions(stack):
    pages = stack.client("stepfunctions").get_paginator("list_executions")
    found = pages.paginate(stateMachineArn=stack.outputs["stateMachineArn"])
    return [execution for page in found for execution in page["executions"]]


def run_sweep(stack):
    functions = stack.client("lambda")
    names = (each["FunctionName"] for each in functions.list_functions()["Functions"])
    reply = functions.invoke(FunctionName=next(name for name in names if "Sweep" in name))
    assert "FunctionError" not in reply, reply["Payload"].read()
