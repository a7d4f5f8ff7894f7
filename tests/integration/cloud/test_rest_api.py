"""The REST API's routes and refusals, in process."""

import base64
import json
import re
import threading
from pathlib import Path

import httpx
import pytest

from c7score.cloud.api import qa, reading
from c7score.cloud.api.openapi import document
from c7score.cloud.models.messages import Failure
from c7score.cloud.steps.finish import record_failure
from c7score.cloud.storage.queues import Queue
from c7score.errors import TransientError
from tests.gateway import QUESTIONS, SNIPPETS, WEIGHTS, Gateway
from tests.standins.gemini import Gemini
from tests.standins.server import Reply

ANSWER = {"question": QUESTIONS[0], "context": SNIPPETS}


@pytest.fixture
def api(cloud):
    return Gateway(cloud)


@pytest.fixture
def gemini(cloud):
    with Gemini() as stand_in:
        cloud.configure(stand_in.environment | {"C7SCORE_JUDGE": "gemini"})
        yield stand_in


def test_openapi_file_is_not_stale():
    stored = (Path(__file__).parents[3] / "infra/openapi.json").read_text()
    assert stored == document(), "run: python -m c7score.cloud.api > infra/openapi.json"


def test_openapi_file_defines_every_schema_that_it_names():
    text = document()
    named = set(re.findall(r"#/components/schemas/([\w-]+)", text))
    assert named == set(json.loads(text)["components"]["schemas"])


def test_a_score_is_queued_and_then_read_back(api, cloud):
    job_id = api.score(questions="1. How do I open a gauge?\n2. How do I read a level?")
    assert (api.job(job_id)["status"], api.job(job_id)["result"]) == ("queued", None)
    cloud.pump()
    assert cloud.executions() == [job_id]
    cloud.run(job_id)
    job = api.job(job_id)
    assert [each["question"] for each in job["result"]["questions"]] == QUESTIONS
    assert httpx.get(job["resultUrl"]).json() == job["result"]
    assert "AWS4-HMAC-SHA256" in job["resultUrl"]
    assert (job["error"], job["findingsTruncated"]) == (None, False)


def test_long_results_are_cut_short_and_whole_at_their_address(api, cloud, monkeypatch):
    text = "\n--------------------------------\n\n".join(
        f"### Step {n}\n\nSource: https://example.org\n\nRuns.\n\n```python\nrun{n}()\n```\n"
        for n in range(250)
    )
    job_id = api.score(snippets=text)
    cloud.run(job_id)
    job = api.job(job_id)
    assert (len(job["result"]["findings"]), job["findingsTruncated"]) == (200, True)
    assert len(httpx.get(job["resultUrl"]).json()["findings"]) == 250
    monkeypatch.setattr(reading, "MAX_INLINE_BYTES", 100)
    assert api.job(job_id)["result"] is None


def test_bad_requests_name_their_cause_and_record_nothing(api):
    good = {"library": "/acme/tide", "snippets": SNIPPETS}
    cases = [
        ("/scores", None, 400, "not JSON"),
        ("/scores", '{"library": ', 400, "not JSON"),
        ("/scores", '{"library": "/a/\\ud800"}', 400, "not JSON"),
        ("/scores", "[" * 5000, 400, "not JSON"),
        ("/scores", [], 400, "not an object"),
        ("/scores", {}, 422, "library: Field required"),
        ("/scores", {"library": "tide"}, 422, "/owner/name"),
        ("/scores", good | {"snippet": "x"}, 422, "unknown key 'snippet'"),
        ("/scores", good | {"snippets": " "}, 422, "empty"),
        ("/scores", good | {"upload": "x"}, 422, "not both"),
        ("/scores", good | {"questions": []}, 422, "no questions"),
        ("/scores", good | {"questions": [f"{n}?" for n in range(201)]}, 422, "200 questions"),
        ("/scores", good | {"options": {"weights": WEIGHTS | {"llm": 1}}}, 422, "sum to 1"),
        ("/scores", good | {"options": {"judge": "gemini"}}, 422, "not deployed"),
        ("/scores", good | {"options": {"model": "large"}}, 422, "cannot be changed"),
        ("/scores", good | {"snippets": "x" * 5_000_000}, 413, "/uploads"),
        ("/scores", {"library": "/a/b", "upload": "uploads/a/b.txt"}, 422, "no file is staged"),
        ("/scores", {"library": "/a/b", "upload": f"staged/{'0' * 32}/a/b.txt"}, 422, "staged"),
        ("/comparisons", {"libraries": ["/a/b"]}, 422, "libraries"),
        ("/uploads", {"library": "/a/b/c"}, 422, "/owner/name"),
        ("/uploads", {"library": "/a/${filename}"}, 422, "cannot hold"),
        ("/uploads", {"library": "/a/b", "extension": "../x"}, 422, "extension"),
        ("/qa", {"question": "How?"}, 422, "context"),
        ("/replays", {}, 422, "exactly one"),
        ("/replays", {"failed": True, "library": "/a/b"}, 422, "exactly one"),
        ("/replays", {"since": "2026-02-01", "until": "2026-01-01"}, 422, "later than"),
        ("/replays", {"since": "yesterday"}, 422, "since"),
        ("/replays", {"failed": True, "options": {"judge": "openai"}}, 422, "not deployed"),
        ("/replays", {"failed": True, "options": {"topicCount": 2}}, 422, "search topics"),
        ("/replays", {"jobId": "no such/job"}, 404, "no job"),
        ("/nowhere", {}, 404, "no route"),
    ]
    for path, body, status, cause in cases:
        reply = api.post(path, body)
        assert (reply.status, set(reply.json)) == (status, {"error", "message"}), reply.json
        assert cause in reply.json["message"]
    assert api.get("/jobs", status="queued").json["items"] == []


def test_bad_queries_are_refused_and_any_unknown_id_is_a_404(api):
    for job_id in ("0" * 32, "x" * 3000, "caf%C3%A9", "a.b"):
        assert api.get(f"/jobs/{job_id}").status == 404
    for path, query in [
        ("/jobs", {}),
        ("/jobs", {"status": "lost"}),
        ("/jobs", {"library": ""}),
        ("/history", {}),
        ("/libraries", {"limit": 0}),
        ("/libraries", {"cursor": "é!"}),
        ("/libraries", {"cursor": base64.b64encode(b'{"pk": "JOB#1", "sk": "JOB"}').decode()}),
    ]:
        assert api.get(path, **query).status == 422, (path, query)


def test_a_body_is_json_whatever_its_label(api):
    headers = {"Content-Type": "application/x-www-form-urlencoded"}
    assert api.call("POST", "/scores", {"library": "/a/b"}, headers=headers).status == 202


def test_a_key_stands_for_one_request(api):
    assert api.post("/scores", {"library": "/a/b", "questions": []}, "one").status == 422
    first = api.score(key="one")
    assert api.score(key="one") == first != api.score(key="two")
    for path, body in [("/scores", {"library": "/acme/tide"}), ("/replays", {"failed": True})]:
        reply = api.post(path, body, "one")
        assert (reply.status, reply.json["error"]) == (422, "IdempotencyError")
    assert len(api.get("/jobs", status="queued").json["items"]) == 2


def test_repeating_a_request_that_broke_off_queues_its_job(api, cloud, monkeypatch):
    def down(*_):
        raise TransientError("could not send to the queue")

    with monkeypatch.context() as patch:
        patch.setattr(Queue, "send", down)
        assert api.post("/scores", {"library": "/a/b"}, "key").status == 503
    job_id = api.post("/scores", {"library": "/a/b"}, "key").json["jobId"]
    cloud.pump()
    assert cloud.executions() == [job_id]


def test_lists_come_in_pages(api, cloud):
    ids = [api.score(library) for library in ("/a/one", "/a/one", "/a/one", "/a/two")]
    for job_id in ids:
        cloud.run(job_id)

    def listed(path, **query):
        page = api.get(path, limit=1, **query).json
        assert len(page["items"]) <= 1
        rest = listed(path, **query | {"cursor": page["cursor"]}) if page["cursor"] else []
        return [item["jobId"] for item in page["items"]] + rest

    assert listed("/jobs", status="succeeded") == ids[::-1]
    assert listed("/jobs", library="/a/one") == listed("/history", library="/a/one") == ids[2::-1]
    assert listed("/jobs", library="/a/one", status="failed") == []
    assert listed("/libraries") == ids[2:]


def test_a_staged_upload_is_capped_and_pinned(api, cloud):
    form = api.post("/uploads", {"library": "/acme/tide", "start": False}).json
    policy = json.loads(base64.b64decode(form["fields"]["policy"]))
    assert ["content-length-range", 1, 50 * 1024 * 1024] in policy["conditions"]
    assert cloud.deliver(cloud.upload(form["key"], SNIPPETS)) == []
    job_id = api.score(snippets=None, upload=form["key"])
    cloud.upload(form["key"], "<html>gone</html>")
    cloud.run(job_id)
    assert api.job(job_id)["result"]["counts"]["snippets"] == 1


def test_qa_answers_or_says_when_to_come_back(api, gemini):
    gemini.always = Gemini.throttled(30)
    reply = api.post("/qa", ANSWER)
    assert (reply.status, reply.raw["multiValueHeaders"]["Retry-After"]) == (429, ["30"])
    gemini.always = Gemini.DAILY_QUOTA
    assert api.post("/qa", ANSWER).status == 429
    gemini.always = Gemini.UNAVAILABLE
    assert api.post("/qa", ANSWER).status == 504
    gemini.always = Reply({"error": {"code": 403, "message": "Bad key"}}, 403)
    assert api.post("/qa", ANSWER).status == 502
    gemini.always = None
    answer = api.post("/qa", ANSWER).json
    assert answer["score"] > 0
    assert answer["explanation"]


def test_qa_does_not_wait_for_a_judge_that_hangs(api, gemini, monkeypatch):
    monkeypatch.setattr(qa, "DEADLINE_SECONDS", 0.5)
    arrived, released = threading.Event(), threading.Event()

    def hang(_):
        arrived.set()
        released.wait(30)
        return Gemini.DAILY_QUOTA

    gemini.always = hang
    reply = api.post("/qa", ANSWER)
    assert arrived.wait(30)
    released.set()
    assert (reply.status, reply.json["error"]) == (504, "DeadlineError")


def test_a_waiting_job_shows_why_and_until_when(api, cloud):
    job_id = api.score()
    caught = {"jobId": job_id, "error": {"Error": "QuotaError", "Cause": "no calls left today"}}
    record_failure(cloud.service, Failure.model_validate(caught))
    job = api.job(job_id)
    assert (job["status"], job["error"]) == ("running", None)
    assert job["waiting"]["cause"] == {"type": "QuotaError", "message": "no calls left today"}
    assert job["waiting"]["until"] > job["updatedAt"]
    cloud.run(job_id)
    assert api.job(job_id)["waiting"] is None
