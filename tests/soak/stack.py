"""The deployed stack: the services in memory, wired to the handlers as the template says."""

import json
import re
from contextlib import suppress
from urllib.parse import quote_plus

from tests.soak.clock import Lock, Unsupported
from tests.soak.faults import Network
from tests.soak.functions import Functions
from tests.soak.machine import StepFunctions
from tests.soak.messaging import SQS, EventBridge
from tests.soak.paths import StateError
from tests.soak.storage import S3, DynamoDB
from tests.soak.template import ROOT

UPLOADS, RESULTS, DEAD_LETTERS = "UploadBucket", "ResultBucket", "DeadLetterQueue"
# No more than the machine retries a crash, so that random faults never excuse a failed job.
FAULTY_TRIES = 2
FATES = {None: 96, "stopped": 2, "cut off": 2}
REPEATED_NOTIFICATIONS = 0.25


class Stack:
    def __init__(self, clock, random, template, fault_rate):
        self._clock, self._random, self._fault_rate = clock, random, fault_rate
        (machine,) = template.resources("AWS::Serverless::StateMachine").values()
        definition = json.loads((ROOT / machine["DefinitionUri"]).read_text())
        self._substitutions = machine["DefinitionSubstitutions"]
        bucket = template.resources("AWS::S3::Bucket")[UPLOADS]
        self._notifications = bucket["NotificationConfiguration"]["QueueConfigurations"]
        self._gateway = Lock(clock)
        self.functions = Functions(clock, template)
        self.s3 = S3(clock, random)
        self.table = DynamoDB(clock, template.resources("AWS::DynamoDB::Table"))
        self.sqs = SQS(clock, random, template.resources("AWS::SQS::Queue"))
        self.bus = EventBridge()
        self.machine = StepFunctions(clock, random, definition, self._run_task)
        services = {"s3": self.s3, "dynamodb": self.table, "sqs": self.sqs, "events": self.bus}
        services["stepfunctions"] = self.machine
        self.network = Network(clock, random, services, fault_rate)
        self._fates = {}
        self.stopped = set()
        """The jobs whose execution an operator stopped."""
        for name, source in self.functions.triggers("SQS"):
            for _ in range(source.get("ScalingConfig", {}).get("MaximumConcurrency", 2)):
                clock.spawn(self._poll, name, source)
        for name, source in self.functions.triggers("Schedule"):
            clock.spawn(self._schedule, name, source["Schedule"])

    def upload(self, key, body):
        version = self.s3.put_object({"Bucket": UPLOADS, "Key": key, "Body": body})["VersionId"]
        file = {"key": quote_plus(key, safe="/"), "versionId": version}
        record = {
            "eventName": "ObjectCreated:Put",
            "s3": {"bucket": {"name": UPLOADS}, "object": file},
        }
        for each in self._notifications:
            if key.startswith(each["Filter"]["S3Key"]["Rules"][0]["Value"]):
                queue, message = self.sqs.queues[each["Queue"]], json.dumps({"Records": [record]})
                queue.send(message)
                if self._random.random() < REPEATED_NOTIFICATIONS:
                    queue.send(message, self._random.uniform(0, 120))

    def post(self, path, body, key):
        """Return the status and the body of the API's answer."""
        routes = self.functions.triggers("Api")
        name = next(name for name, route in routes if route["Path"] == path)
        event = {
            "httpMethod": "POST",
            "path": path,
            "headers": {"Idempotency-Key": key},
            "body": body if isinstance(body, str) else json.dumps(body),
            "requestContext": {"stage": "v1"},
        }
        # Powertools keeps the current request in its router, which has one copy in this process.
        with self._gateway:
            try:
                reply = self.functions.invoke(name, event)
            except StateError:
                return 502, {}
        return reply["statusCode"], json.loads(reply["body"])

    def is_idle(self):
        queues = (queue for name, queue in self.sqs.queues.items() if name != DEAD_LETTERS)
        return not (
            any(queue.messages for queue in queues)
            or any(each.status == "RUNNING" for each in self.machine.executions.values())
            or any(job["status"] in ("queued", "running") for job in self.table.jobs.values())
        )

    def _run_task(self, function, payload, execution, retries):
        name = self._substitutions.get(function, function)
        if execution.name not in self._fates:
            (self._fates[execution.name],) = self._random.choices(list(FATES), FATES.values())
        fate = self._fates[execution.name]
        if fate == "stopped":
            execution.end("ABORTED")
            self.stopped.add(payload["jobId"])
        faults = retries < FAULTY_TRIES and fate is None
        draw = self._random.random() if faults else 1
        if draw < self._fault_rate / 2:
            raise StateError("Lambda.TooManyRequestsException")
        # AWS is down until the step's retries are spent, and is back for the step that records it.
        cut_off = fate == "cut off" and "error" not in payload
        output = self.functions.invoke(name, payload, faults=faults, cut_off=cut_off)
        if draw < self._fault_rate:
            raise StateError("Lambda.ServiceException", "the function ran, but its reply was lost")
        return output

    def _poll(self, name, source):
        queue = self.sqs.queues[source["Queue"]]
        while True:
            if not (messages := queue.receive(source["BatchSize"])):
                continue
            records = [{"messageId": each.id, "body": each.body} for each in messages]
            # A page of a replay is hundreds of calls, and would never get through them all.
            # Batches get no such rest, so some of their messages become dead letters.
            faults = source["BatchSize"] > 1 or messages[0].receives <= FAULTY_TRIES
            with suppress(StateError):
                reply = self.functions.invoke(name, {"Records": records}, faults=faults) or {}
                failed = {each["itemIdentifier"] for each in reply.get("batchItemFailures", [])}
                for message in messages:
                    if message.id not in failed:
                        queue.delete(message.id)

    def _schedule(self, name, expression):
        if not (minutes := re.fullmatch(r"rate\((\d+) minutes?\)", expression)):
            raise Unsupported(f"the template uses the schedule {expression}")

        def invoke():
            with suppress(StateError):
                self.functions.invoke(name, {})

        while True:
            self._clock.sleep(60 * int(minutes[1]))
            self._clock.spawn(invoke)
