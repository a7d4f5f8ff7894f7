"""What a replay selects, reads and reuses, in process."""

import json
from datetime import UTC, datetime

import pytest

from c7score.cloud.api import starting
from c7score.cloud.models.jobs import JobError
from c7score.cloud.models.messages import JobRef
from c7score.cloud.replay import pages as replay_pages
from c7score.cloud.steps.ingest import ingest
from c7score.errors import TransientError
from tests.gateway import SNIPPETS, WEIGHTS, Gateway
from tests.standins.gemini import Gemini

OUTAGE = JobError(type="TransientError", message="the judge is down")


@pytest.fixture
def api(cloud):
    return Gateway(cloud)


@pytest.fixture
def small_pages(monkeypatch):
    monkeypatch.setattr(starting, "MAX_REPLAYS_IN_REQUEST", 1)
    monkeypatch.setattr(replay_pages, "JOBS_PER_PAGE", 2)
    monkeypatch.setattr(replay_pages, "LETTERS_PER_PAGE", 2)


def originals(api, job_ids):
    return [api.job(job_id)["replayOf"] for job_id in job_ids]


def test_replay_reads_the_original_bytes_and_leaves_a_newer_latest_alone(api, cloud):
    cloud.upload("questions/acme/tide.txt")
    (old,) = cloud.deliver(cloud.upload("uploads/acme/tide.txt"))
    cloud.upload("questions/acme/tide.txt", "What is new?")
    (new,) = cloud.deliver(cloud.upload("uploads/acme/tide.txt", SNIPPETS * 2))
    (again,) = api.replay(jobId=old)
    for job_id in (old, new, again):
        cloud.run(job_id)
    assert api.job(again)["replayOf"] == old
    assert api.job(again)["result"] == api.job(old)["result"] | {
        "usage": api.job(again)["result"]["usage"]
    }
    assert cloud.latest("/acme/tide") == new


def test_new_weights_reuse_stored_verdicts_with_an_empty_cache(api, cloud):
    first = api.score(options={"cache": False})
    cloud.run(first, score=80)
    rules_only = dict.fromkeys(WEIGHTS, 0) | {"formatting": 1}
    (between,) = api.replay(jobId=first, options={"weights": rules_only})
    cloud.run(between)
    (again,) = api.replay(jobId=between, options={"weights": WEIGHTS, "questionsPerCall": 1})
    cloud.run(again, score=10)
    result = api.job(again)["result"]
    assert (result["averageScore"], len(result["questions"])) == (80, 2)
    assert (result["usage"]["judgeCalls"], result["usage"]["cachedVerdicts"]) == (0, 3)
    assert cloud.latest("/acme/tide") == first


def test_a_comparisons_verdicts_are_reused_for_both_libraries(api, cloud):
    for owner in ("one", "two"):
        cloud.upload(f"uploads/{owner}/tide.txt")
    body = {"libraries": ["/one/tide", "/two/tide"], "questions": ["How do I open a gauge?"]}
    first = api.post("/comparisons", body).json["jobId"]
    cloud.run(first, score=80)
    (again,) = api.replay(jobId=first, options={"weights": WEIGHTS})
    cloud.run(again, score=10)
    assert [each["averageScore"] for each in api.job(again)["result"]["results"]] == [80, 80]


def test_another_model_or_prompt_or_no_cache_scores_afresh(api, cloud):
    with Gemini() as gemini:
        cloud.configure(gemini.environment | {"C7SCORE_JUDGE": "gemini"})
        first = api.score()
        cloud.run(first)
        prompt = {"questionEvaluation": "Rate {{contexts}} for {{questions}}."}
        for options in ({"model": "another"}, {"prompts": prompt}, {"cache": False}):
            (again,) = api.replay(jobId=first, options=options)
            work = ingest(cloud.service, JobRef(job_id=again))
            assert (len(work.batches), work.llm) == (1, True)


def test_selections_take_their_own_jobs_and_do_not_grow(api):
    one = api.score("/a/one")
    between = datetime.now(UTC).isoformat()
    two = api.score("/a/two")
    for _ in range(2):
        assert originals(api, api.replay(library="/a/one")) == [one]
        assert originals(api, api.replay(since=between)) == [two]
        assert originals(api, api.replay(until=between)) == [one]
    assert api.replay(since="2999-01-01") == api.replay(library="/a/none") == []


def test_a_failure_is_replayed_once_and_a_key_gives_the_same_jobs(api, cloud):
    failed, _ = api.score(), api.score()
    cloud.service.jobs.fail(failed, OUTAGE)
    again = api.replay(key="key", failed=True)
    assert originals(api, again) == [failed]
    assert api.replay(key="key", failed=True) == again
    assert api.replay(failed=True) == []
    cloud.service.jobs.fail(again[0], OUTAGE)
    assert originals(api, api.replay(failed=True)) == again


def test_large_replay_is_paged_outside_the_request_and_bears_repeats(api, cloud, small_pages):
    ids = [api.score() for _ in range(5)]
    cloud.service.jobs.fail(ids[1], OUTAGE)
    list(api.drain("queue"))
    (parent,) = api.replay(since="2020-01-01")
    assert (api.job(parent)["kind"], list(api.drain("queue"))) == ("replay", [])
    api.turn_pages(deliveries=2)
    made = api.job(parent)["result"]["jobIds"]
    assert sorted(originals(api, made)) == sorted(ids)
    assert {json.loads(body)["jobId"] for body in api.drain("queue")} == set(made)
    assert len(api.get("/jobs", library="/acme/tide").json["items"]) == 10
    assert api.post("/replays", {"jobId": parent}).status == 422


@pytest.mark.parametrize("failing", [1, 2, 3, 4, 7, 9])
def test_a_crash_part_way_through_a_page_is_mended_by_its_retry(
    on_write, api, cloud, small_pages, failing
):
    ids = [api.score() for _ in range(2)]
    for job_id in ids:
        cloud.service.jobs.fail(job_id, OUTAGE)
    (parent,) = api.replay(failed=True)
    (body,) = api.drain("replay_queue")
    writes = []

    def crash(operation, _):
        writes.append(operation)
        if len(writes) == failing:
            raise TransientError("crash")

    on_write(crash)
    with pytest.raises(TransientError):
        replay_pages.resume(cloud.service, body)
    replay_pages.resume(cloud.service, body)
    api.turn_pages()
    assert originals(api, api.job(parent)["result"]["jobIds"]) == ids
    assert len(api.get("/jobs", status="queued").json["items"]) == 2


def test_dead_letters_run_once_and_unreadable_ones_are_kept(api, cloud, small_pages):
    waiting, failed, done = api.score(), api.score(), api.score()
    cloud.service.jobs.fail(failed, OUTAGE)
    cloud.run(done)
    list(api.drain("queue"))
    letters = [json.dumps({"jobId": each}) for each in (waiting, failed, done)]
    upload = cloud.upload("uploads/acme/lost.txt")
    dead = cloud.service.dead_letter_queue
    dead.send([*letters, upload, upload, "nonsense"])
    (parent,) = api.replay(deadLetters=True)
    api.turn_pages()
    summary = api.job(parent)["result"]
    assert originals(api, summary["jobIds"]) == [None, failed, None]
    assert summary["unreadable"] == ["nonsense"]
    cloud.pump()
    assert sorted(cloud.executions()) == sorted(summary["jobIds"])
    counts = cloud.client("sqs").get_queue_attributes(QueueUrl=dead.url, AttributeNames=["All"])
    assert counts["Attributes"]["ApproximateNumberOfMessagesNotVisible"] == "0"
