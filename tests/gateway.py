"""Plays API Gateway's part, for tests that call the API in process."""

import io
import json
import zipfile
from types import SimpleNamespace

from c7score.cloud.api.app import serve
from c7score.cloud.intake.requests import draft, record
from c7score.cloud.replay.pages import resume

QUESTIONS = ["How do I open a gauge?", "How do I read a level?"]
WEIGHTS = {"question": 0.5, "llm": 0.5, "formatting": 0, "metadata": 0, "initialization": 0}
SNIPPETS = """### Open a gauge

Source: https://example.org/gauges.md

Opens a gauge and reads its level.

```python
import tidewatch

gauge = tidewatch.open("dover")
print(gauge.level(unit="m"), gauge.name)
```
"""


def wheel(version, function="open"):
    """The library that SNIPPETS documents. With another `function`, their example is broken."""
    files = {
        "tidewatch/__init__.py": f"def {function}(station): ...\n",
        f"tidewatch-{version}.dist-info/METADATA": f"Name: tidewatch\nVersion: {version}\n",
    }
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, text in files.items():
            archive.writestr(zipfile.ZipInfo(name), text)
    return packed.getvalue()


def answer_key(quote='tidewatch.open("dover")'):
    """It pins the first of QUESTIONS, by default to the example in SNIPPETS."""
    return f"[[answers]]\nquestion = {json.dumps(QUESTIONS[0])}\nquote = {json.dumps(quote)}\n"


def submit(service, library, **details):
    """Record a job as the API does, without queueing it."""
    return record(service, draft(service, library, **details))


class Gateway:
    def __init__(self, cloud):
        self.cloud = cloud
        make = cloud.client("sqs").create_queue
        names = ("replay_queue", "dead_letter_queue")
        cloud.resize(**{name: make(QueueName=name)["QueueUrl"] for name in names})

    def call(self, method, path, body=None, query=None, headers=None):
        event = {
            "httpMethod": method,
            "path": path,
            "headers": headers,
            "queryStringParameters": {name: str(value) for name, value in (query or {}).items()},
            "body": body if body is None or isinstance(body, str) else json.dumps(body),
            "requestContext": {"stage": "v1"},
        }
        reply = serve(self.cloud.service, event, SimpleNamespace(aws_request_id="request"))
        return SimpleNamespace(
            status=reply["statusCode"], json=json.loads(reply["body"]), raw=reply
        )

    def get(self, path, **query):
        return self.call("GET", path, query=query)

    def post(self, path, body, key=None):
        return self.call("POST", path, body, headers={"Idempotency-Key": key} if key else None)

    def score(self, library="/acme/tide", key=None, **more):
        body = {"library": library, "snippets": SNIPPETS, "questions": QUESTIONS} | more
        reply = self.post("/scores", body, key)
        assert reply.status == 202, reply.json
        return reply.json["jobId"]

    def replay(self, key=None, **body):
        reply = self.post("/replays", body, key)
        assert reply.status == 202, reply.json
        return reply.json["jobIds"]

    def job(self, job_id):
        return self.get(f"/jobs/{job_id}").json

    def drain(self, name):
        """Take every message off a queue, named as in `Service`."""
        queue = getattr(self.cloud.service, name)
        while messages := queue.receive(wait=0):
            for message in messages:
                yield message.body
                queue.delete(message)

    def turn_pages(self, deliveries=1):
        for body in self.drain("replay_queue"):
            for _ in range(deliveries):
                resume(self.cloud.service, body)
