import json
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from c7score.cloud.intake.pairing import delay_for
from c7score.cloud.models.events import JobEvent, ObjectVersion
from c7score.cloud.models.jobs import JobError
from c7score.cloud.models.messages import JobRef
from c7score.cloud.steps.ingest import ingest
from c7score.errors import InputError, LimitError
from functions.dispatch import handler as dispatcher

SNIPPETS = "uploads/acme/tides.txt"
QUESTIONS = "questions/acme/tides.txt"


def test_two_files_arriving_together_make_one_job(cloud):
    messages = cloud.upload(SNIPPETS), cloud.upload(QUESTIONS)
    (job_id,) = set(cloud.deliver(*messages, *reversed(messages)))
    assert cloud.executions() == [job_id]
    event = cloud.read(f"events/{job_id}/request.json")
    assert event["schemaVersion"] == 1
    assert (event["snippets"]["key"], event["questions"]["key"]) == (SNIPPETS, QUESTIONS)


def test_questions_wait_for_snippets(cloud):
    assert cloud.deliver(cloud.upload(QUESTIONS)) == []
    (job_id,) = cloud.deliver(cloud.upload(SNIPPETS))
    assert cloud.service.archive.event(job_id).questions.key == QUESTIONS


def test_new_questions_rescore_the_newest_snippets_of_that_library_alone(cloud):
    cloud.upload(SNIPPETS)
    (first,) = cloud.deliver(cloud.upload(SNIPPETS))
    cloud.upload("uploads/acme/tides.js.txt")
    (second,) = cloud.deliver(cloud.upload(QUESTIONS))
    events = cloud.service.archive
    assert second != first
    assert events.event(second).snippets == events.event(first).snippets


def test_deleted_questions_are_not_used(cloud):
    cloud.upload(QUESTIONS)
    cloud.s3.delete_object(Bucket="uploads", Key=QUESTIONS)
    (job_id,) = cloud.deliver(cloud.upload(SNIPPETS))
    assert cloud.service.archive.event(job_id).questions is None


def test_late_duplicate_changes_nothing_even_after_both_files_changed(cloud):
    message = cloud.upload(SNIPPETS)
    (job_id,) = cloud.deliver(message)
    cloud.run(job_id)
    before = cloud.service.archive.event(job_id), cloud.service.jobs.get(job_id)
    cloud.upload(SNIPPETS)
    cloud.upload(QUESTIONS)
    assert cloud.deliver(message) == cloud.executions() == [job_id]
    assert (cloud.service.archive.event(job_id), cloud.service.jobs.get(job_id)) == before


def test_job_reads_its_own_version_after_the_key_is_overwritten(cloud):
    (job_id,) = cloud.deliver(cloud.upload(SNIPPETS))
    cloud.upload(SNIPPETS, b"\0not snippets")
    cloud.run(job_id)
    assert cloud.read("results/acme/tides/latest.json")["counts"]["snippets"] == 1


def test_oversized_upload_is_refused_from_its_listed_size(cloud, monkeypatch):
    (job_id,) = cloud.deliver(cloud.upload(SNIPPETS))
    version = cloud.service.archive.event(job_id).snippets.version_id
    cloud.s3.delete_object(Bucket="uploads", Key=SNIPPETS, VersionId=version)
    with pytest.raises(InputError, match="has been deleted"):
        ingest(cloud.service, JobRef(job_id=job_id))
    monkeypatch.setattr("c7score.limits.MAX_SOURCE_BYTES", 10)
    with pytest.raises(LimitError):
        ingest(cloud.service, JobRef(job_id=job_id))


def test_succeeded_job_is_never_marked_failed_or_running(cloud):
    (job_id,) = cloud.deliver(cloud.upload(SNIPPETS))
    cloud.run(job_id)
    cloud.service.jobs.fail(job_id, JobError(type="States.Timeout", message="late"))
    cloud.service.jobs.start(job_id)
    job = cloud.service.jobs.get(job_id)
    assert (job.status, job.error) == ("succeeded", None)


def test_only_unreadable_messages_go_back_to_the_queue(cloud, monkeypatch):
    monkeypatch.setattr(dispatcher, "open_service", lambda: cloud.service)
    bodies = {
        "garbage": "not json",
        "test event": json.dumps({"Service": "Amazon S3", "Event": "s3:TestEvent"}),
        "stray": cloud.upload("uploads/readme.txt"),
        "other bucket": cloud.upload("uploads/a/b.txt").replace('"uploads"', '"elsewhere"'),
        "unknown job": json.dumps({"jobId": "nobody"}),
        "good": cloud.upload(SNIPPETS),
    }
    records = [{"messageId": name, "body": body} for name, body in bodies.items()]
    reply = dispatcher.handler({"Records": records}, SimpleNamespace())
    failed = [failure["itemIdentifier"] for failure in reply["batchItemFailures"]]
    assert failed == ["garbage", "unknown job"]
    assert len(cloud.executions()) == 1


def test_snippets_wait_for_absent_questions_but_a_complete_pair_waits_for_nothing(cloud):
    cloud.resize(upload_delay_seconds=2)
    assert cloud.deliver(cloud.upload(SNIPPETS)) == []
    (job_id,) = cloud.deliver(cloud.upload(QUESTIONS))
    (deferred,) = cloud.service.queue.receive(wait=5)
    assert cloud.deliver(deferred.body) == cloud.executions() == [job_id]


@pytest.mark.parametrize(
    ("snippets_age", "questions_age", "delay"),
    [(0, None, 60), (0, 30, 0), (30, 0, 0), (0, 900, 30), (900, 0, 30), (90, None, 0)],
)
def test_upload_waits_only_while_its_other_file_may_be_coming(snippets_age, questions_age, delay):
    def file(age):
        time = datetime.now(UTC) - timedelta(seconds=age)
        return ObjectVersion(key="k", version_id="v", size=1, time=time)

    questions = None if questions_age is None else file(questions_age)
    event = JobEvent.model_construct(snippets=file(snippets_age), questions=questions)
    assert delay_for(event, 60) == delay
