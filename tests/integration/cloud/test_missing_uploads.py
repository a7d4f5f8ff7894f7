"""An upload that S3 will not give: deleted, refused, or not yet visible in a new bucket."""

import json
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from c7score.cloud.intake.dispatch import accept
from c7score.cloud.models.messages import Failure
from c7score.cloud.steps.finish import record_failure
from c7score.cloud.storage.queues import Queue
from c7score.errors import C7ScoreError, InputError, ServiceError, TransientError
from tests.gateway import SNIPPETS, Gateway

KEY = "uploads/acme/tides.txt"
EMPTY = (200, None)
NO_KEY, NO_BUCKET, DENIED = (404, "NoSuchKey"), (404, "NoSuchBucket"), (403, "AccessDenied")


@pytest.fixture
def faults(cloud):
    """By operation, the status and error code with which the upload bucket answers."""
    answers = {}

    def answer(model, params, **_):
        if model.name in answers and "/uploads" in params["url"]:
            status, code = answers[model.name]
            reply = {"Error": {"Code": code}, "ResponseMetadata": {"HTTPStatusCode": status}}
            return SimpleNamespace(status_code=status), reply if code else {}
        return None

    cloud.service.s3.meta.events.register("before-call.s3", answer)
    return answers


@pytest.fixture
def requeued(monkeypatch):
    bodies = []
    monkeypatch.setattr(Queue, "send", lambda _, sent, delay=0: delay and bodies.extend(sent))
    return bodies


def job_uploaded(cloud, minutes_ago):
    (job_id,) = cloud.deliver(cloud.upload(KEY))
    event = cloud.service.archive.event(job_id)
    then = datetime.now(UTC) - timedelta(minutes=minutes_ago)
    file = event.snippets.model_copy(update={"time": then})
    return accept(cloud.service, event.model_copy(update={"job_id": "aged", "snippets": file}))


def delete(cloud):
    (version,) = cloud.s3.list_object_versions(Bucket="uploads")["Versions"]
    cloud.s3.delete_object(Bucket="uploads", Key=KEY, VersionId=version["VersionId"])


def missing_for(body, minutes):
    since = datetime.now(UTC) - timedelta(minutes=minutes)
    return json.dumps(json.loads(body) | {"missingSince": since.isoformat()})


@pytest.mark.parametrize(("answer", "age"), [(DENIED, 0), (DENIED, 60), (NO_KEY, 17), (None, 0)])
def test_deleted_upload_is_called_deleted_whatever_s3_answers(cloud, faults, answer, age):
    event = job_uploaded(cloud, age)
    delete(cloud)
    faults.update({"GetObject": answer} if answer else {})
    with pytest.raises(InputError, match="has been deleted"):
        cloud.measure(event.job_id)


@pytest.mark.parametrize("listing", [{}, {"ListObjectVersions": DENIED}])
def test_refused_upload_is_called_refused(cloud, faults, listing):
    event = job_uploaded(cloud, 0)
    faults.update({"GetObject": DENIED} | listing)
    with pytest.raises(ServiceError, match=f"refused access to .* of {KEY}.*policy") as caught:
        cloud.measure(event.job_id)
    assert not isinstance(caught.value, TransientError)


@pytest.mark.parametrize("listing", [None, EMPTY, NO_BUCKET])
def test_job_waits_out_a_new_buckets_404s_and_holds_up_no_other(cloud, faults, listing):
    event = job_uploaded(cloud, 14)
    faults.update({"GetObject": NO_KEY} | ({"ListObjectVersions": listing} if listing else {}))
    with pytest.raises(C7ScoreError) as caught:
        cloud.measure(event.job_id)
    error = {"Error": type(caught.value).__name__, "Cause": str(caught.value)}
    failure = Failure.model_validate({"jobId": event.job_id, "error": error})
    assert record_failure(cloud.service, failure).wait_seconds > 0
    faults.clear()
    (other,) = cloud.deliver(cloud.upload("uploads/acme/other.txt"))
    assert other in cloud.executions()
    cloud.run(event.job_id)
    assert cloud.service.jobs.get(event.job_id).status == "succeeded"


def test_late_404_for_a_listed_upload_is_an_ordinary_fault(cloud, faults):
    event = job_uploaded(cloud, 17)
    faults["GetObject"] = NO_KEY
    with pytest.raises(TransientError, match="long after its upload") as caught:
        cloud.measure(event.job_id)
    assert type(caught.value) is TransientError


@pytest.mark.parametrize("listing", [EMPTY, NO_BUCKET])
def test_notification_waits_out_a_new_buckets_404s(cloud, faults, requeued, listing):
    faults["ListObjectVersions"] = listing
    assert cloud.deliver(cloud.upload(KEY)) == []
    assert cloud.deliver(missing_for(requeued.pop(), 15)) == []
    faults.clear()
    (job_id,) = cloud.deliver(requeued.pop())
    assert cloud.executions() == [job_id]


def test_notification_of_a_deleted_upload_is_dropped_in_the_end(cloud, faults, requeued):
    message = cloud.upload(KEY)
    delete(cloud)
    cloud.deliver(message)
    cloud.deliver(requeued[0])
    assert requeued[0] == requeued[1]
    overdue = missing_for(requeued[0], 17)
    assert (cloud.deliver(overdue), len(requeued)) == ([], 2)
    faults["ListObjectVersions"] = NO_BUCKET
    with pytest.raises(TransientError):
        cloud.deliver(overdue)


def test_staged_upload_is_found_in_a_new_bucket(cloud, request):
    api = Gateway(cloud)
    faults = request.getfixturevalue("faults")
    key = api.post("/uploads", {"library": "/acme/tide", "start": False}).json["key"]
    cloud.upload(key, SNIPPETS)
    faults.update({"HeadObject": (404, "404"), "ListObjectVersions": NO_BUCKET})
    assert api.post("/scores", {"library": "/acme/tide", "upload": key}).status == 503
    del faults["ListObjectVersions"]
    assert api.post("/scores", {"library": "/acme/tide", "upload": key}).status == 202
