"""The service's adapters over moto, in process. The tables are made from template.yaml."""

import json
from functools import cache
from io import BytesIO
from pathlib import Path
from urllib.parse import quote_plus, urlsplit

import boto3
import pytest
from botocore.awsrequest import AWSResponse
from moto.moto_api._internal.models import moto_api_backend
from moto.server import DomainDispatcherApplication, ThreadedMotoServer, create_backend_app
from samtranslator.yaml_helper import yaml_parse
from urllib3 import HTTPResponse
from werkzeug.test import EnvironBuilder, run_wsgi_app

from c7score.cloud.intake.dispatch import dispatch
from c7score.cloud.models.messages import JobRef
from c7score.cloud.service import Resources, Service
from c7score.cloud.steps.finish import publish
from c7score.cloud.steps.ingest import ingest
from c7score.cloud.steps.tasks import open_run, run_step
from c7score.judges.protocol import Retrieval
from c7score.options import Metric
from c7score.pipeline.steps import CHECK, Task
from c7score.results import QuestionResult, StepResult
from c7score.settings import Settings
from tests.gateway import SNIPPETS

TEMPLATE = Path(__file__).parents[3] / "template.yaml"


def _verdicts(retrievals, score):
    questions = [
        QuestionResult(question=r.question, score=score, explanation="", status="answered")
        for r in retrievals
    ]
    return StepResult(metric=Metric.QUESTION, score=score, questions=questions)


@cache
def _tables():
    declared = yaml_parse(TEMPLATE.read_text())["Resources"]
    set_afterwards = ("TimeToLiveSpecification", "PointInTimeRecoverySpecification")
    return [
        {"TableName": name}
        | {k: v for k, v in declared[name]["Properties"].items() if k not in set_afterwards}
        for name in ("Table", "VerdictTable")
    ]


class Cloud:
    """Plays the parts of S3's notifications, the state machine and the judge."""

    def __init__(self, session, endpoint):
        self.session = session
        self.endpoint = endpoint
        self.s3 = self.client("s3")
        for bucket in ("uploads", "results"):
            self.s3.create_bucket(Bucket=bucket)
        self.s3.put_bucket_versioning(
            Bucket="uploads", VersioningConfiguration={"Status": "Enabled"}
        )
        dynamodb = self.client("dynamodb")
        for table in _tables():
            dynamodb.create_table(**table)
        self.machine = self.client("stepfunctions").create_state_machine(
            name="score",
            definition=json.dumps({"StartAt": "End", "States": {"End": {"Type": "Succeed"}}}),
            roleArn="arn:aws:iam::123456789012:role/score",
        )["stateMachineArn"]
        make_queue = self.client("sqs").create_queue
        resources = Resources(
            queue=make_queue(QueueName="intake")["QueueUrl"],
            waiting_queue=make_queue(QueueName="waiting")["QueueUrl"],
            max_running_jobs=50,
            upload_bucket="uploads",
            result_bucket="results",
            table="Table",
            verdict_table="VerdictTable",
            state_machine=self.machine,
        )
        self.service = Service(resources, Settings(judge="embedded"), session, endpoint)

    def configure(self, environment, **secrets):
        """Redeploy with these variables, and with these texts in Secrets Manager."""
        store = self.client("secretsmanager").create_secret
        arns = {name: store(Name=name, SecretString=text)["ARN"] for name, text in secrets.items()}
        settings = Settings.from_environment({"C7SCORE_JUDGE": "embedded"} | environment)
        resources = self.service.resources.model_copy(update=arns)
        self.service = Service(resources, settings, self.session, self.endpoint)

    def resize(self, **changes):
        """Redeploy with other values in `Resources`."""
        resources = self.service.resources.model_copy(update=changes)
        self.service = Service(resources, self.service.settings, self.session, self.endpoint)

    def pump(self):
        """Deliver what the service has sent to its own intake queue."""
        intake = self.service.queue
        while messages := intake.receive(wait=0):
            for message in messages:
                self.deliver(message.body)
                intake.delete(message)

    def client(self, name):
        return self.session.client(name, endpoint_url=self.endpoint)

    def upload(self, key, body=None):
        """Return the notification that S3 would send."""
        body = body or (SNIPPETS if key.startswith("uploads/") else "How do I open a gauge?")
        version = self.s3.put_object(Bucket="uploads", Key=key, Body=body)["VersionId"]
        file = {"key": quote_plus(key, safe="/"), "versionId": version}
        record = {
            "eventName": "ObjectCreated:Put",
            "s3": {"bucket": {"name": "uploads"}, "object": file},
        }
        return json.dumps({"Records": [record]})

    def deliver(self, *messages):
        return [job for message in messages for job in dispatch(self.service, message)]

    def measure(self, job_id, score=50.0):
        """Run every step but the last, with `score` as each of the judge's verdicts."""
        fanout = ingest(self.service, JobRef(job_id=job_id))
        run = open_run(self.service, job_id)
        run.do(CHECK)
        for batch in (ref.batch for ref in fanout.batches):
            found = run.store.load(f"retrievals/{batch}", list[list[Retrieval]])
            run.save(Task(Metric.QUESTION, batch), [_verdicts(each, score) for each in found])
        if fanout.llm:
            rated = StepResult(metric=Metric.LLM, score=score)
            run.save(Task(Metric.LLM), [rated] * len(run.plan.headers))
        for task in run.plan.tasks:
            if task.step not in (CHECK.step, Metric.QUESTION, Metric.LLM):
                run.do(task)

    def run_every_step(self, job_id):
        """With the stack's own judge. Return the result."""
        ingest(self.service, JobRef(job_id=job_id))
        for task in open_run(self.service, job_id).plan.tasks:
            run_step(self.service, JobRef(job_id=job_id), *task)
        self.publish(job_id)
        return self.read(self.service.jobs.get(job_id).result_key)

    def publish(self, job_id):
        publish(self.service, JobRef(job_id=job_id))

    def run(self, job_id, score=50.0):
        self.measure(job_id, score)
        self.publish(job_id)

    def read(self, key):
        return json.load(self.s3.get_object(Bucket="results", Key=key)["Body"])

    def executions(self):
        reply = self.client("stepfunctions").list_executions(stateMachineArn=self.machine)
        return [execution["name"] for execution in reply["executions"]]

    def history(self, library):
        items = self.client("dynamodb").query(
            TableName="Table",
            KeyConditionExpression="pk = :pk",
            ExpressionAttributeValues={":pk": {"S": f"LIBRARY#{library}"}},
        )["Items"]
        return [item["jobId"]["S"] for item in items]

    def latest(self, library):
        """Return the winner's job id, having checked that latest.json is its result."""
        entry = self.service.scoreboard.latest(library)
        assert self.read(f"results{library}/latest.json") == self.read(entry.result_key)
        return entry.job_id


@pytest.fixture(scope="session")
def moto_endpoint():
    server = ThreadedMotoServer("127.0.0.1", port=0, verbose=False)
    server.start()
    yield "http://{}:{}".format(*server.get_host_and_port())
    server.stop()


@pytest.fixture(scope="session")
def aws_session(moto_endpoint):
    """Shared, because a session loads each service's description once."""
    session = boto3.Session("test", "test", region_name="us-east-1")
    application = DomainDispatcherApplication(create_backend_app)

    def answer(request, **_):
        """Call moto directly: its server opens a connection and a thread for each request."""
        if not request.url.startswith(f"{moto_endpoint}/"):
            return None
        url = urlsplit(request.url)
        body = request.body.read() if hasattr(request.body, "read") else request.body
        sent = {k: v.decode() if isinstance(v, bytes) else v for k, v in request.headers.items()}
        built = EnvironBuilder(
            url.path, moto_endpoint, url.query, request.method, headers=sent, data=body
        )
        chunks, status, headers = run_wsgi_app(application, built.get_environ(), buffered=True)
        raw = HTTPResponse(BytesIO(b"".join(chunks)), preload_content=False)
        return AWSResponse(request.url, int(status[:3]), dict(headers), raw)

    def without_waiting(params, **_):
        """Moto shows every message at once, so the usual poll only adds a second."""
        if params.get("WaitTimeSeconds") == 1:
            params["WaitTimeSeconds"] = 0

    session.events.register_last("before-send", answer)
    session.events.register("provide-client-params.sqs.ReceiveMessage", without_waiting)
    return session


@pytest.fixture
def cloud(aws_session, moto_endpoint):
    yield Cloud(aws_session, moto_endpoint)
    moto_api_backend.reset()


@pytest.fixture
def on_write(aws_session):
    """Call `hook(operation, parameters)` before each write by a client that opens after this."""
    hooks = []

    def before(params, model, **_):
        if model.name in {"PutObject", "PutItem", "UpdateItem", "StartExecution"}:
            for hook in hooks:
                hook(model.name, params)

    aws_session.events.register("provide-client-params", before)
    yield hooks.append
    aws_session.events.unregister("provide-client-params", before)
