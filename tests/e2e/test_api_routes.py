"""Every route and each kind of replay, over signed HTTP."""

import json
import time
from dataclasses import replace
from datetime import UTC, datetime

import httpx
import pytest
from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials

from c7score.sources.files import read_file
from tests.e2e.stacks import PATIENCE_SECONDS, finished_job, upload
from tests.gateway import QUESTIONS, SNIPPETS, WEIGHTS
from tests.standins.gemini import Gemini


class Api:
    def __init__(self, outputs):
        self.url = outputs["apiUrl"].rstrip("/")
        self.signer = SigV4Auth(Credentials("test", "test"), "execute-api", outputs["region"])

    def send(self, method, path, body=None, headers=None, **query):
        url = str(httpx.URL(self.url + path, params=query))
        request = AWSRequest(method, url, headers, b"" if body is None else json.dumps(body))
        self.signer.add_auth(request)
        signed = dict(request.headers)
        return httpx.request(method, url, headers=signed, content=request.body, timeout=60)

    def get(self, path, **query):
        return self.send("GET", path, **query).raise_for_status().json()

    def post(self, path, body, status=202, headers=None):
        reply = self.send("POST", path, body, headers)
        assert reply.status_code == status, reply.text
        return reply.json()

    def score(self, library, **more):
        body = {"library": library, "snippets": SNIPPETS, "questions": QUESTIONS} | more
        return self.post("/scores", body)["jobId"]

    def ended(self, job_id):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while (job := self.get(f"/jobs/{job_id}"))["status"] in {"queued", "running"}:
            assert time.monotonic() < deadline, job
            time.sleep(0.3)
        return job

    def result(self, job_id):
        job = self.ended(job_id)
        assert (job["status"], job["error"]) == ("succeeded", None)
        return job["result"]

    def replay(self, **body):
        """The new jobs, once they have ended, by the job that each repeats."""
        jobs = [self.ended(each) for each in self.post("/replays", body)["jobIds"]]
        if jobs and jobs[0]["kind"] == "replay":
            jobs = [self.ended(each) for each in jobs[0]["result"]["jobIds"]]
        return {job["replayOf"] or job["jobId"]: job for job in jobs}

    def upload(self, data, **body):
        form = self.post("/uploads", body, 200)
        sent = httpx.post(form["url"], data=form["fields"], files={"file": data}, timeout=60)
        assert sent.is_success, sent.text
        return form["key"]


@pytest.fixture
def api(hosted):
    return Api(hosted.stack.outputs)


def test_a_score_is_made_once_and_appears_in_every_list(api):
    body = {"library": "/api/listed", "snippets": SNIPPETS, "questions": QUESTIONS}
    key = {"Idempotency-Key": "listed"}
    job_id = api.post("/scores", body, headers=key)["jobId"]
    assert api.post("/scores", body, headers=key) == {"jobId": job_id}
    other = api.post("/scores", body | {"library": "/api/other"}, 422, key)
    assert other["error"] == "IdempotencyError"
    result = api.result(job_id)
    (entry,) = api.get("/history", library="/api/listed")["items"]
    assert (entry["jobId"], entry["fingerprint"]) == (job_id, result["method"]["fingerprint"])
    assert entry in api.get("/libraries", limit=100)["items"]
    assert api.get("/jobs", status="succeeded", limit=1)["items"][0]["jobId"] == job_id


def test_errors_are_json_with_their_status(api):
    assert api.send("GET", "/jobs/unknown").status_code == 404
    assert "not an object" in api.post("/scores", [], 400)["message"]
    huge = {"library": "/api/huge", "snippets": "x" * 5_000_000}
    assert "/uploads" in api.post("/scores", huge, 413)["message"]
    undeployed = {"failed": True, "options": {"judge": "openai"}}
    assert "not deployed" in api.post("/replays", undeployed, 422)["message"]


def test_qa_answers_and_passes_on_throttling(api, hosted):
    body = {"question": "How do I open the gauge at Dover?", "context": SNIPPETS}
    hosted.gemini.script.append(Gemini.throttled(30))
    assert api.post("/qa", body, 429)["error"] == "ThrottledError"
    answer = api.post("/qa", body, 200)
    assert (answer["score"] > 0, answer["judge"]) == (True, "gemini")


def test_a_comparison_is_replayed_after_context7_has_changed(api, hosted, examples):
    entries = [
        replace(each, title=f"Guide: {each.title}")
        for each in read_file(examples / "tidewatch.txt").entries
    ]
    libraries = {"/whole/tidewatch": entries, "/part/tidewatch": entries[-1:]}
    hosted.context7.libraries |= libraries
    body = {"libraries": list(libraries), "questions": QUESTIONS}
    job_id = api.post("/comparisons", body)["jobId"]
    first = api.result(job_id)
    assert [each["library"] for each in first["results"]] == list(libraries)
    hosted.context7.libraries["/whole/tidewatch"] = entries[:1]
    hosted.context7.requests.clear()
    assert api.replay(jobId=job_id)[job_id]["result"]["questions"] == first["questions"]
    assert not hosted.context7.requests


def test_an_upload_is_replayed_by_id_library_and_time(api, hosted):
    stack, gemini = hosted.stack, hosted.gemini
    since = datetime.now(UTC).isoformat()
    upload(stack, "questions/api/again.txt", "\n".join(QUESTIONS))
    key = api.upload(SNIPPETS.replace("dover", "calais").encode(), library="/api/again")
    job_id = finished_job(stack, "/api/again")["jobId"]
    first = api.result(job_id)
    until = datetime.now(UTC).isoformat()
    upload(stack, key, "<html>overwritten</html>")

    table = stack.client("dynamodb")
    (cache,) = (
        name
        for name in table.list_tables()["TableNames"]
        if name != stack.outputs["table"] and "verdict" in name.lower()
    )
    for item in table.scan(TableName=cache)["Items"]:
        table.delete_item(TableName=cache, Key={"pk": item["pk"]})
    gemini.requests.clear()
    weighed = api.replay(jobId=job_id, options={"weights": WEIGHTS})[job_id]["result"]
    assert not gemini.requests
    assert weighed["scores"] == first["scores"]
    mean = (first["scores"]["question"] + first["scores"]["llm"]) / 2
    assert weighed["averageScore"] == pytest.approx(mean)

    ranged = api.replay(since=since, until=until, options={"model": "gemini-other"})
    assert list(ranged) == [job_id]
    assert ranged[job_id]["result"]["usage"]["judgeCalls"] == len(gemini.requests) > 0
    assert all("gemini-other" in each.path for each in gemini.requests)

    again = api.replay(library="/api/again")
    assert again.pop(job_id)["result"]["scores"] == first["scores"]
    assert [job["status"] for job in again.values()] == ["failed"]


def test_a_job_that_failed_in_a_judge_outage_succeeds_when_replayed(api, hosted):
    # With so long a Retry-After, only the state machine retries, and not each call as well.
    hosted.gemini.always = replace(Gemini.UNAVAILABLE, headers={"Retry-After": "600"})
    job_id = api.score("/api/outage", snippets=SNIPPETS.replace("dover", "brest"))
    job = api.ended(job_id)
    assert (job["status"], job["error"]["type"]) == ("failed", "TransientError")
    hosted.gemini.always = None
    again = api.replay(failed=True)[job_id]
    assert again["status"] == "succeeded"
    assert [each["jobId"] for each in api.get("/history", library="/api/outage")["items"]] == [
        again["jobId"]
    ]


def test_a_dead_letter_is_replayed_by_a_job_of_its_own(api, hosted):
    job_id = api.score("/api/dead", snippets="<html>not snippets</html>")
    assert api.ended(job_id)["status"] == "failed"
    queue = hosted.stack.outputs["deadLetterQueueUrl"]
    sqs = hosted.stack.client("sqs")
    sqs.send_message(QueueUrl=queue, MessageBody=json.dumps({"jobId": job_id}))
    again = api.replay(deadLetters=True)[job_id]
    assert (again["replayOf"], again["error"]) == (job_id, api.ended(job_id)["error"])
    assert "Messages" not in sqs.receive_message(QueueUrl=queue)


def test_a_20_mb_upload_is_scored_and_read_back(api):
    # Few and long, since the time of a job follows the number of snippets more than their size.
    data = "\n--------------------------------\n\n".join(
        f"### Gauge {n}\n\nSource: https://example.org/{n}\n\n"
        f"Reads gauge {n}.\n\n```console\ngauge --id {n} --table {str(n).zfill(4) * 10_500}\n```\n"
        for n in range(500)
    ).encode()
    assert len(data) > 20 * 1024 * 1024
    key = api.upload(data, library="/api/large", start=False)
    job = api.ended(api.score("/api/large", snippets=None, upload=key))
    assert job["error"] is None
    assert (job["result"]["counts"]["snippets"], job["findingsTruncated"]) == (500, True)
    whole = httpx.get(job["resultUrl"]).json()
    assert whole["scores"] == job["result"]["scores"]
    assert len(whole["findings"]) >= 500


def test_uploaded_questions_rescore_inline_snippets(stack):
    api = Api(stack.outputs)
    api.result(api.score("/inline/rescored"))
    upload(stack, "questions/inline/rescored.txt", b"How do I close a gauge?")
    deadline = time.monotonic() + PATIENCE_SECONDS
    while len(history := api.get("/history", library="/inline/rescored")["items"]) < 2:
        assert time.monotonic() < deadline
        time.sleep(0.3)
    (asked,) = api.result(history[0]["jobId"])["questions"]
    assert asked["question"] == "How do I close a gauge?"


def test_odd_names_are_found_or_refused(stack):
    api = Api(stack.outputs)
    upload(stack, "uploads/odd/a,b .txt", SNIPPETS.encode())
    job = finished_job(stack, "/odd/a,b ")
    (entry,) = api.get("/history", library="/odd/a,b ")["items"]
    assert entry["jobId"] == job["jobId"]
    assert api.send("GET", "/history", library="/odd/a\x01b").status_code == 400
    api.post("/scores", {"library": "/odd/a\x01b", "snippets": SNIPPETS}, 400)
