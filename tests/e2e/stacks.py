"""What a user does to a running stack: upload, ask for a job, wait and read."""

import json
import time

import boto3
from boto3.dynamodb.types import TypeDeserializer

from c7score.cloud.models.messages import JobQueued
from c7score.cloud.service import Resources, Service
from c7score.settings import Settings
from tests.gateway import submit

PATIENCE_SECONDS = 180


def upload(stack, key, body):
    stack.client("s3").put_object(Bucket=stack.outputs["uploadBucket"], Key=key, Body=body)


def upload_library(stack, library, snippets, questions):
    # Questions first: alone they start nothing, so there is one job however slow the machine is.
    upload(stack, f"questions{library}.txt", questions.read_bytes())
    upload(stack, f"uploads{library}.txt", snippets.read_bytes())


def read(stack, key):
    reply = stack.client("s3").get_object(Bucket=stack.outputs["resultBucket"], Key=key)
    return json.load(reply["Body"])


def query(stack, attribute, value, **index):
    items = stack.client("dynamodb").query(
        TableName=stack.outputs["table"],
        KeyConditionExpression="#key = :value",
        ExpressionAttributeNames={"#key": attribute},
        ExpressionAttributeValues={":value": {"S": value}},
        **index,
    )["Items"]
    return [TypeDeserializer().deserialize({"M": item}) for item in items]


def finished_job(stack, library):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        jobs = query(stack, "library", library, IndexName="JobsByLibrary")
        if jobs and all(job["status"] in {"succeeded", "failed"} for job in jobs):
            (job,) = jobs
            return job
        assert time.monotonic() < deadline, f"{library} did not finish: {jobs}"
        time.sleep(0.2)


def request(stack, library, *, judge="gemini", **details):
    """Record a job and queue it."""
    outputs = stack.outputs
    resources = Resources(
        upload_bucket=outputs["uploadBucket"],
        result_bucket=outputs["resultBucket"],
        table=outputs["table"],
        verdict_table="",
    )
    session = boto3.Session("test", "test", region_name=outputs["region"])
    service = Service(resources, Settings(judge=judge), session, outputs["endpoint"])
    message = JobQueued(job_id=submit(service, library, **details).job_id).model_dump_json()
    stack.client("sqs").send_message(QueueUrl=outputs["queueUrl"], MessageBody=message)


def result_of(stack, library):
    job = finished_job(stack, library)
    assert (job["status"], job["error"]) == ("succeeded", None)
    return read(stack, job["resultKey"])
